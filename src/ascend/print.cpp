#include "ascend/print.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "ascend/spell.h"

namespace tilecast::ascend {
namespace {

constexpr std::array kLaneNames = {"f16", "bf16", "f32", "i8",  "u8",
                                   "i16", "u16",  "i32", "u32", "i64"};

/// A name of the user's reaches the text only if it is letters, digits and lone underscores.
bool is_plain(std::string_view name) {
  const auto is_allowed = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  };
  return !name.empty() && std::ranges::all_of(name, is_allowed) && !name.starts_with('_') &&
         !name.ends_with('_') && name.find("__") == std::string_view::npos;
}

std::string input_label(std::span<const std::string> names, int input) {
  return is_plain(names[input]) ? names[input] : std::to_string(input);
}

/// The block of one stage. A variable is declared for each tensor and type that its calls name.
class StagePrinter {
 public:
  StagePrinter(const Schedule& schedule, std::span<const std::string> input_names)
      : recipe_(schedule.recipe), input_names_(input_names) {}

  std::string print(int stage, const std::vector<ScheduledCall>& calls) {
    std::string statements;
    for (const ScheduledCall& call : calls) {
      if (call.needs_barrier) statements += "    AscendC::PipeBarrier<PIPE_V>();\n";
      statements += fmt::format("    {}\n", statement(call));
    }
    const bool counts = std::ranges::any_of(calls, [](auto& call) { return call.join == kNone; });
    return fmt::format("  // {}\n  if (tile.begin({})) {{\n{}{}{}  }}\n", comment(stage), stage,
                       counts ? "    const uint32_t count = tile.count();\n" : "", declarations_,
                       statements);
  }

 private:
  std::string comment(int stage) const {
    const StageInfo& info = recipe_.stages[stage];
    if (info.inputs == 0) return "Constants, which are computed once.";
    std::vector<std::string> labels;
    for (int input = 0; input < recipe_.inputs; ++input) {
      if (((info.inputs >> input) & 1) != 0) labels.push_back(input_label(input_names_, input));
    }
    return fmt::format(
        "{} {}{}.", info.placing == Placing::as_stored ? "8-byte elements from" : "What depends on",
        fmt::join(labels, ", "), labels.size() == 1 ? " alone" : "");
  }

  /// The prefix keeps a user's name from being a keyword, a macro or one of ours.
  std::string slot_name(int slot) const {
    if (slot < recipe_.inputs) return "in_" + input_label(input_names_, slot);
    const std::span outputs = std::span(recipe_.edges).last(recipe_.outputs);
    const auto output = std::ranges::find(outputs, slot, &EdgeInfo::slot);
    if (output == outputs.end()) return fmt::format("t{}", slot - recipe_.inputs);
    return outputs.size() == 1 ? "out" : fmt::format("out{}", output - outputs.begin());
  }

  const std::string& variable(const std::string& stem, const char* getter, int index, Lane lane) {
    const std::string value = fmt::format("{}<{}>({})", getter, spell_type(lane), index);
    const auto [found, is_new] = variables_.emplace(value, stem);
    std::string& name = found->second;
    if (!is_new) return name;
    for (int tries = 1; !taken_.insert(name).second; ++tries) {
      name = fmt::format("{}_{}", stem, kLaneNames.at(static_cast<std::size_t>(lane)));
      if (tries > 1) name += fmt::format("_{}", tries);
    }
    declarations_ += fmt::format("    const auto {} = tile.template {};\n", name, value);
    return name;
  }

  const std::string& tensor(const Reference& it, Lane lane) {
    return variable(slot_name(it.is_edge ? recipe_.edges[it.index].slot : it.index),
                    it.is_edge ? "edge" : "slot", it.index, lane);
  }

  std::string scalar(const Action& action) {
    if (action.uniform_word < 0) return spell_constant(action.lane, action.constant);
    const std::string stem = fmt::format("number{}{}", action.uniform_word / 2,
                                         action.uniform_word % 2 != 0 ? "_high" : "");
    return variable(stem, "uniform", action.uniform_word, action.lane);
  }

