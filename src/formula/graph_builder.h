// Makes a Graph in which equal nodes are one.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "formula/graph.h"

namespace tilecast::formula {

/// Each function gives the number of the node.
class GraphBuilder {
 public:
  int input(int index) { return add({.primitive = Primitive::input, .input = index}); }
  int constant(const Number& number);
  int cast(int operand, DType target);
  /// The negative of a literal is a literal, which is how the text spells one.
  int operation(Primitive primitive, int a, int b = kNoStep, int c = kNoStep);
  /// Takes the node as it is.
  int add(const Node& node);

  const Node& operator[](int node) const { return nodes_[node]; }

  /// How many nodes are not leaves.
  int step_count() const { return step_count_; }

  /// Leaves out what the outputs do not need.
  Graph finish(std::vector<std::string> inputs, std::vector<int> outputs) const;

 private:
  using Key = std::tuple<Primitive, std::array<int, 3>, int, DType, Kind, std::uint64_t>;

  std::vector<Node> nodes_;
  std::map<Key, int> known_;
  int step_count_ = 0;
};

}  // namespace tilecast::formula
