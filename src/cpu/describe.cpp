#include "cpu/describe.h"

#include <fmt/core.h>

#include "core/describe.h"
#include "core/shape.h"
#include "cpu/own_shape.h"
#include "cpu/plain.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {
namespace {

/// Whether the operand is broadcast along every axis from `first` on.
bool is_constant_from(const Pass& pass, int first, int operand) {
  for (int axis = first; axis < pass.rank(); ++axis) {
    if (pass.stride(axis, operand) != 0) return false;
  }
  return true;
}

std::string describe_held(const Pass& pass, int input) {
  return is_constant_from(pass, 0, input) ? "one value" : "one value for each row";
}

std::string describe_input(const Pass& pass, const Tiling& tiling, int input) {
  const Route& route = tiling.routes[input];
  if (route.has_panel) {
    return fmt::format("transposed into a cached panel, a tile at a time{}",
                       route.access == Access::gathered ? ", then expanded" : "");
  }
  if (route.access == Access::dense) return "read where it lies";
  if (route.access == Access::held) return describe_held(pass, input);
  const int cut = tiling.run.cut;
  return is_constant_from(pass, tiling.run.steps == pass.size(cut) ? cut + 1 : cut, input)
             ? "expanded into a buffer once, and reused"
             : "expanded into a buffer whenever it changes";
}

std::string describe_output(const Tiling& tiling, int output) {
  if (tiling.routes[output].access != Access::dense) return "scattered from a buffer";
  return tiling.streaming ? "written with streaming stores" : "written through the cache";
}

/// A line for each operand, with the inputs first.
template <class Describe>
std::string list_operands(const Pass& pass, std::span<const std::string> names,
                          const Describe& describe_operand) {
  std::string text;
  for (int i = 0; i < pass.operand_count(); ++i) {
    const int operand = (i + pass.output_count()) % pass.operand_count();
    if (names[operand].empty()) continue;
    text += fmt::format("  {:<6} {}\n", names[operand], describe_operand(operand));
  }
  return text;
}

std::string describe_plain(const Pass& pass, std::span<const std::string> names, int threads) {
  return fmt::format("{}; {} of {}, without tiles\n", counted(threads, "thread"),
                     counted(pass.count() / pass.size(0), "row"),
                     counted(pass.size(0), "element")) +
         list_operands(pass, names, [&](int operand) -> std::string {
           if (operand < pass.output_count()) return "written through the cache";
           return pass.stride(0, operand) != 0 ? "read where it lies"
                                               : describe_held(pass, operand);
         });
}

std::string describe_tiled(const Job& job, std::span<const std::string> names) {
  const Pass& pass = job.pass;
  const Tiling tiling = make_tiling(job);
  Dims tile;
  for (int axis = pass.rank() - 1; axis >= 0; --axis) tile.push_back(tiling.extent[axis]);
  const std::string rows =
      tiling.run.by_rows ? fmt::format(" in rows of {}", tiling.run.inner) : "";
  return fmt::format("{}; {} of {}, each {} of {}{}\n", counted(tiling.threads, "thread"),
                     counted(tiling.tiles, "tile"), to_string(tile),
                     counted(tiling.runs_per_tile, "loop call"),
                     counted(tiling.run.count(), "element"), rows) +
         list_operands(pass, names, [&](int operand) {
           return operand < pass.output_count() ? describe_output(tiling, operand)
                                                : describe_input(pass, tiling, operand);
         });
}

std::string describe_small_steps(const Job& job) {
  std::string text;
  if (!may_have_small_steps(job)) return text;
  for (const SmallStep& small : find_small_steps(job)) {
    text += fmt::format("  a step that has only {} is computed first, at its own shape\n",
                        counted(small.count, "value"));
  }
  return text;
}

}  // namespace

std::string describe(const Job& job, std::span<const std::string> names) {
  const int threads = plain_threads(job);
  return fmt::format(
      "cpu: {} on {}{}", describe_loop_maker(),
      threads > 0 ? describe_plain(job.pass, names, threads) : describe_tiled(job, names),
      describe_small_steps(job));
}

}  // namespace tilecast::cpu
