// Cuts a row into passes. A pass is straight code for a fixed number of elements.
//
// No pass touches another's elements, and each reads an element before it writes it. So any count
// is exact and right in place, with no masked moves.
#pragma once

#include <cstdint>
#include <vector>

#include "cpu/loop/code.h"
#include "cpu/loop/loop.h"

namespace tilecast::cpu::native {

struct Pass {
  /// When it runs, by the number of elements that the row has left.
  enum class Kind : std::uint8_t {
    repeated,  ///< While there are at least `elements`.
    once,      ///< If there are at least `elements`.
    exact,     ///< If there are just `elements`.
    /// If there are at least half of `elements`, and fewer than all. Its second half ends where the
    /// row does, so the halves overlap.
    overlapped,
  };

  Kind kind;
  int elements;  ///< A power of two.
};

struct RowPlan {
  std::vector<Pass> passes;  ///< In the order in which they are tried. The first is `repeated`.
  int vector_elements;       ///< How many of the widest lane fill a register.
  bool streaming;
  bool suits_even_odd;       ///< See Resizer.
  std::vector<bool> varies;  ///< Whether each instruction's value changes along a row.
};

RowPlan plan_row(const Code& code, const LoopKind& kind, int vector_bytes);

}  // namespace tilecast::cpu::native
