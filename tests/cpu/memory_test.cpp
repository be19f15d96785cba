// What a call allocates, and tensors too large for 32-bit indices.
#include <gtest/gtest.h>

#include <functional>
#include <thread>
#include <vector>

#include "cpu/allocation_count.h"
#include "support/cpu_settings.h"
#include "support/random.h"

namespace tilecast::test {
namespace {

using enum DType;

/// A new thread has no scratch memory left over from earlier calls, and nor has its OpenMP team.
std::size_t allocated_on_a_new_thread(const std::function<void()>& body) {
  std::size_t bytes = 0;
  std::thread([&] {
    const std::size_t before = bytes_allocated();
    body();
    bytes = bytes_allocated() - before;
  }).join();
  return bytes;
}

/// A first call makes code, and a thread's first call sets up its view of the cache. Neither takes
/// scratch memory from the heap, which the limit tells apart.
std::size_t allocated_by(const std::function<void()>& call) {
  call();
  EXPECT_LT(allocated_on_a_new_thread(call), 8 << 10);
  const std::size_t before = bytes_allocated();
  call();
  return bytes_allocated() - before;
}

TEST(Allocation, IsCounted) {
  std::vector<char> kept;
  EXPECT_EQ(allocated_on_a_new_thread([&] { kept.resize(1'000); }), 1'000);
}

TEST(Allocation, NoneInASmallCall) {
  const Tensor matrix = make_tensor(f32, {4, 4});
  const Tensor result = make_tensor(f32, {4, 4});
  const Tensor halves = make_tensor(f16, {4, 4});
  const Tensor flags = make_tensor(boolean, {4, 1});
  const TensorView x = matrix.view();
  const TensorView out = result.view();
  const TensorView half = halves.view();
  const TensorView cond = flags.view();
  const TensorView row = matrix.restrided({4}, {1}).view();
  const TensorView turned = matrix.restrided({4, 4}, {1, 4}).view();
  EXPECT_EQ(allocated_by([&] { add(x, x, out); }), 0);
  EXPECT_EQ(allocated_by([&] { add(out, 2, out, {.alpha = 0.5}); }), 0);
  EXPECT_EQ(allocated_by([&] { add(x, row, out); }), 0);
  EXPECT_EQ(allocated_by([&] { add(x, turned, out); }), 0);
  EXPECT_EQ(allocated_by([&] { add(x, half, out); }), 0);
  EXPECT_EQ(allocated_by([&] { add(x, x, half); }), 0);
  EXPECT_EQ(allocated_by([&] { where(cond, x, row, out); }), 0);
  EXPECT_EQ(allocated_by([&] { fused_mul_add_add(x, row, half, cond, out); }), 0);
  EXPECT_EQ(allocated_by([&] { addr(x, row, row, out); }), 0);
}

void expect_little_scratch(const Tensor& input, const Tensor& other, const Tensor& result) {
  const TensorView x = input.view();
  const TensorView y = other.view();
  const TensorView out = result.view();
  for (const int threads : {1, 3}) {
    const ScopedThreads scoped_threads(threads);
    fused_mul_add_add(x, y, x, y, out);  // Makes the code, which is not scratch.
    EXPECT_LT(allocated_on_a_new_thread([&] { fused_mul_add_add(x, y, x, y, out); }), threads << 20)
        << describe(input) << "\n"
        << describe(other) << "\n"
        << describe(result);
  }
}

TEST(Allocation, ScratchStaysUnderOneMebibyteAThread) {
  constexpr std::int64_t kSide = 2'100;
  const Shape shape = {kSide, kSide};
  for (const DType dtype : {u8, f16, f32, f64}) {
    const Tensor out = make_tensor(dtype, shape);
    const Tensor turned = make_tensor(dtype, shape, {1, kSide});
    const Tensor bytes = make_tensor(u8, shape);
    expect_little_scratch(turned, turned.restrided(shape, {-1, kSide}, kSide - 1), out);
    expect_little_scratch(bytes, make_tensor(dtype, {kSide, 1}), out);
    expect_little_scratch(bytes, bytes, turned);
    expect_little_scratch(out, bytes, out);  // In place needs no copy.
  }
}

TEST(Huge, MoreThanTwoToThe31Elements) {
  constexpr std::int64_t kSide = 46'349;
  constexpr std::int64_t kCount = kSide * kSide;
  constexpr std::int64_t kBoundary = std::int64_t{1} << 31;
  static_assert(kCount > kBoundary);
  Random random(1);
  const Tensor column = random_tensor(random, u8, {kSide, 1});
  const Tensor row = random_tensor(random, u8, {kSide});
  const Tensor out = make_tensor(u8, {kSide, kSide});
  const auto expect_samples = [&](std::uint64_t extra) {
    Shape samples = {0, kBoundary - 1, kBoundary, kBoundary + 1, kCount - 1};
    for (std::int64_t i = 0; i < kCount; i += i < kBoundary - 50'021 ? 50'021 : 7)
      samples.push_back(i);
    for (const std::int64_t i : samples) {
      const std::uint64_t sum = column.get(i / kSide).bits + row.get(i % kSide).bits + extra;
      ASSERT_EQ(out.get(i).bits, sum % 256) << "element " << i;
    }
  };
  add(column.view(), row.view(), out.view());
  expect_samples(0);
  add(out.view(), 3, out.view());  // This time the elements form a single axis.
  expect_samples(3);
}

// Only the pages that are touched take up memory.
TEST(Huge, StridesBeyondTwoToThe31) {
  constexpr std::int64_t kFar = (std::int64_t{1} << 31) + 5;
  const Tensor sparse = make_tensor(u8, {2, 3}, {kFar, 1});
  const Tensor dense = tensor_of(u8, {2, 3}, {1, 2, 3, 4, 5, 6});
  add(dense.view(), 10, sparse.view());
  EXPECT_EQ(sparse.values(), (std::vector<double>{11, 12, 13, 14, 15, 16}));
  add(sparse.restrided({3, 2}, {1, -kFar}, kFar).view(), 10,
      dense.restrided({3, 2}, {2, 1}).view());
  EXPECT_EQ(dense.values(), (std::vector<double>{24, 21, 25, 22, 26, 23}));
}

}  // namespace
}  // namespace tilecast::test