  std::string statement(const ScheduledCall& call) {
    const Action& action = call.action;
    CallText text = {.result = {}, .sources = {}, .scalar = {}, .count = "count"};
    for (int i = 0; i < std::ssize(call.sources); ++i) {
      if (call.sources[i].index != kNone)
        text.sources[i] = tensor(call.sources[i], lane_of_source(action, i));
    }
    if (takes_scalar(action.opcode)) text.scalar = scalar(action);
    text.result = tensor({call.result, false}, lane_of_result(action));
    if (call.join == kNone) return spell_call(action, text);
    if (action.opcode == Opcode::compare_scalar) {
      return fmt::format("join_compare(tile.sweeps({}), {}, {}, {}, AscendC::CMPMODE::{});",
                         call.join, text.result, text.sources[0], text.scalar,
                         relation_name(action));
    }
    if (!can_join(action.opcode)) {
      return fmt::format("join_select(tile.sweeps({}), {}, {}, {}, {});", call.join, text.result,
                         text.sources[0], text.sources[1],
                         takes_scalar(action.opcode) ? text.scalar : text.sources[2]);
    }
    return fmt::format("tile.template join<{}Op>({}, {}, {}, {});", vendor_name(action.opcode),
                       call.join, text.result, text.sources[0], text.sources[1]);
  }

  const Recipe& recipe_;
  std::span<const std::string> input_names_;
  std::map<std::string, std::string> variables_;  ///< By what they are set to.
  std::set<std::string> taken_;
  std::string declarations_;
};

std::string print_compute(const Schedule& schedule, std::string_view name,
                          std::span<const std::string> input_names) {
  std::string text = fmt::format("template <class Tile>\n__aicore__ inline void {}(Tile& {}) {{\n",
                                 name, schedule.stages.empty() ? "/*tile*/" : "tile");
  if (schedule.stages.empty()) text += "  // The outputs are inputs as they are.\n";
  for (int stage = 0; stage < std::ssize(schedule.stages); ++stage) {
    text += StagePrinter(schedule, input_names).print(stage, schedule.stages[stage]);
  }
  return text + "}\n";
}

std::string row(const StageInfo& it) {
  constexpr std::array kPlacings = {"anywhere", "as_loaded", "as_stored"};
  return fmt::format("{:#b}, Placing::{}, {}, {}, {}", it.inputs,
                     kPlacings.at(static_cast<std::size_t>(it.placing)), it.calls, it.barriers,
                     spell_constant(Lane::f32, std::bit_cast<std::uint32_t>(it.cycles)));
}

std::string row(const SlotInfo& it) {
  return fmt::format("{}, {}, {}, {}, {}", it.stage, it.bits, it.side, it.is_tied, it.replaces);
}

std::string row(const EdgeInfo& it) {
  return fmt::format("{}, {}, {}", it.slot, it.stage, it.may_stride);
}

std::string row(const JoinInfo& it) {
  return fmt::format("{}, {}, {}, {{{}, {}}}, {}", it.stage, it.slot, it.bytes, it.edges[0],
                     it.edges[1], it.test);
}

/// One member of the recipe, with as many rows on a line as fit.
template <class Info>
std::string table(std::string_view legend, const std::vector<Info>& rows) {
  constexpr std::size_t kWidth = 96;
  std::string text = fmt::format("      // {}\n", legend);
  std::string line = "      {";
  for (const Info& info : rows) {
    const std::string item = "{" + row(info) + "}";
    if (&info != rows.data()) {
      const bool wraps = line.size() + item.size() > kWidth;
      if (wraps) text += line + ",\n";
      line = wraps ? "       " : line + ", ";
    }
    line += item;
  }
  return text + line + "},\n";
}

std::string print_recipe(const Recipe& recipe, std::string_view name) {
  return fmt::format(
      "inline Recipe {}_recipe() {{\n  return {{\n"
      "      {}, {}, {}, {},  // Inputs, outputs, granule, selects.\n{}{}{}{}  }};\n}}\n",
      name, recipe.inputs, recipe.outputs, recipe.granule, recipe.selects,
      table("Stages: inputs, placing, calls, barriers, cycles.", recipe.stages),
      table("Slots: stage, bits, side, is_tied, replaces.", recipe.slots),
      table("Edges: slot, stage, may_stride.", recipe.edges),
      table("Joins: stage, slot, bytes, edges, test.", recipe.joins));
}

void add_headers(const ScheduledCall& call, PrintedKernel& kernel) {
  const Opcode opcode = call.action.opcode;
  if (needs_words(opcode)) kernel.headers.emplace_back("ascend/shipped/device/words.h");
  if (call.join == kNone) return;
  if (can_join(opcode)) kernel.headers.emplace_back("ascend/shipped/device/join_ops.h");
  if (is_select(opcode)) kernel.later_headers.emplace_back("ascend/shipped/device/choices.h");
}

}  // namespace

PrintedKernel print_kernel(const Schedule& schedule, std::string_view name,
                           std::span<const std::string> input_names) {
  PrintedKernel kernel = {
      print_compute(schedule, name, input_names), print_recipe(schedule.recipe, name), {}};
  for (const std::vector<ScheduledCall>& stage : schedule.stages) {
    for (const ScheduledCall& call : stage) add_headers(call, kernel);
  }
  return kernel;
}

}  // namespace tilecast::ascend
