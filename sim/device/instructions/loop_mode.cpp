#include "sim/device/instructions/loop_mode.h"

#include "sim/device/instructions/lattice.h"
#include "tilecast_sim/a5/copies.h"

namespace tilecast_sim {
namespace {

bool is_valid_loop(Core& core, int number, const CopyAxis& loop, bool loads, Site site) {
  constexpr std::uint64_t kLimit = 1 << 21;
  constexpr std::uint64_t kLimitInGm = std::uint64_t{1} << 40;
  const std::uint64_t in_ub = loads ? loop.destination_stride : loop.source_stride;
  const std::uint64_t in_gm = loads ? loop.source_stride : loop.destination_stride;
  if (loop.size >= kLimit) {
    core.error(Check::bad_parameter, site, "loop{}Size is {}, but the most is {}", number,
               loop.size, kLimit - 1);
  } else if (loop.size > 1 && (in_ub >= kLimit || in_ub % kBlockBytes != 0)) {
    core.error(Check::bad_parameter, site,
               "loop{}{}Stride is {}, but in UB it must be a multiple of 32 below 2^21", number,
               loads ? "Dst" : "Src", in_ub)
        .fix("count the strides of loop mode in bytes, from start to start");
  } else if (loop.size > 1 && in_gm >= kLimitInGm) {
    core.error(Check::bad_parameter, site, "loop{}{}Stride is {}, but in GM it must be below 2^40",
               number, loads ? "Src" : "Dst", in_gm);
  } else {
    return true;
  }
  return false;
}

Lattice lattice_of(const Bursts& bursts, const CopyLoops& loops, std::uint64_t CopyAxis::*stride) {
  Lattice lattice(bursts.begin, bursts.length);
  lattice.repeat(bursts.count, bursts.stride);
  for (const CopyAxis& loop : loops.axes) lattice.repeat(loop.size, loop.*stride);
  return lattice;
}

std::vector<Bursts> turns_of(Bursts bursts, const CopyLoops& loops,
                             std::uint64_t CopyAxis::*stride) {
  const auto& [inner, outer] = loops.axes;
  const std::uint64_t begin = bursts.begin;
  std::vector<Bursts> turns;
  turns.reserve(inner.size * outer.size);
  for (std::uint64_t i = 0; i < outer.size; ++i) {
    for (std::uint64_t j = 0; j < inner.size; ++j) {
      bursts.begin = begin + i * outer.*stride + j * inner.*stride;
      turns.push_back(bursts);
    }
  }
  return turns;
}

}  // namespace

bool CopyTurns::repeat(Core& core, const CopyLoops& loops, const Access& destination,
                       const char* name, Site site) {
  if (loops.axes[0].size == 0 || loops.axes[1].size == 0) {
    core.warning(Check::bad_parameter, site, "{} copies nothing, since a loop has the size 0", name)
        .note_at(loops.site, "SetLoopModePara is")
        .fix("give a loop that is not used the size 1");
    return false;
  }
  const Lattice to = lattice_of(first_[0], loops, &CopyAxis::destination_stride);
  const Range memory =
      destination.space == Space::ub ? Range{0, destination.ub_bytes} : destination.allowed;
  if (!memory.holds(to.hull())) {
    const Range from = lattice_of(first_[1], loops, &CopyAxis::source_stride).hull();
    first_ = {Bursts{first_[0].begin, to.hull().size()}, Bursts{from.begin, from.size()}};
    strays_ = true;
    return true;
  }
  if (to.overlaps_itself()) {
    core.error(Check::overlap, site, "in loop mode, {} writes some bytes of dst more than once",
               name)
        .note_at(loops.site, "SetLoopModePara is")
        .fix("make the loops' strides in dst larger, or call ResetLoopModePara before this copy");
    return false;
  }
  all_ = {turns_of(first_[0], loops, &CopyAxis::destination_stride),
          turns_of(first_[1], loops, &CopyAxis::source_stride)};
  return true;
}

void set_copy_loops(const AscendC::LoopModeParams* given, AscendC::DataCopyMVType way, Site site) {
  Core& core = Core::enter(site);
  const bool loads = way == AscendC::DataCopyMVType::OUT_TO_UB;
  std::optional<CopyLoops>& loops = loads ? core.registers.load_loops : core.registers.store_loops;
  loops.reset();
  if (given == nullptr) return;
  const CopyAxis inner = {given->loop1Size, given->loop1SrcStride, given->loop1DstStride};
  const CopyAxis outer = {given->loop2Size, given->loop2SrcStride, given->loop2DstStride};
  if (is_valid_loop(core, 1, inner, loads, site) && is_valid_loop(core, 2, outer, loads, site))
    loops = CopyLoops{{inner, outer}, site};
}

}  // namespace tilecast_sim
