#include "ascend/describe.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include "ascend/shipped/tiler.h"
#include "core/describe.h"

namespace tilecast::ascend {
namespace {

std::string describe(const Problem& problem, const Box& box) {
  const Count length = problem.axes[box.cut].strides[0] * box.piece;
  std::string text = counted(length, "element");
  if (box.lines > 1) text = fmt::format("{} of {}", counted(box.lines, "row"), text);
  return box.is_turned ? text + ", transposed in UB" : text;
}

/// The calls that rearrange an operand, and what is computed from it alone.
std::string describe_moves(const Recipe& recipe, const Draft& draft, int operand) {
  constexpr std::array kNames = {"Copy", "Brcb", "TransDataTo5HD", "GatherMask"};
  const auto is_its_own = [&](int slot) {
    const int input = operand - recipe.outputs;
    if (input < 0) return slot == recipe.edges.end()[input].slot;
    const int stage = recipe.slots[slot].stage;
    return stage == kNone ? slot == input : recipe.stages[stage].inputs == 1U << input;
  };
  std::vector<const char*> names;
  for (const Move& move : draft.mover().moves) {
    if (is_its_own(draft.mover().buffers[move.to.operand].slot))
      names.push_back(kNames[static_cast<int>(move.kind)]);
  }
  return names.empty() ? "" : fmt::format(", through {}", fmt::join(names, ", "));
}

std::string describe(const Problem& problem, const Draft& draft, int operand) {
  if (problem.bytes[operand] == 0) return "not read";
  const Transfer& transfer = draft.transfer(operand);
  const Transfer::Extent& extent = transfer.extents[0];
  std::string text =
      fmt::format("{} with blockCount {} and blockLen {}{}{}", counted(extent.calls, "call"),
                  extent.block_count, extent.block_len, transfer.bypasses_l2 ? ", past L2" : "",
                  describe_moves(problem.recipe, draft, operand));
  const Wheels& wheels = draft.wheels();
  Count kept = 1;
  for (int i = 0; i < wheels.first_to_move(operand); ++i) kept *= wheels[i].steps;
  if (kept == 1) return text;
  return kept == wheels.tiles() ? text + ", once"
                                : fmt::format("{}, kept for {} tiles", text, kept);
}

}  // namespace

std::string describe_tiling(const Recipe& recipe, const WidePlan& plan, const Platform& platform,
                            std::string_view backend, std::span<const std::string> operand_names) {
  const Problem problem = make_problem(recipe, plan, platform);
  const Tiler tiler(problem);
  if (tiler.best() == nullptr) return fmt::format("{}: no tiling fits in UB\n", backend);
  const Draft draft(problem, *tiler.best());
  std::string text = fmt::format(
      "{}: {} on {}, each {}; {} bytes of UB\n", backend, counted(draft.wheels().tiles(), "tile"),
      counted(draft.wheels().cores(), "core"), describe(problem, *tiler.best()), draft.ub_bytes());
  for (int i = 0; i < problem.operands(); ++i) {
    const int operand = (i + recipe.outputs) % problem.operands();  // The inputs come first.
    text += fmt::format("  {:<6} {}\n", operand_names[operand], describe(problem, draft, operand));
  }
  return text;
}

}  // namespace tilecast::ascend
