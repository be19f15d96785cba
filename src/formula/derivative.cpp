#include "formula/derivative.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/limits.h"
#include "formula/graph_builder.h"
#include "formula/type_rules.h"

namespace tilecast::formula {
namespace {

/// What one operand gets of the gradient `g`, if the operands are a, b and c and the result is y.
/// A second output says where it gets anything at all.
using Share = std::string_view;

struct Rule {
  Primitive primitive;
  std::array<Share, 3> shares;
};

/// A primitive that has no rule passes on no gradient.
constexpr Rule kRules[] = {
    {Primitive::cast, {"g"}},
    {Primitive::add, {"g", "g"}},
    {Primitive::subtract, {"g", "-g"}},
    {Primitive::multiply, {"g * b", "g * a"}},
    {Primitive::divide, {"g / b", "-g * (y / b)"}},
    {Primitive::remainder, {"g", "-g * (a // b)"}},
    {Primitive::negate, {"-g"}},
    {Primitive::where, {"", "g, a", "g, ~a"}},
    {Primitive::minimum,
     {"where(a == b, g * 0.5, g), ~(a > b)", "where(a == b, g * 0.5, g), ~(a < b)"}},
    {Primitive::maximum,
     {"where(a == b, g * 0.5, g), ~(a < b)", "where(a == b, g * 0.5, g), ~(a > b)"}},
    {Primitive::clip, {"g, (a >= b) & (a <= c)", "g, (a < b) & (b < c)", "g, (a > c) | (c < b)"}},
    {Primitive::abs, {"g * sign(a)"}},
    {Primitive::sqrt, {"g / (2 * y)"}},
    {Primitive::exp, {"g * y"}},
    {Primitive::expm1, {"g * exp(a)"}},
    {Primitive::log, {"g / a"}},
    {Primitive::log1p, {"g / (1 + a)"}},
    {Primitive::log2, {"g / (a * 0.6931471805599453)"}},
    {Primitive::log10, {"g / (a * 2.302585092994046)"}},
    {Primitive::sin, {"g * cos(a)"}},
    {Primitive::cos, {"-g * sin(a)"}},
    {Primitive::tan, {"g * (1 + y * y)"}},
    {Primitive::asin, {"g * rsqrt((1 - a) * (1 + a))"}},
    {Primitive::acos, {"-g * rsqrt((1 - a) * (1 + a))"}},
    {Primitive::atan, {"g / (1 + a * a)"}},
    {Primitive::atan2,
     {"r = a * a + b * b; g * (b / r), r != 0", "r = a * a + b * b; -g * (a / r), r != 0"}},
    {Primitive::tanh, {"g * (1 - y * y)"}},
    {Primitive::sigmoid, {"g * (1 - y) * y"}},
    {Primitive::erf, {"g * (1.1283791670955126 * exp(-(a * a)))"}},
    {Primitive::rsqrt, {"-0.5 * g * (y * y * y)"}},
    {Primitive::pow,
     {"g * (b * a ** (b - 1)), b != 0", "g * (y * log(a)), ~((a == 0) & (b >= 0))"}},
};

/// The commonest power needs no power in its gradient.
constexpr Rule kSquare = {Primitive::pow, {"g * (2 * a)"}};

double real_of(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number.value());
}

const Rule* rule_for(const Graph& graph, const Node& node) {
  if (node.primitive == Primitive::pow) {
    const Node& exponent = graph.nodes[node.operands[1]];
    if (exponent.primitive == Primitive::constant && real_of(exponent.number) == 2) {
      return &kSquare;
    }
  }
  for (const Rule& rule : kRules) {
    if (rule.primitive == node.primitive) return &rule;
  }
  return nullptr;
}

/// `value` where `condition` holds, and 0 elsewhere. The condition is applied as late as it can be:
/// a 0 that went through the steps of a side not chosen could meet an infinity and become NaN.
struct Gradient {
  int value = kNoStep;      ///< kNoStep for 0 everywhere.
  int condition = kNoStep;  ///< kNoStep for everywhere.
};

/// Walks a formula backwards. Its nodes keep their numbers in the new one.
class Backward {
 public:
  Backward(const Graph& graph, std::span<const InputType> types)
      : graph_(graph), types_(node_types(graph, types)), gradients_(graph.nodes.size()) {
    for (const Node& node : graph.nodes) builder_.add(node);
  }

  Graph run(std::span<const WantedGradient> wanted, std::span<const int> outputs) {
    std::vector<std::string> inputs = graph_.inputs;
    for (const int output : outputs) {
      const int node = graph_.outputs.at(output);
      if (has_gradient(node)) accumulate(node, {builder_.input(static_cast<int>(inputs.size()))});
      inputs.push_back(gradient_name(inputs));
    }
    std::vector<Gradient> of_input(graph_.inputs.size());
    for (int i = static_cast<int>(graph_.nodes.size()) - 1; i >= 0; --i) {
      const Node& node = graph_.nodes[i];
      if (node.primitive == Primitive::input) of_input[node.input] = gradients_[i];
      if (gradients_[i].value != kNoStep) pass_on(i);
    }
    std::vector<int> results;
    for (const auto [input, dtype] : wanted) {
      results.push_back(builder_.cast(settled(of_input.at(input)), dtype));
    }
    return builder_.finish(std::move(inputs), std::move(results));
  }

