#include "sim/device/instructions/registers/ordering.h"

#include "sim/arch/chip.h"

namespace tilecast_sim::reg {
namespace {

constexpr std::uint32_t kNever = ~0U;

/// Calls `visit(block, its bytes)` for each block of UB that has some of `bytes`.
template <class Visit>
void for_each_block(std::uint32_t address, const Bits& bytes, const Visit& visit) {
  const auto parts = std::bit_cast<std::array<std::uint32_t, 8>>(bytes);
  std::uint32_t block = address / kBlockBytes;
  std::uint64_t window = 0;
  for (const std::uint32_t part : parts) {
    window = window >> 32 | std::uint64_t{part} << (address % kBlockBytes);
    if (static_cast<std::uint32_t>(window) != 0) visit(block, static_cast<std::uint32_t>(window));
    ++block;
  }
  if (window >> 32 != 0) visit(block, static_cast<std::uint32_t>(window >> 32));
}

void add_bytes(Ordering::Conflict& conflict, std::uint32_t address, std::uint32_t block,
               std::uint32_t bytes, const Ordering::Actor& earlier) {
  if (!any(conflict.bytes)) conflict.earlier = earlier;
  for (; bytes != 0; bytes &= bytes - 1)
    set(conflict.bytes, block * kBlockBytes + std::countr_zero(bytes) - address);
}

}  // namespace

void Ordering::begin(std::uint32_t ub_bytes) {
  const std::size_t blocks = ub_bytes / kBlockBytes;
  if (stores_.size() < blocks || now_ > kNever / 2) {
    stores_.assign(blocks, {});
    loads_.assign(blocks, {});
    now_ = 0;
  }
  stored_ = loaded_ = {};
  barrier(~0U, ~0U, 0);
  for (const Kind from : {kScalarStore, kScalarLoad})
    ordered_[from][kScalarStore] = ordered_[from][kScalarLoad] = kNever;
}

void Ordering::barrier(unsigned from, unsigned to, std::uint64_t loads) {
  ++now_;
  for (unsigned earlier = 0; earlier < kKinds; ++earlier) {
    for (unsigned later = 0; later < kKinds; ++later) {
      if ((from >> earlier & to >> later & 1) != 0) ordered_[earlier][later] = now_;
    }
  }
  if ((to >> kVectorLoad & 1) != 0) {
    load_barrier_ = now_;
    loads_before_barrier_ = loads;
  }
}

Ordering::Conflict Ordering::before_load(std::uint32_t address, const Bits& bytes,
                                         Kind kind) const {
  Conflict conflict;
  for_each_block(address, bytes, [&](std::uint32_t block, std::uint32_t own) {
    const Mark& store = stores_[block];
    if ((store.bytes & own) == 0 || !is_pending(store, kind)) return;
    if (!any(conflict.bytes))
      conflict.has_reversed_barrier = store.time < ordered_[kind][store.actor.kind];
    add_bytes(conflict, address, block, store.bytes & own, store.actor);
  });
  return conflict;
}

Ordering::Conflict Ordering::before_store(std::uint32_t address, const Bits& bytes,
                                          const Actor& actor, std::uint64_t needs,
                                          std::uint64_t loads) const {
  // A store waits for the loads that it needs, and so for the barrier that those waited for.
  const std::uint64_t since = loads - loads_before_barrier_;
  const std::uint64_t recent =
      since >= 64 ? ~0ULL
                  : std::rotl((1ULL << since) - 1, static_cast<int>(loads_before_barrier_ % 64));
  const std::uint32_t over = (needs & recent) != 0 ? load_barrier_ : 0;

  Conflict conflict;
  for_each_block(address, bytes, [&](std::uint32_t block, std::uint32_t own) {
    const auto meets = [&](const Mark& mark) {
      return (mark.bytes & own) != 0 && mark.time >= over && is_pending(mark, actor.kind);
    };
    const Mark& store = stores_[block];
    if (meets(store)) add_bytes(conflict, address, block, store.bytes & own, store.actor);
    const Mark& load = loads_[block];
    if (!meets(load)) return;
    // A scalar's way into a register is not followed, so the value may well depend on it.
    const bool may_follow = load.actor.kind == kScalarLoad || load.actor.owner == actor.owner ||
                            (needs >> load.actor.load & 1) != 0;
    if (!may_follow) add_bytes(conflict, address, block, load.bytes & own, load.actor);
  });
  return conflict;
}

void Ordering::note_load(std::uint32_t address, const Actor& actor) {
  loads_[address / kBlockBytes] = {now_, 1U << (address % kBlockBytes), actor};
  loaded_ = loaded_ | Range{address, address + 1};
}

void Ordering::note_store(std::uint32_t address, const Bits& bytes, Range hull,
                          const Actor& actor) {
  for_each_block(address, bytes, [&](std::uint32_t block, std::uint32_t own) {
    Mark& mark = stores_[block];
    const bool adds = mark.time == now_ && mark.actor.kind == actor.kind;
    mark = {now_, own | (adds ? mark.bytes : 0), actor};
  });
  stored_ = stored_ | hull;
}

}  // namespace tilecast_sim::reg
