#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/float_mode.h"
#include "core/limits.h"
#include "formula/graph.h"
#include "formula/primitive_table.h"

namespace tilecast::formula {
namespace {

/// A deeper expression gets a statement of its own, which bounds brackets and recursion.
constexpr int kMostDepth = 32;
static_assert(kMostDepth < kMostBrackets);

// The longest step is "t12345 = where(a, b, c); ", with names of the greatest length.
static_assert(kMostSteps * (3 * kMostNameLength + 24) + kMostOperands * (kMostNameLength + 2) <=
              kMostTextBytes);

std::string literal(const Number& number) {
  if (const auto* truth = std::get_if<bool>(&number.value())) return *truth ? "True" : "False";
  if (const auto* integer = std::get_if<std::int64_t>(&number.value())) {
    return std::to_string(*integer);
  }
  const IeeeMode mode;
  const double real = std::get<double>(number.value());
  if (std::isnan(real)) return "nan";
  const std::string text = fmt::format("{}", real);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

Binding tighter_than(Binding binding) {
  return static_cast<Binding>(static_cast<int>(binding) + 1);
}

/// Appends expressions to a text, with no more brackets than they need.
class Writer {
 public:
  /// A node with an entry in `names` is written as that name.
  Writer(const Graph& graph, std::span<const std::string> names, std::string& text)
      : graph_(graph), names_(names), text_(text) {}

  /// Operations more than `depth` levels down are left out.
  void write(int index, int depth, Binding loosest = Binding::comparison) {
    const Node& node = graph_.nodes[index];
    if (node.primitive == Primitive::input) {
      text_ += graph_.inputs[node.input];
    } else if (node.primitive == Primitive::constant) {
      const std::string digits = literal(node.number);
      text_ += digits[0] == '-' && loosest > Binding::prefix ? "(" + digits + ")" : digits;
    } else if (!names_.empty() && !names_[index].empty()) {
      text_ += names_[index];
    } else if (depth == 0) {
      text_ += "(...)";
    } else {
      const bool bracketed = info_of(node.primitive).binding < loosest;
      if (bracketed) text_ += '(';
      write_operation(node, depth - 1);
      if (bracketed) text_ += ')';
    }
  }

 private:
  void write_operation(const Node& node, int depth) {
    const PrimitiveInfo& info = info_of(node.primitive);
    if (info.binding == Binding::atom) {
      text_ += node.primitive == Primitive::cast ? name_of(node.target) : info.spelling;
      for (int i = 0; i < info.arity; ++i) {
        text_ += i == 0 ? "(" : ", ";
        write(node.operands[i], depth);
      }
      text_ += ')';
    } else if (info.binding == Binding::prefix) {
      text_ += info.spelling;
      write(node.operands[0], depth, Binding::prefix);
    } else {
      const bool is_power = info.binding == Binding::power;
      const bool groups_left = !is_power && info.binding != Binding::comparison;
      write(node.operands[0], depth, groups_left ? info.binding : tighter_than(info.binding));
      text_ += fmt::format(" {} ", info.spelling);
      write(node.operands[1], depth, is_power ? Binding::prefix : tighter_than(info.binding));
    }
  }

  const Graph& graph_;
  std::span<const std::string> names_;
  std::string& text_;
};

std::vector<int> count_uses(const Graph& graph) {
  std::vector<int> uses(graph.nodes.size());
  for (const int output : graph.outputs) ++uses[output];
  for (const Node& node : graph.nodes) {
    for (const int operand : node.operands) {
      if (operand != kNoStep) ++uses[operand];
    }
  }
  return uses;
}

std::string next_name(const Graph& graph, int& count) {
  while (true) {
    std::string name = fmt::format("t{}", ++count);
    if (std::find(graph.inputs.begin(), graph.inputs.end(), name) == graph.inputs.end())
      return name;
  }
}

}  // namespace

std::string to_text(const Graph& graph) {
  std::string text;
  for (std::size_t i = 0; i < graph.inputs.size(); ++i) {
    text += graph.inputs[i] + (i + 1 < graph.inputs.size() ? ", " : ": ");
  }

  const std::vector<int> uses = count_uses(graph);
  std::vector<std::string> names(graph.nodes.size());
  std::vector<int> depths(graph.nodes.size());
  Writer writer(graph, names, text);
  int name_count = 0;
  for (int i = 0; i < std::ssize(graph.nodes); ++i) {
    for (const int operand : graph.nodes[i].operands) {
      if (operand != kNoStep) depths[i] = std::max(depths[i], depths[operand] + 1);
    }
    if (depths[i] == 0 || (uses[i] <= 1 && depths[i] < kMostDepth)) continue;
    const std::string name = next_name(graph, name_count);
    text += name + " = ";
    writer.write(i, kMostDepth);
    text += "; ";
    names[i] = name;
    depths[i] = 0;
  }

  for (std::size_t i = 0; i < graph.outputs.size(); ++i) {
    if (i > 0) text += ", ";
    writer.write(graph.outputs[i], kMostDepth);
  }
  return text;
}

std::string excerpt(const Graph& graph, int node) {
  std::string text;
  Writer(graph, {}, text).write(node, 2);
  return text;
}

}  // namespace tilecast::formula
