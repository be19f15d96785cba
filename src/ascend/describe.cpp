#include <fmt/core.h>

#include "ascend/job.h"
#include "ascend/shipped/platform.h"
#include "core/describe.h"

namespace tilecast::ascend {
namespace {

std::string describe(const Bursts& bursts) {
  return fmt::format("{} of {}", counted(bursts.count, "burst"), counted(bursts.bytes, "byte"));
}

std::string describe(const Tiling& tiling, int index, int element_bytes) {
  const InputTiling& input = tiling.inputs[index];
  std::string text = describe(bursts_of(tiling, input.transfer, index + 1, element_bytes));
  if (input.transfer.bypasses_l2) text += " past L2";
  if (input.expansion == Expansion::column) text += ", spread by Brcb and Copy";
  if (input.expansion == Expansion::stretch) text += ", stretched by Brcb and GatherMask";
  if (input.expansion == Expansion::gather) text += ", expanded by Gather";
  if (input.repeats_line) text += ", copied to every line";
  if (input.first_wheel == tiling.wheel_count) return text + ", once";
  const std::int64_t kept = tiles_unchanged(tiling, input);
  return kept == 1 ? text : fmt::format("{}, kept for {} tiles", text, kept);
}

}  // namespace

std::string describe(const Call& call, const Variant& variant, std::string_view backend) {
  const Tiling tiling = tiling_for(call, variant, ask_platform());
  const Recipe& recipe = variant.recipe;
  std::string text = fmt::format(
      "{}: {} on {}, each {} of {}; {} bytes of UB\n", backend, counted(tiling.tiles, "tile"),
      counted(tiling.cores, "core"), counted(tiling.lines, "line"),
      counted(std::int64_t{tiling.row} * tiling.piece, variant.splits_words ? "word" : "element"),
      ub_bytes_of(tiling));
  const auto add_line = [&](int operand, const std::string& how) {
    text +=
        fmt::format("  {:<6} {}{}\n", call.name(operand), how,
                    needs_conversion(call, operand) ? "; converted by a launch of its own" : "");
  };
  for (int input = 0; input + 1 < call.operand_count(); ++input) {
    add_line(input + 1, call.touches(input + 1)
                            ? describe(tiling, input, element_bytes(recipe, input))
                            : "not read");
  }
  add_line(0, describe(bursts_of(tiling, tiling.output, 0, recipe.stored_bytes)));
  return text;
}

}  // namespace tilecast::ascend
