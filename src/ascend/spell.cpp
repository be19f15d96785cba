#include "ascend/spell.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "core/float16.h"

namespace tilecast::ascend {
namespace {

struct Spelling {
  std::string_view name;
  std::string_view arguments;  ///< Between the result and the count.
};

/// In the order of the opcodes.
constexpr std::array<Spelling, 30> kSpellings = {{
    {"Add", "{a}, {b}"},
    {"Sub", "{a}, {b}"},
    {"Mul", "{a}, {b}"},
    {"Div", "{a}, {b}"},
    {"Max", "{a}, {b}"},
    {"Min", "{a}, {b}"},
    {"And", "{a}, {b}"},
    {"Or", "{a}, {b}"},
    {"Adds", "{a}, {scalar}"},
    {"Muls", "{a}, {scalar}"},
    {"Maxs", "{a}, {scalar}"},
    {"Mins", "{a}, {scalar}"},
    {"ShiftLeft", "{a}, {scalar}"},
    {"ShiftRight", "{a}, {scalar}"},
    {"Not", "{a}"},
    {"Abs", "{a}"},
    {"Exp", "{a}"},
    {"Ln", "{a}"},
    {"Sqrt", "{a}"},
    {"Cast", "{a}, AscendC::RoundMode::CAST_{rounding}"},
    {"Duplicate", "{scalar}"},
    {"Compare", "{a}, {b}, AscendC::CMPMODE::{relation}"},
    {"CompareScalar", "{a}, {scalar}, AscendC::CMPMODE::{relation}"},
    {"Select", "{a}, {b}, {c}, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE"},
    {"Select", "{a}, {b}, {scalar}, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE"},
    {"Axpy", "{b}, {scalar}"},
    {"FusedMulAdd", "{b}, {c}"},
    {"take_words<0>", "{a}"},
    {"take_words<1>", "{a}"},
    {"join_words", "{a}, {b}"},
}};
static_assert(kSpellings.size() == static_cast<std::size_t>(Opcode::join_words) + 1);

constexpr std::array kRoundings = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC"};
constexpr std::array kRelations = {"LT", "GT", "EQ", "LE", "GE", "NE"};

const Spelling& spelling_of(Opcode opcode) {
  return kSpellings.at(static_cast<std::size_t>(opcode));
}

/// The fewest digits that read back as this float.
std::string literal(float value) {
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

/// Infinities and NaN have no literals, and a compiler may flush one that is subnormal.
std::string spell_float(Lane lane, std::uint32_t bits) {
  const bool is_half = lane == Lane::f16;
  const float value =
      is_half ? f16_to_f32(static_cast<std::uint16_t>(bits)) : std::bit_cast<float>(bits);
  const float least = is_half ? 0x1p-14F : std::numeric_limits<float>::min();
  if (!std::isfinite(value) || (value != 0 && std::fabs(value) < least)) {
    return fmt::format("AscendC::GetScalarBitcodeValue<uint{}_t, {}>({:#x}U)", lane_bits(lane),
                       spell_type(lane), bits);
  }
  return is_half ? fmt::format("static_cast<half>({})", literal(value)) : literal(value);
}

/// The chip shifts by no more than a lane's width.
std::string spell_scalar(const Action& action, const std::string& scalar) {
  const bool shifts = action.opcode == Opcode::shift_left || action.opcode == Opcode::shift_right;
  if (!shifts || action.uniform_word < 0) return scalar;
  return fmt::format("static_cast<{0}>(static_cast<uint32_t>({1}) < {2} ? {1} : {2})",
                     spell_type(action.lane), scalar, lane_bits(action.lane));
}

std::string spell_lanes(const Action& action, const std::string& count) {
  const int width = lane_bits(action.lane);
  if (action.bits == width) return count;
  return action.bits > width ? fmt::format("{} * {}", count, action.bits / width)
                             : fmt::format("{} / {}", count, width / action.bits);
}

}  // namespace

std::string_view spell_type(Lane lane) {
  constexpr std::array kNames = {"half",    "bfloat16_t", "float",   "int8_t",   "uint8_t",
                                 "int16_t", "uint16_t",   "int32_t", "uint32_t", "int64_t"};
  return kNames.at(static_cast<std::size_t>(lane));
}

std::string_view vendor_name(Opcode opcode) { return spelling_of(opcode).name; }

std::string_view rounding_name(const Action& action) { return kRoundings.at(action.mode); }
std::string_view relation_name(const Action& action) { return kRelations.at(action.mode); }

std::string spell_constant(Lane lane, std::uint32_t bits) {
  if (lane == Lane::f16 || lane == Lane::f32) return spell_float(lane, bits);
  std::int64_t value = bits;
  if (lane == Lane::u8) value = static_cast<std::uint8_t>(bits);
  if (lane == Lane::i8) value = ((bits & 0xFFU) ^ 0x80U) - std::int64_t{0x80};
  if (lane == Lane::i16) value = static_cast<std::int16_t>(bits);
  if (lane == Lane::i32) value = static_cast<std::int32_t>(bits);
  return fmt::format("static_cast<{}>({})", spell_type(lane), value);
}

bool takes_scalar(Opcode opcode) {
  return spelling_of(opcode).arguments.find("{scalar}") != std::string_view::npos;
}

Lane lane_of_result(const Action& action) {
  const bool compares = action.opcode == Opcode::compare || action.opcode == Opcode::compare_scalar;
  return compares ? Lane::u8 : action.result_lane;
}

Lane lane_of_source(const Action& action, int source) {
  return is_select(action.opcode) && source == 0 ? Lane::u8 : action.lane;
}

std::string spell_call(const Action& action, const CallText& text) {
  const Spelling& spelling = spelling_of(action.opcode);
  const std::string arguments = fmt::format(
      fmt::runtime(spelling.arguments), fmt::arg("a", text.sources[0]),
      fmt::arg("b", text.sources[1]), fmt::arg("c", text.sources[2]),
      fmt::arg("scalar", spell_scalar(action, text.scalar)),
      fmt::arg("rounding", rounding_name(action)), fmt::arg("relation", relation_name(action)));
  return fmt::format("{}{}({}, {}, {});",
                     needs_words(action.opcode) ? "" : "AscendC::", spelling.name, text.result,
                     arguments, spell_lanes(action, text.count));
}

}  // namespace tilecast::ascend
