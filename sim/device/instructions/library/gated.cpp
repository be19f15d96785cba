#include "tilecast_sim/gated.h"

#include <cmath>

#include "sim/device/instructions/library/library_call.h"

namespace tilecast_sim {
namespace {

double activate(Gate gate, double x, double beta) {
  if (gate == Gate::relu) return x < 0 ? 0 : x;
  if (gate == Gate::swish) return x / (1 + std::exp(-beta * x));
  constexpr double kRootOfTwoOverPi = 0.7978845608028654;
  return x / (1 + std::exp(-2 * kRootOfTwoOverPi * (x + 0.044715 * x * x * x)));
}

}  // namespace

void apply_gate(Gate gate, Type type, const Local& dst, const Local& src0, const Local& src1,
                float beta, const Local* scratch, uint32_t count, Site site) {
  Core& core = Core::enter(site);
  if (count == 0) return;
  const Reals y = {core, type, dst.address};
  const std::uint64_t bytes = count * y.width();
  const auto which = static_cast<std::size_t>(gate);
  LibraryCall call(core, std::array{"GeGLU", "ReGlu", "SwiGLU"}[which], site);
  const Access& to = call.add("dst", Mode::write, dst, bytes);
  const std::array sources = {&call.add("src0", Mode::read, src0, bytes),
                              &call.add("src1", Mode::read, src1, bytes)};
  for (const Access* from : sources) call.keep_apart_or_same(to, *from, false);
  const std::uint64_t tensors = gate_scratch_tensors(gate, y.width());
  if (!call.borrow(scratch, tensors * kBlockBytes, tensors * round_up(bytes, kBlockBytes))) return;
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for (const Access* from : sources)
      add_move(flows, to, dst.address, *from, from->hull.begin, bytes, y.width());
  };
  if (!call.issue(Family::transcendental, std::array{9, 2, 5}[which], list_flows)) return;
  const Reals a = {core, type, src0.address};
  const Reals b = {core, type, src1.address};
  for (std::uint64_t i = 0; i < count; ++i) y.set(i, a.get(i) * activate(gate, b.get(i), beta));
}

}  // namespace tilecast_sim
