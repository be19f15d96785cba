// What every call of the register API does besides its own work.
#pragma once

#include <initializer_list>

#include "sim/arch/register_work.h"
#include "sim/device/instructions/registers/bits.h"
#include "sim/device/machine/core.h"

namespace tilecast_sim::reg {

/// What a call costs. RegisterStep explains the fields.
struct Op {
  Work work;
  std::uint32_t element_bytes;
  std::uint32_t registers = 1;
  std::uint32_t passes = 1;
  std::uint32_t block_stride = 0;
};

/// Every call starts with this. Outside a vector function it reports the call and ends the block,
/// so make nothing that has a destructor before it.
Core& enter(const char* name, Site site);

/// Notes an operation for the checks and the timing model, and gives the trail of its result, with
/// nothing undefined yet. `sources` are the registers and masks that it reads, and may hold nulls.
Trail derive(Core& core, const Op& op, std::initializer_list<const Trail*> sources);

/// Squeeze tells the next StoreUnAlign without a count how much to append.
void note_squeezed(Core& core, std::uint32_t bytes);

}  // namespace tilecast_sim::reg
