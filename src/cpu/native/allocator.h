// Gives each value a register, or a place in memory when registers run out.
#pragma once

#include <array>
#include <vector>

#include "cpu/native/graph.h"
#include "cpu/native/schedule.h"

namespace tilecast::cpu::native {

/// A node with its operands placed. An operand that the result replaces is left out. A fused
/// instruction says which that is with 132, 213 or 231 as `immediate`.
struct Placed {
  Mnemonic mnemonic;
  Place result;
  std::array<Place, 3> operands = {};
  int immediate = 0;
  int bytes = 0;
  int lanes = 0;
};

using Sequence = std::vector<Placed>;

struct Routine {
  Sequence entry;
  Sequence row;
  std::vector<Sequence> passes;
  int frame_bytes = 0;
};

Routine allocate_registers(const Graph& graph, const Schedule& schedule);

}  // namespace tilecast::cpu::native