 private:
  static std::string gradient_name(const std::vector<std::string>& taken) {
    for (int count = 1;; ++count) {
      std::string name = fmt::format("grad{}", count);
      if (std::find(taken.begin(), taken.end(), name) == taken.end()) return name;
    }
  }

  bool has_gradient(int node) const {
    return !types_[node].is_number && kind_of(types_[node].result) == Kind::floating;
  }

  DType held_type(int node) const { return computing_type(types_[node].result); }

  void pass_on(int index) {
    const Node& node = graph_.nodes[index];
    const Rule* rule = rule_for(graph_, node);
    if (rule == nullptr) return;
    const Gradient gradient = gradients_[index];
    std::array<int, 5> arguments = {kNoStep, kNoStep, kNoStep, index, gradient.value};
    for (int i = 0; i < 3 && node.operands[i] != kNoStep; ++i) {
      const bool is_condition = node.primitive == Primitive::where && i == 0;
      arguments[i] = converted(node.operands[i], is_condition ? DType::boolean : held_type(index));
    }
    for (int i = 0; i < 3; ++i) {
      const int operand = node.operands[i];
      if (rule->shares[i].empty() || !has_gradient(operand)) continue;
      Gradient share = instantiate(rule->shares[i], arguments);
      share.condition = both(gradient.condition, share.condition);
      if (held_type(operand) != held_type(index)) {
        share.value = builder_.cast(share.value, held_type(operand));
      }
      accumulate(operand, share);
    }
  }

  /// An operand as its step saw it, so that a rule's own arithmetic on it is done in that type.
  int converted(int node, DType dtype) {
    if (graph_.nodes[node].primitive == Primitive::constant && dtype != DType::boolean) {
      return builder_.constant(real_of(graph_.nodes[node].number));
    }
    const bool is_plain_float = types_[node].is_number && types_[node].result == DType::f64;
    return is_plain_float || held_type(node) == dtype ? node : builder_.cast(node, dtype);
  }

  Gradient instantiate(Share share, const std::array<int, 5>& arguments) {
    const auto [place, is_new] = parsed_.try_emplace(share);
    if (is_new) place->second = parse(fmt::format("a, b, c, y, g: {}", share));
    const Graph& pattern = place->second;
    std::vector<int> nodes;
    for (Node node : pattern.nodes) {
      for (int& operand : node.operands) {
        if (operand != kNoStep) operand = nodes[operand];
      }
      nodes.push_back(node.primitive == Primitive::input ? arguments[node.input]
                                                         : builder_.add(node));
    }
    return {nodes[pattern.outputs[0]],
            pattern.outputs.size() > 1 ? nodes[pattern.outputs[1]] : kNoStep};
  }

  void accumulate(int node, const Gradient& share) {
    Gradient& sum = gradients_[node];
    if (sum.value == kNoStep) {
      sum = share;
    } else if (sum.condition == share.condition) {
      sum.value = builder_.operation(Primitive::add, sum.value, share.value);
    } else {
      const int earlier = settled(sum);
      sum = {builder_.operation(Primitive::add, earlier, settled(share)),
             either(sum.condition, share.condition)};
    }
  }

  int both(int a, int b) {
    if (a == kNoStep || a == b) return b;
    return b == kNoStep ? a : builder_.operation(Primitive::bit_and, a, b);
  }

  int either(int a, int b) {
    return a == kNoStep || b == kNoStep ? kNoStep : builder_.operation(Primitive::bit_or, a, b);
  }

  int settled(const Gradient& gradient) {
    const int zero = builder_.constant(0.0);
    if (gradient.value == kNoStep) return zero;
    if (gradient.condition == kNoStep) return gradient.value;
    return builder_.operation(Primitive::where, gradient.condition, gradient.value, zero);
  }

  const Graph& graph_;
  std::vector<NodeType> types_;
  std::vector<Gradient> gradients_;
  GraphBuilder builder_;
  std::map<Share, Graph> parsed_;
};

void check_limit(std::ptrdiff_t count, int limit, std::string_view what) {
  if (count <= limit) return;
  throw ValueError(fmt::format("the gradient would have {} {}, but a formula can have at most {}",
                               count, what, limit));
}

}  // namespace

Graph derivative(const Graph& graph, std::span<const InputType> types,
                 std::span<const WantedGradient> wanted, std::span<const int> outputs) {
  if (wanted.empty()) throw ValueError("a gradient must be wanted for at least one input");
  check_limit(std::ssize(wanted), kMostOutputs, "outputs");
  check_limit(std::ssize(graph.inputs) + std::ssize(outputs), kMostInputs, "inputs");
  Graph result = Backward(graph, types).run(wanted, outputs);
  const auto is_step = [](const Node& node) { return node.operands[0] != kNoStep; };
  check_limit(std::count_if(result.nodes.begin(), result.nodes.end(), is_step), kMostSteps,
              "steps");
  return result;
}

}  // namespace tilecast::formula
