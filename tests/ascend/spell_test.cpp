#include "ascend/spell.h"

#include <gtest/gtest.h>

namespace tilecast::ascend {
namespace {

TEST(Spell, ConstantsKeepTheirBits) {
  EXPECT_EQ(spell_constant(Lane::f32, 0x3DCCCCCD), "0.1f");
  EXPECT_EQ(spell_constant(Lane::f32, 0x3DCCCCCE), "0.10000001f");
  EXPECT_EQ(spell_constant(Lane::f32, 0x80000000), "-0.0f");
  EXPECT_EQ(spell_constant(Lane::f32, 5), "AscendC::GetScalarBitcodeValue<uint32_t, float>(0x5U)");
  EXPECT_EQ(spell_constant(Lane::f16, 0x3E00), "static_cast<half>(1.5f)");
  EXPECT_EQ(spell_constant(Lane::f16, 0x7C00),
            "AscendC::GetScalarBitcodeValue<uint16_t, half>(0x7c00U)");
  EXPECT_EQ(spell_constant(Lane::i16, 0xFF00), "static_cast<int16_t>(-256)");
}

TEST(Spell, CountsLanesAndNotElements) {
  const CallText text = {"z", {"x", "y"}, "s", "n"};
  const auto spelt = [&](Opcode opcode, Lane lane, std::uint8_t bits) {
    return spell_call({opcode, lane, lane, 0, bits, -1, 0}, text);
  };
  EXPECT_EQ(spelt(Opcode::muls, Lane::f32, 32), "AscendC::Muls(z, x, s, n);");
  EXPECT_EQ(spelt(Opcode::add, Lane::i16, 8), "AscendC::Add(z, x, y, n / 2);");
  EXPECT_EQ(spelt(Opcode::bit_and, Lane::u16, 32), "AscendC::And(z, x, y, n * 2);");
}

}  // namespace
}  // namespace tilecast::ascend
