#include "ascend/spell_registers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "ascend/spell.h"

namespace tilecast::ascend {
namespace {

bool is_real(Lane lane) { return lane <= Lane::f32; }

bool is_slow(Opcode opcode) {
  return opcode == Opcode::div || (opcode >= Opcode::exp && opcode <= Opcode::sqrt);
}

/// The control register decides what saturates, but a trait must still be one that the pair takes.
std::string cast_name(const Action& action) {
  const std::string_view to = spell_type(action.result_lane);
  if (action.lane == action.result_lane)
    return fmt::format("Truncate<{}, RoundMode::CAST_{}>", to, rounding_name(action));
  const int growth = lane_bits(action.result_lane) - lane_bits(action.lane);
  std::string_view saturation = "UNKNOWN";
  if (is_real(action.result_lane) && growth < 0) saturation = "NO_SAT";
  if (!is_real(action.result_lane) && growth <= 0) saturation = "SAT";
  const std::string rounding =
      action.mode == 0 ? "UNKNOWN" : fmt::format("CAST_{}", rounding_name(action));
  return fmt::format("Cast<{}, {}, kCast<RegLayout::{}, SatMode::{}, RoundMode::{}>>", to,
                     spell_type(action.lane), growth == 0 ? "UNKNOWN" : "ZERO", saturation,
                     rounding);
}

std::string register_call_name(const Action& action, bool keeps_subnormals) {
  const std::string_view name = vendor_name(action.opcode);
  const std::string_view type = spell_type(action.lane);
  switch (action.opcode) {
    case Opcode::shift_left:
    case Opcode::shift_right:
      return fmt::format("{}s", name);
    case Opcode::cast:
      return cast_name(action);
    case Opcode::compare:
      return fmt::format("Compare<{}, CMPMODE::{}>", type, relation_name(action));
    case Opcode::compare_scalar:
      return fmt::format("Compares<{}, CMPMODE::{}>", type, relation_name(action));
    case Opcode::fused_mul_add:
      return "MulDstAdd";
    default:
      return keeps_subnormals && is_slow(action.opcode)
                 ? fmt::format("{0}<{1}, &kWhole{0}>", name, type)
                 : std::string(name);
  }
}

}  // namespace

Lane unsigned_lane(int bits) { return bits == 8 ? Lane::u8 : bits == 16 ? Lane::u16 : Lane::u32; }

std::string spell_register_call(const Action& action, const RegisterCallText& text) {
  const bool selects = action.opcode == Opcode::select;
  const auto sources = text.sources.subspan(selects || overwrites_first(action.opcode) ? 1 : 0);
  std::vector<std::string> arguments = {text.result};
  arguments.insert(arguments.end(), sources.begin(), sources.end());
  if (takes_scalar(action.opcode)) arguments.push_back(text.scalar);
  if (action.opcode != Opcode::duplicate) arguments.push_back(selects ? text.sources[0] : "all");
  return fmt::format("Reg::{}({});", register_call_name(action, text.keeps_subnormals),
                     fmt::join(arguments, ", "));
}

std::string spell_load(Lane lane, int slot_bits, const std::string& to, const std::string& from) {
  const int bits = lane_bits(lane);
  if (bits == slot_bits) return fmt::format("Reg::LoadAlign({}, {});", to, from);
  return fmt::format("Reg::LoadAlign<{}, LoadDist::DIST_UNPACK{}_B{}>({}, {});", spell_type(lane),
                     slot_bits == 4 * bits ? "4" : "", bits, to, from);
}

std::string spell_store(Lane lane, int slot_bits, const std::string& to, const std::string& from) {
  const int bits = lane_bits(lane);
  if (bits == slot_bits) return fmt::format("Reg::StoreAlign({}, {}, live);", to, from);
  return fmt::format("Reg::StoreAlign<{}, StoreDist::DIST_PACK{}_B{}>({}, {}, live);",
                     spell_type(lane), slot_bits == 4 * bits ? "4" : "", slot_bits, to, from);
}

int register_cycles(const Action& action, bool keeps_subnormals) {
  const Opcode opcode = action.opcode;
  if (is_slow(opcode)) return keeps_subnormals ? 16 : 4;
  const bool is_arithmetic =
      opcode <= Opcode::mul || opcode == Opcode::adds || opcode == Opcode::muls;
  const bool has_wholes = !is_real(action.lane) || !is_real(action.result_lane);
  return has_wholes && (is_arithmetic || opcode == Opcode::cast) ? 2 : 1;
}

}  // namespace tilecast::ascend
