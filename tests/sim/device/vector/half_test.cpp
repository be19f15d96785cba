#include "tilecast_sim/half.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

#include "sim/device/instructions/vector/halves.h"

namespace tilecast_sim::lanewise {
namespace {

template <class T>
int bits(T value) {
  return std::bit_cast<std::uint16_t>(value);
}

template <class T, int fraction, int bias>
void check_every_value_and_tie() {
  const auto exact = [](int code) {
    const int exponent = code >> fraction;
    const int digits = code % (1 << fraction) + (exponent != 0 ? 1 << fraction : 0);
    return std::ldexp(digits, std::max(exponent, 1) - bias - fraction);
  };
  for (int code = 0; code < (2 * bias + 1) << fraction; ++code) {
    const double tie = (exact(code) + exact(code + 1)) / 2;
    ASSERT_EQ(float{std::bit_cast<T>(static_cast<std::uint16_t>(code))}, exact(code));
    ASSERT_EQ(bits(T(-exact(code))), code | 0x8000);
    ASSERT_EQ(bits(T(tie)), code + code % 2);
    ASSERT_EQ(bits(T(std::nextafter(tie, 0))), code);
    ASSERT_EQ(bits(T(std::nextafter(tie, INFINITY))), code + 1);
  }
  EXPECT_EQ(float{T(1e300)}, INFINITY);
  EXPECT_TRUE(std::isnan(float{T(NAN)}));
}

TEST(Half, EveryValueAndTie) { check_every_value_and_tie<half, 10, 15>(); }
TEST(Bfloat16, EveryValueAndTie) { check_every_value_and_tie<bfloat16_t, 7, 127>(); }

TEST(Half, RunsConvertLikeScalarsOnAnyProcessor) {
  std::vector<std::uint16_t> codes(1 << 16);
  std::iota(codes.begin(), codes.end(), 0);
  std::vector<float> fast(codes.size());
  std::vector<float> portable(codes.size());
  half_conversions().widen(codes.data(), fast.data(), codes.size());
  portable_half_conversions().widen(codes.data(), portable.data(), codes.size());
  for (const std::uint16_t code : codes) {
    ASSERT_EQ(std::bit_cast<std::uint32_t>(fast[code]),
              std::bit_cast<std::uint32_t>(portable[code]));
    ASSERT_EQ(bits(half(fast[code])), bits(half(float{std::bit_cast<half>(code)})));
  }
  std::vector<std::uint16_t> others(codes.size());
  for (const std::uint32_t low : {0, 1, 0xFFF, 0x1000, 0x1001, 0x3000, 0x8000, 0xF000}) {
    for (std::uint32_t high = 0; high < codes.size(); ++high)
      fast[high] = std::bit_cast<float>(high << 16 | low);
    half_conversions().narrow(fast.data(), codes.data(), codes.size());
    portable_half_conversions().narrow(fast.data(), others.data(), codes.size());
    ASSERT_TRUE(codes == others);
    for (std::size_t i = 0; i < codes.size(); ++i)
      ASSERT_TRUE(std::isnan(fast[i]) || codes[i] == bits(half(fast[i])));
  }
}

}  // namespace
}  // namespace tilecast_sim::lanewise
