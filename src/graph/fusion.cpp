#include "graph/fusion.h"

#include <algorithm>

#include "api/operators.h"

namespace tilecast::graph {

void fuse_mul_add_add(Program& program) {
  const Operator* add = find_operator("add");
  const Operator* mul = find_operator("mul");
  const std::vector<int> readers = count_readers(program);
  std::vector<Node>& nodes = program.nodes;

  const auto private_source = [&](const Node& node, int side, const Operator* op) -> const Node* {
    const int source = node.sources[side];
    return nodes[source].op == op && readers[source] == 1 ? &nodes[source] : nullptr;
  };

  // Addition commutes exactly, so each intermediate may be on either side.
  const auto fuse = [&](Node& outer, int outer_side, int inner_side) {
    const Node* inner = private_source(outer, outer_side, add);
    const Node* product = inner != nullptr ? private_source(*inner, inner_side, mul) : nullptr;
    if (product == nullptr) return;
    const std::vector<int> sources = {product->sources[0], product->sources[1],
                                      inner->sources[1 - inner_side],
                                      outer.sources[1 - outer_side]};
    // With mixed types an intermediate may be narrower than the result, and wrap or overflow.
    if (std::ranges::any_of(sources, [&](int i) { return nodes[i].dtype != outer.dtype; })) return;
    outer.label = "FusedMulAddAdd of " + product->label + ", " + inner->label + ", " + outer.label;
    outer.op = find_operator("fused_mul_add_add");
    outer.sources = sources;
  };

  for (Node& node : nodes) {
    for (int sides = 0; sides < 4 && node.op == add; ++sides) fuse(node, sides / 2, sides % 2);
  }
}

}  // namespace tilecast::graph
