// An output may overlap inputs, as if they had been copied first, but may not overlap itself.
#include <gtest/gtest.h>

#include <set>

#include "support/checker.h"
#include "support/cpu_settings.h"
#include "support/random_call.h"

namespace tilecast::test {
namespace {

using enum DType;

TEST(Overlap, MatrixPlusItsOwnTransposeInPlace) {
  const Tensor small = tensor_of(f32, {2, 2}, {1, 2, 3, 4});
  add(small.view(), small.restrided({2, 2}, {1, 2}).view(), small.view());
  EXPECT_EQ(small.values(), (std::vector<double>{2, 5, 5, 8}));

  Random random(1);
  for (const DType dtype : {u8, f16, f32, f64}) {
    for (const std::int64_t n : {3, 64, 301}) {
      const Tensor x = random_tensor(random, dtype, {n, n});
      EXPECT_TRUE(right_on_cpu({"add", {x, x.restrided({n, n}, {1, n})}, {1}, x}));
    }
  }
}

TEST(Overlap, OutputIsEveryInput) {
  Random random(2);
  for (const DType dtype : kAllTypes) {
    for (const std::int64_t n : {1, 13, 67, 40'001}) {
      const Tensor x = random_tensor(random, dtype, {n});
      EXPECT_TRUE(right_on_cpu({"fused_mul_add_add", {x, x, x, x}, {}, x}));
    }
  }
}

TEST(Overlap, Shifted) {
  Random random(3);
  for (const std::int64_t n : {16, 50'000}) {
    const Tensor all = random_tensor(random, i32, {3 * n});
    const Tensor out = all.restrided({n}, {1}, n);
    for (const std::int64_t shift : Shape{1 - n, -9, -1, 1, 9, n - 1}) {
      EXPECT_TRUE(right_on_cpu({"add", {out, out.restrided({n}, {1}, shift)}, {1}, out}));
    }
    EXPECT_TRUE(right_on_cpu({"add", {out, out.restrided({n}, {-1}, n - 1)}, {2}, out}));
    EXPECT_TRUE(right_on_cpu({"add", {out, Number(1)}, {1}, out.restrided({n}, {2})}));
  }
}

TEST(Overlap, BroadcastFromTheOutput) {
  Random random(4);
  for (const std::int64_t n : {4, 250}) {
    const Tensor x = random_tensor(random, f32, {n, n});
    const Tensor row = x.restrided({n}, {1});
    const Tensor column = x.restrided({n}, {n});
    EXPECT_TRUE(right_on_cpu({"add", {x, row}, {1}, x}));
    EXPECT_TRUE(right_on_cpu({"add", {x, x.restrided({n, 1}, {n, 1})}, {1}, x}));
    EXPECT_TRUE(right_on_cpu({"add", {x, x.restrided({}, {})}, {1}, x}));
    EXPECT_TRUE(right_on_cpu({"add", {x, x.restrided({n, n}, {0, 1})}, {1}, x}));
    EXPECT_TRUE(right_on_cpu({"addr", {x, row, column}, {2, 3}, x}));
  }
}

TEST(Overlap, SameAddressButAnotherType) {
  Random random(5);
  for (const DType input_type : {u8, i16, i32, i64}) {
    for (const DType out_type : {i8, f16, f32, i64}) {
      Tensor input = random_tensor(random, i64, {30'000});
      Tensor out = input;
      input.dtype = input_type;
      out.dtype = out_type;
      EXPECT_TRUE(right_on_cpu({"add", {input, Number(1)}, {1}, out}));
    }
  }
}

TEST(Overlap, OutputIsTheCondition) {
  Random random(6);
  const Tensor flags = random_tensor(random, boolean, {9'001});
  const Tensor other = random_tensor(random, boolean, {9'001});
  EXPECT_TRUE(right_on_cpu({"where", {flags, other, Number(true)}, {}, flags}));
}

TEST(Overlap, RandomViewsOfOneBuffer) {
  for_each_seed(300, [](Random& random) {
    const Shape shape = random_shape(random, static_cast<int>(random.between(1, 3)),
                                     random.chance(80) ? 100 : 8'000);
    const LayoutOdds odds = {.permuted = 40, .reversed = 20, .stepped = 20, .padded = 20};
    Call call = random_call(
        random, shape, {.mixed = 20, .cast = 20, .broadcast = 20, .inputs = odds, .output = odds});
    // Every tensor moves into one buffer that is big enough for any of them.
    std::vector<Tensor*> tensors = {&call.out};
    for (Input& input : call.inputs) tensors.push_back(&std::get<Tensor>(input));
    std::int64_t size = 0;
    for (const Tensor* tensor : tensors) size = std::max(size, std::ssize(tensor->buffer->bytes()));
    const Tensor shared = random_tensor(random, call.out.dtype, {size / width(call.out.dtype)});
    for (Tensor* tensor : tensors) {
      tensor->origin += size - std::ssize(tensor->buffer->bytes());
      tensor->buffer = shared.buffer;
    }
    EXPECT_TRUE(right_on_cpu(call));
  });
}

bool overlaps_itself(const Tensor& tensor) {
  std::set<std::int64_t> offsets;
  for (std::int64_t i = 0; i < count_of(tensor.shape); ++i) offsets.insert(tensor.offset_of(i));
  return std::ssize(offsets) != count_of(tensor.shape);
}

TEST(SelfOverlap, InterleavedAxesThatNeverMeetAreFine) {
  Random random(7);
  const auto fill = [&](const Shape& shape, const Shape& strides) {
    const Tensor out = random_tensor(random, f32, shape, strides);
    return right_on_cpu({"add", {random_tensor(random, f32, shape), Number(1)}, {1}, out});
  };
  EXPECT_TRUE(fill({3, 2}, {2, 3}));
  EXPECT_TRUE(fill({2, 40'000}, {3, 2}));
  EXPECT_TRUE(fill({101, 100}, {100, -101}));
  EXPECT_TRUE(fill({1, 5}, {0, 1}));
  EXPECT_TRUE(fill({0, 5}, {0, 0}));
}

TEST(SelfOverlap, IsRefusedExactlyWhenTwoElementsMeet) {
  for_each_seed(2000, [](Random& random) {
    Shape shape(random.between(1, 4));
    Shape strides(shape.size());
    for (std::int64_t& size : shape) size = random.between(1, 4);
    for (std::int64_t& stride : strides) stride = random.between(-14, 14);
    const Call call = {"add",
                       {random_tensor(random, i64, shape), Number(1)},
                       {1},
                       make_tensor(i64, shape, strides)};
    if (overlaps_itself(call.out)) {
      EXPECT_THROW(execute(call), ValueError) << describe(call);
    } else {
      EXPECT_TRUE(Checker(call).check());
    }
  });
}

}  // namespace
}  // namespace tilecast::test
