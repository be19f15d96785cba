// The rules of arithmetic, with answers written out. These also keep the reference honest.
#include <gtest/gtest.h>

#include <limits>
#include <string>
#include <vector>

#include "support/cpu_settings.h"

namespace tilecast::test {
namespace {

using enum DType;
using Numbers = std::vector<Number>;

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Long enough for whole vectors and a tail. Shorter lists of values repeat.
constexpr std::int64_t kLength = 197;

Tensor list(DType dtype, const Numbers& values) { return tensor_of(dtype, {kLength}, values); }

void expect_result(const Call& call, const Numbers& values) {
  EXPECT_TRUE(right_on_cpu(call));
  for (std::int64_t i = 0; i < count_of(call.out.shape); ++i) {
    const Value got = call.out.get(i);
    const Value want = value_of(values[i % values.size()]);
    const DType common = is_float(got.dtype) ? f64 : i64;
    ASSERT_TRUE(is_nan(want) ? is_nan(got)
                             : convert(got, common).bits == convert(want, common).bits)
        << "element " << i << " is " << describe(got) << ", not " << describe(want) << "\n"
        << describe(call);
  }
}

void expect_add(DType dtype, const Numbers& x1, const Numbers& x2, const Numbers& sums,
                const Number& alpha = 1) {
  expect_result({"add", {list(dtype, x1), list(dtype, x2)}, {alpha}, list(dtype, {0})}, sums);
}

void expect_fused(DType dtype, const Numbers& x, const Number& result) {
  const auto all = [&](int i) { return list(dtype, {x[i]}); };
  expect_result({"fused_mul_add_add", {all(0), all(1), all(2), all(3)}, {}, list(dtype, {0})},
                {result});
}

/// `x` holds input, vec1 and vec2.
void expect_addr(DType dtype, const Number& beta, const Number& alpha, const Numbers& x,
                 const Number& result) {
  const Tensor input = tensor_of(dtype, {3, kLength}, {x[0]});
  const Tensor out = tensor_of(dtype, {3, kLength}, {1});
  expect_result(
      {"addr", {input, tensor_of(dtype, {3}, {x[1]}), list(dtype, {x[2]})}, {beta, alpha}, out},
      {result});
}

TEST(Add, WorkedExamples) {
  const auto sum = [](const Tensor& x1, const Tensor& x2) {
    return Call{"add", {x1, x2}, {1}, make_tensor(x1.dtype, x1.shape)};
  };
  expect_result(sum(tensor_of(f32, {3}, {1, 2, 3}), tensor_of(f32, {3}, {4, 5, 6})), {5, 7, 9});
  expect_result(sum(tensor_of(f32, {2, 3}, {0, 0, 0, 1, 1, 1}), tensor_of(f32, {3}, {10, 20, 30})),
                {10, 20, 30, 11, 21, 31});
  expect_result(sum(tensor_of(i32, {1}, {2147483647}), tensor_of(i32, {1}, {1})), {-2147483648});
}

TEST(Add, InfinitiesNansAndSignedZeros) {
  for (const DType dtype : {f32, f16, bf16, f64}) {
    expect_add(dtype, {kInf, kInf, -kInf, kNan}, {-kInf, 1, 1, 1}, {kNan, kInf, -kInf, kNan});
    expect_add(dtype, {kInf, -kInf, 1}, {kInf, -kInf, kNan}, {kInf, -kInf, kNan});
    expect_add(dtype, {-0.0, -0.0, 1}, {-0.0, 0.0, -1}, {-0.0, 0.0, 0.0});
  }
}

TEST(Add, ZeroAlphaIsStillMultiplied) {
  expect_add(f32, {1, 1, -0.0, -0.0}, {kInf, kNan, 1, -1}, {kNan, kNan, 0.0, -0.0}, 0);
  expect_add(f32, {-0.0}, {1, -1}, {-0.0, 0.0}, -0.0);
}

TEST(Add, F16OverflowsOnlyFromTheTie) {
  expect_add(f16, {65504}, {2, 15, 16}, {65504, 65504, kInf});
}

TEST(Add, LargeValuesCancelExactly) {
  expect_add(f32, {0x1p100, 0x1.000002p100}, {-0x1p100}, {0.0, 0x1p77});
}

TEST(Add, ShortFloatsRoundOnlyAtTheEnd) {
  expect_add(f16, {60000}, {-60000}, {-60000}, 2);
  expect_fused(f16, {2048, 1, 1, 1}, 2050);
  expect_fused(bf16, {256, 1, 1, 1}, 258);
}

TEST(Add, AlphaIsHeldInTheComputingType) {
  expect_add(f16, {-2048}, {1}, {1}, 2049);
  expect_add(f16, {0}, {0.25}, {32768}, 131072);
  expect_add(f32, {-1}, {1}, {0.0}, 1 + 0x1p-30);
  expect_add(f64, {-1}, {1}, {0x1p-30}, 1 + 0x1p-30);
}

TEST(Add, SubnormalsAreKept) {
  expect_add(f32, {0x1p-149, 0x1p-126}, {0x1p-149, -0x1p-149}, {0x1p-148, 0x1p-126 - 0x1p-149});
  expect_add(f16, {0x1p-24}, {0x1p-24}, {0x1p-23});
  expect_add(bf16, {0x1p-133}, {0x1p-133}, {0x1p-132});
  expect_add(f64, {0x1p-1074}, {0x1p-1074}, {0x1p-1073});
}

TEST(Integers, Wrap) {
  constexpr std::int64_t kMax = std::numeric_limits<std::int64_t>::max();
  expect_add(i32, {2147483647, -2147483648}, {1, -1}, {-2147483648, 2147483647});
  expect_add(i8, {127, -128}, {1, -1}, {-128, 127});
  expect_add(u8, {255}, {100}, {43}, 3);
  expect_add(i16, {0}, {-32768, 300}, {0, 24464}, 300);
  expect_add(i64, {kMax, 0}, {1, kMax}, {-kMax - 1, kMax});
  expect_fused(i64, {0x100000001, 0x100000001, 1, 2}, 0x200000004);
  expect_fused(i8, {-100, 3, 0, 0}, -44);
}

// The square of 1 + e is 1 + 2e + e^2. Rounding drops the last term, which an FMA would keep.
TEST(Floats, NoStepIsContracted) {
  for (const DType dtype : {f32, f64}) {
    const double e = dtype == f32 ? 0x1p-13 : 0x1p-28;
    expect_add(dtype, {-1 - 2 * e}, {1 + e}, {0.0}, 1 + e);
    expect_fused(dtype, {1 + e, 1 + e, -1 - 2 * e, 0}, 0.0);
    expect_addr(dtype, 1, 1, {-1 - 2 * e, 1 + e, 1 + e}, 0.0);
    expect_addr(dtype, 1 + e, 1, {1 + e, -1 - 2 * e, 1}, 0.0);
  }
}

TEST(Floats, StepsKeepTheirOrder) {
  expect_fused(f32, {0x1p24, 1, 1, 1}, 0x1p24);
  expect_fused(f32, {1, 1, 0x1p30, -0x1p30}, 0.0);
  expect_addr(f32, 0, 0x1p100, {0, 0x1p100, 0x1p-100}, kInf);
}

TEST(Bools, AnyNonZeroByteIsTrueAndResultsAreZeroOrOne) {
  const Tensor a = tensor_of_bits(boolean, {kLength}, {0, 0, 2, 0x80});
  const Tensor b = tensor_of_bits(boolean, {kLength}, {0, 0xFF, 0, 0x01});
  const Tensor no = list(boolean, {false});
  const auto expect_bytes = [&](const std::string& op, const std::vector<Input>& inputs,
                                const Numbers& factors, const Numbers& bytes) {
    const Call call = {op, inputs, factors, list(boolean, {false})};
    EXPECT_TRUE(right_on_cpu(call));
    Tensor raw = call.out;
    raw.dtype = u8;
    EXPECT_EQ(raw.values(), list(u8, bytes).values()) << describe(call);
  };
  expect_bytes("add", {a, b}, {1}, {0, 1, 1, 1});
  expect_bytes("add", {a, b}, {256}, {0, 1, 1, 1});
  expect_bytes("add", {a, b}, {false}, {0, 0, 1, 1});
  expect_bytes("fused_mul_add_add", {a, b, no, no}, {}, {0, 0, 0, 1});
  expect_bytes("where", {a, a, b}, {}, {0, 1, 1, 1});
  expect_result({"add", {a, list(f32, {10})}, {1}, list(f32, {0})}, {10, 10, 11, 11});
}

TEST(Where, KeepsEveryBitOfANan) {
  for (const DType dtype : {f32, f16, bf16, f64}) {
    const std::uint64_t signalling = convert(value_of(kInf), dtype).bits + 1;
    const std::uint64_t negative = convert(value_of(-kInf), dtype).bits + 0x2B;
    const Tensor cond = list(u8, {0, 1, 0x80});
    const Tensor x1 = tensor_of_bits(dtype, {kLength}, {signalling});
    const Tensor x2 = tensor_of_bits(dtype, {1}, {negative});
    on_every_target([&] {
      const Tensor out = make_tensor(dtype, {kLength});
      where(cond.view(), x1.view(), x2.view(), out.view());
      for (std::int64_t i = 0; i < kLength; ++i) {
        ASSERT_EQ(out.get(i).bits, i % 3 == 0 ? negative : signalling) << type_name(dtype);
      }
    });
  }
}

TEST(Addr, ZeroFactorLeavesItsTermOut) {
  for (const DType dtype : {f32, f16, bf16, f64}) {
    expect_addr(dtype, 0, 2, {kNan, 3, 4}, 24);
    expect_addr(dtype, -0.0, 1, {kInf, -1, 0}, -0.0);
    expect_addr(dtype, 2, 0, {5, kNan, kInf}, 10);
    expect_addr(dtype, 1, -0.0, {-0.0, 1, 1}, -0.0);
    expect_addr(dtype, -0.0, false, {kNan, kNan, kNan}, 0.0);
    expect_addr(dtype, kNan, 1, {0, 1, 1}, kNan);
  }
}

TEST(Addr, FactorIsZeroIfTheComputingTypeMakesItSo) {
  expect_addr(f32, 1e-60, 1, {kNan, 2, 3}, 6);
  expect_addr(f64, 1e-60, 1, {kNan, 2, 3}, kNan);
  expect_addr(f16, 1e-10, 1, {kNan, 2, 3}, kNan);
}

TEST(Addr, TermThatIsLeftOutIsNeverRead) {
  for (const std::int64_t n : {2, 20}) {
    const Tensor ones = tensor_of(f32, {n, n}, {1});
    const Tensor vector = tensor_of(f32, {n}, {3});
    const Tensor out = make_tensor(f32, {n, n});
    const std::byte* guard_page = ones.data() + n * n * 4;
    const ConstTensorView no_matrix(guard_page, f16, {n, n}, {1, n});
    const ConstTensorView no_vector(guard_page, f32, {n});
    on_every_target([&] {
      addr(no_matrix, vector.view(), vector.view(), out.view(), {.beta = 0});
      EXPECT_EQ(out.values(), std::vector<double>(n * n, 9));
      addr(ones.view(), no_vector, no_vector, out.view(), {.beta = 2, .alpha = 0});
      EXPECT_EQ(out.values(), std::vector<double>(n * n, 2));
      addr(no_matrix, no_vector, no_vector, out.view(), {.beta = 0, .alpha = 0});
      EXPECT_EQ(out.values(), std::vector<double>(n * n, 0));
    });
  }
}

TEST(Promotion, OperandsConvertBeforeTheArithmetic) {
  expect_result({"add", {list(i32, {2049}), list(f16, {-2048})}, {1}, list(f16, {1})}, {0.0});
  expect_result({"add", {list(f16, {-2048}), Number(2049)}, {1}, list(f16, {1})}, {0.0});
  expect_result({"add", {list(u8, {255}), list(i8, {127})}, {1}, list(i16, {0})}, {382});
  expect_result({"add", {list(f64, {0}), Number(0.1)}, {1}, list(f64, {0})}, {0.1});
  expect_result({"add", {list(i32, {0}), Number(0.1)}, {1}, list(f64, {0})}, {0.1F});
}

TEST(Promotion, ResultIsRoundedOrWrappedBeforeItIsCast) {
  expect_result({"add", {list(f16, {2048}), list(f16, {1})}, {1}, list(f32, {0})}, {2048});
  expect_result({"add", {list(i8, {127}), list(i8, {1})}, {1}, list(i32, {0})}, {-128});
  expect_result({"add", {list(boolean, {true}), Number(true)}, {1}, list(i32, {0})}, {1});
}

}  // namespace
}  // namespace tilecast::test
