#include "core/float16.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>

#include "support/rounding_points.h"
#include "support/value.h"

namespace tilecast::test {
namespace {

class Float16 : public testing::TestWithParam<DType> {
 protected:
  static float widen(std::uint16_t bits) {
    return GetParam() == DType::f16 ? f16_to_f32(bits) : bf16_to_f32(bits);
  }
  static std::uint16_t narrow(float value) {
    return GetParam() == DType::f16 ? f32_to_f16(value) : f32_to_bf16(value);
  }

  static testing::AssertionResult narrows_right(std::uint64_t bits) {
    const Value wide{DType::f32, bits};
    const Value got{GetParam(), narrow(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))};
    const Value want = convert(wide, GetParam());
    if (is_nan(want) ? is_nan(got) : got.bits == want.bits) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << describe(wide) << " became " << describe(got) << ", not " << describe(want);
  }
};

TEST_P(Float16, EveryValueWidensExactlyAndComesBack) {
  for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
    const Value value{GetParam(), bits};
    const float wide = widen(bits);
    ASSERT_EQ(std::isnan(wide), is_nan(value)) << bits;
    if (is_nan(value)) continue;
    ASSERT_EQ(std::bit_cast<std::uint32_t>(wide), convert(value, DType::f32).bits) << bits;
    ASSERT_EQ(narrow(wide), bits);
  }
}

TEST_P(Float16, EveryTieGoesToEven) {
  for (std::uint16_t low = 0; std::isfinite(widen(low + 1)); ++low) {
    const auto tie = static_cast<float>((double{widen(low)} + widen(low + 1)) / 2);
    ASSERT_EQ(narrow(tie), low + low % 2) << tie;
    ASSERT_EQ(narrow(-tie), 0x8000 + low + low % 2) << tie;
    ASSERT_EQ(narrow(std::nextafter(tie, 0.0F)), low) << tie;
    ASSERT_EQ(narrow(std::nextafter(tie, INFINITY)), low + 1) << tie;
  }
}

TEST_P(Float16, NarrowsLikeTheReference) {
  for (const std::uint64_t bits : rounding_points(GetParam())) ASSERT_TRUE(narrows_right(bits));
  for (std::uint64_t bits = 0; bits <= 0xFFFFFFFF; bits += 4099) ASSERT_TRUE(narrows_right(bits));
}

INSTANTIATE_TEST_SUITE_P(, Float16, testing::Values(DType::f16, DType::bf16),
                         [](const auto& param) { return type_name(param.param); });

TEST(Float16Landmarks, HaveTheirKnownBits) {
  EXPECT_EQ(f32_to_f16(1.0F), 0x3C00);
  EXPECT_EQ(f32_to_f16(-2.5F), 0xC100);
  EXPECT_EQ(f32_to_f16(0x1p-24F), 0x0001);
  EXPECT_EQ(f32_to_f16(0x1p-25F), 0x0000);
  EXPECT_EQ(f32_to_f16(65519.996F), 0x7BFF);
  EXPECT_EQ(f32_to_f16(65520.0F), 0x7C00);
  EXPECT_EQ(f32_to_bf16(1.0F), 0x3F80);
  EXPECT_EQ(f32_to_bf16(0x1p-133F), 0x0001);
  EXPECT_EQ(f32_to_bf16(0x1.FEFFFEp127F), 0x7F7F);
  EXPECT_EQ(f32_to_bf16(0x1.FFp127F), 0x7F80);
}

}  // namespace
}  // namespace tilecast::test
