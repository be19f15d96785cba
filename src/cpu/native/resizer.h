// Moves the elements of a pass between lanes of different widths.
#pragma once

#include <vector>

#include "cpu/native/graph.h"

namespace tilecast::cpu::native {

/// The registers that hold one value for all elements of a pass. If they do not fill one register,
/// they are at its low end.
using Parts = std::vector<NodeId>;

/// `bytes` of a register from `offset` on, at the low end of the result.
NodeId slice(Graph& graph, NodeId whole, int offset, int bytes);

/// The low `bytes` of `first`, followed by those of `second`.
NodeId join(Graph& graph, NodeId first, NodeId second, int bytes);

class Resizer {
 public:
  /// With `even_odd`, each register of 16-bit lanes goes with two registers of 32-bit lanes, which
  /// hold its even and its odd elements. That takes no shuffles, but such registers cannot be
  /// loaded or stored.
  Resizer(Graph& graph, int elements, bool even_odd)
      : graph_(graph), elements_(elements), even_odd_(even_odd) {}

  int part_count(int lane_bytes) const;

  Parts extend(const Parts& parts, int from, int to, bool is_signed);
  Parts truncate(const Parts& parts, int from, int to, bool is_mask);
  Parts widen_high(const Parts& parts);
  Parts narrow_high(const Parts& parts);

  /// With an instruction that makes a whole register from the low end of one.
  Parts widen(Mnemonic mnemonic, const Parts& parts, int from, int to);

  /// With an instruction that makes half a register from a whole one.
  Parts halve(Mnemonic mnemonic, const Parts& parts);

 private:
  Parts split_even_odd(const Parts& parts, bool is_signed);
  NodeId merge_even_odd(NodeId low_halves, NodeId high_halves);
  Parts pack(Parts parts, int from, int to, bool is_signed);
  NodeId put_in_order(NodeId packed, int sources);

  Graph& graph_;
  int elements_;
  bool even_odd_;
};

}  // namespace tilecast::cpu::native
