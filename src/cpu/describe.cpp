#include "cpu/describe.h"

#include <fmt/core.h>

#include "core/describe.h"
#include "core/shape.h"
#include "cpu/plain.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {
namespace {

bool is_same_in_every_run(const Plan& plan, const Tiling& tiling, int operand) {
  for (int axis = tiling.cut; axis < plan.rank; ++axis) {
    const std::int64_t in_run = axis == tiling.cut ? tiling.run_rows : 1;
    if (plan.axes[axis].stride[operand] != 0 && in_run < plan.axes[axis].size) return false;
  }
  return true;
}

std::string describe_input(const Call& call, const Tiling& tiling, int operand) {
  const bool once = is_same_in_every_run(call.plan(), tiling, operand);
  switch (tiling.access[operand]) {
    case Access::dense:
      return "read where it lies";
    case Access::constant:
      return once ? "one value" : "one value for each run";
    case Access::strided:
      return once ? "expanded into a buffer once, and reused"
                  : "expanded into a buffer whenever it changes";
    case Access::transposed:
      break;
  }
  return "transposed into a cached panel, a tile at a time";
}

std::string describe_output(const Tiling& tiling) {
  if (tiling.access[0] != Access::dense) return "scattered from a buffer";
  return tiling.streaming ? "written with streaming stores" : "written through the cache";
}

std::string describe_conversion(DType from, DType to) {
  return from == to ? "" : fmt::format("; converted from {} to {}", name_of(from), name_of(to));
}

std::string describe_plain_input(const Plan& plan, int operand) {
  if (plan.axes[0].stride[operand] != 0) return "read where it lies";
  const bool once = plan.rank == 1 || plan.axes[1].stride[operand] == 0;
  return once ? "one value" : "one value for each row";
}

std::string describe_plain(const Call& call, std::string_view instruction_set, int threads) {
  const Plan& plan = call.plan();
  std::string text = fmt::format(
      "cpu: {} on {}; {} of {}, without tiles\n", instruction_set, counted(threads, "thread"),
      counted(plan.count / plan.axes[0].size, "row"), counted(plan.axes[0].size, "element"));
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    if (!call.touches(operand)) continue;
    text += fmt::format("  {:<6} {}\n", call.name(operand), describe_plain_input(plan, operand));
  }
  return text + fmt::format("  {:<6} written through the cache\n", "out");
}

}  // namespace

std::string describe(const Call& call, std::string_view instruction_set) {
  if (const int threads = plain_threads(call); threads > 0)
    return describe_plain(call, instruction_set, threads);
  const Tiling tiling = make_tiling(call);
  Dims tile;
  for (int axis = call.plan().rank - 1; axis >= 0; --axis) tile.push_back(tiling.extent[axis]);
  std::string text =
      fmt::format("cpu: {} on {}; {} of {}, each {} of {}\n", instruction_set,
                  counted(tiling.threads, "thread"), counted(tiling.tiles, "tile"), to_string(tile),
                  counted(tiling.runs_per_tile, "run"), counted(tiling.run(), "element"));
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    if (!call.touches(operand)) continue;
    text += fmt::format("  {:<6} {}{}\n", call.name(operand), describe_input(call, tiling, operand),
                        describe_conversion(call.stored_type(operand), call.formula_type(operand)));
  }
  return text + fmt::format("  {:<6} {}{}\n", "out", describe_output(tiling),
                            describe_conversion(call.dtype(), call.stored_type(0)));
}

}  // namespace tilecast::cpu
