#include <gtest/gtest.h>

#include "formula/graph_builder.h"
#include "formula/primitive_table.h"
#include "formula/properties.h"

namespace tilecast::formula {
namespace {

/// Made without the parser, so that the printer's brackets are put to the test.
Graph random_graph(test::Random& random) {
  GraphBuilder builder;
  std::vector<int> nodes = {builder.input(0), builder.input(1), builder.input(2)};
  const auto operand = [&] {
    if (random.chance(50)) return nodes.back();
    if (random.chance(70)) return random.pick(nodes);
    return builder.constant(random.pick<Number>({true, 0, 2, -3, 300, INT64_MIN, -0.0, 0.5, 1e30}));
  };
  for (auto count = random.between(1, 10); count > 0; --count) {
    const PrimitiveInfo& info = primitives()[random.bits() % primitives().size()];
    std::array operands = {operand(), kNoStep, kNoStep};
    for (int i = 1; i < info.arity; ++i) operands[i] = operand();
    if (info.rule == TypeRule::choice) operands[0] = builder.cast(operands[0], DType::boolean);
    const auto [a, b, c] = operands;
    nodes.push_back(info.rule == TypeRule::leaf || info.rule == TypeRule::cast
                        ? builder.cast(a, kDTypes[random.bits() % kDTypes.size()].dtype)
                        : builder.operation(info.primitive, a, b, c));
  }
  return builder.finish({"x", "t1", "sign"}, {nodes.back(), random.pick(nodes)});
}

TEST(RandomFormulas, KeepEveryProperty) {
  for (int seed = 0; seed < 3000; ++seed) {
    test::Random random(seed);
    const Graph graph = random_graph(random);
    ASSERT_EQ(broken_property(graph, random), "") << "seed " << seed << ": " << to_text(graph);
  }
}

}  // namespace
}  // namespace tilecast::formula
