#include <fmt/core.h>

#include <limits>
#include <map>
#include <optional>
#include <utility>

#include "core/limits.h"
#include "formula/graph.h"
#include "formula/graph_builder.h"
#include "formula/lexer.h"
#include "formula/literal.h"
#include "formula/primitive_table.h"
#include "formula/suggestions.h"

namespace tilecast::formula {
namespace {

std::optional<Number> constant_named(std::string_view name) {
  if (name == "True" || name == "False") return name == "True";
  if (name == "inf") return std::numeric_limits<double>::infinity();
  if (name == "nan") return std::numeric_limits<double>::quiet_NaN();
  return std::nullopt;
}

const PrimitiveInfo* operator_of(const Token& token, int arity) {
  return token.kind == TokenKind::sign ? operator_spelt(token.text, arity) : nullptr;
}

/// An operator whose last operand is still being read.
struct Pending {
  const PrimitiveInfo* info;
  int left;  ///< kNoStep for a prefix.
  std::string_view place;
};

/// Recurses only for brackets, whose depth the lexer bounds.
class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text), token_(lexer_.next()) {}

  Graph run() {
    skip_separators();
    if (token_.kind == TokenKind::end) fail(token_, "the formula is empty");
    if (starts_names_then(":")) read_input_list();
    while (token_.kind == TokenKind::name && peek().is("=")) read_assignment();
    std::vector<int> outputs = read_outputs();
    return builder_.finish({inputs_.begin(), inputs_.end()}, std::move(outputs));
  }

 private:
  // Tokens.

  Token take() { return std::exchange(token_, lexer_.next()); }
  Token peek() const { return Lexer(lexer_).next(); }

  bool accept(std::string_view sign) {
    if (!token_.is(sign)) return false;
    take();
    return true;
  }

  bool at_statement_end() const {
    return token_.kind == TokenKind::separator || token_.kind == TokenKind::end;
  }

  void skip_separators() {
    while (token_.kind == TokenKind::separator) take();
  }

  bool starts_names_then(std::string_view sign) const {
    Lexer ahead = lexer_;
    Token token = token_;
    if (token.kind != TokenKind::name) return false;
    while (token.kind == TokenKind::name) {
      token = ahead.next();
      if (!token.is(",")) break;
      token = ahead.next();
    }
    return token.is(sign);
  }

  /// Whether a bracket opens here that has a comma of its own.
  bool starts_tuple() const {
    if (!token_.is("(")) return false;
    Lexer ahead = lexer_;
    for (int depth = 1; depth > 0;) {
      const Token token = ahead.next();
      if (token.kind == TokenKind::end) break;
      if (depth == 1 && token.is(",")) return true;
      depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    }
    return false;
  }

  // Refusals.

  [[noreturn]] void fail(const Token& token, std::string_view message) const {
    lexer_.fail(token.text, message);
  }

  [[noreturn]] void fail_past(std::string_view place, int limit, std::string_view what) const {
    lexer_.fail(place, fmt::format("a formula can have at most {} {}", limit, what));
  }

  [[noreturn]] void fail_expecting(std::string_view wanted) const {
    check_allowed(token_);
    std::string found = quoted(token_.text);
    if (token_.kind == TokenKind::end) found = "the end of the text";
    if (token_.kind == TokenKind::separator && token_.text != ";") found = "the end of the line";
    if (token_.is("=")) found += "; a statement assigns one name, and a comparison is written ==";
    fail(token_, fmt::format("expected {}, but found {}", wanted, found));
  }

  void check_allowed(const Token& token) const {
    if (const auto refusal = refusal_of(token.text)) fail(token, *refusal);
  }

  void check_variable(const Token& name) const {
    check_allowed(name);
    if (!constant_named(name.text)) return;
    fail(name, quoted(name.text) + " is a constant; choose another name");
  }

  void close_bracket(const Token& open) {
    if (token_.kind == TokenKind::end) fail(open, "this '(' is never closed");
    if (!accept(")")) fail_expecting("an operator or ')'");
  }

  // Statements.

  void read_input_list() {
    while (token_.kind == TokenKind::name) {
      const Token name = take();
      if (values_.contains(name.text)) fail(name, quoted(name.text) + " is listed twice");
      add_input(name);
      accept(",");
    }
    take();
    inputs_are_listed_ = true;
    skip_separators();
  }

  int add_input(const Token& name) {
    check_variable(name);
    if (inputs_.size() == kMostInputs) fail_past(name.text, kMostInputs, "inputs");
    inputs_.push_back(name.text);
    return values_[name.text] = builder_.input(static_cast<int>(inputs_.size()) - 1);
  }

  void read_assignment() {
    const Token name = take();
    check_variable(name);
    take();
    const int value = read_expression();
    values_[name.text] = value;
    if (!at_statement_end()) fail_expecting("an operator or the end of the statement");
    skip_separators();
    if (token_.kind != TokenKind::end) return;
    fail(name, fmt::format("the last statement must list the outputs; add '; {}'", name.text));
  }

  std::vector<int> read_outputs() {
    const Token first = token_;
    if (starts_names_then("=")) fail(first, "a statement assigns one name, as in 'a = x; b = y'");
    const bool bracketed = starts_tuple() && accept("(");
    std::vector<int> outputs;
    do {
      if (outputs.size() == kMostOutputs) fail_past(token_.text, kMostOutputs, "outputs");
      outputs.push_back(read_expression());
    } while (accept(",") && !at_statement_end() && !token_.is(")"));
    if (bracketed) close_bracket(first);
    if (!at_statement_end()) {
      fail_expecting(bracketed ? "the end of the outputs"
                               : "an operator or the end of the statement");
    }
    skip_separators();
    if (token_.kind == TokenKind::end) return outputs;
    fail(first,
         "only the last statement lists outputs; write 'name = ...' here, or put brackets around "
         "an expression that goes on in the next line");
  }

  // Expressions.

  int read_expression() {
    std::vector<Pending> pending;
    while (true) {
      int value = read_operand(pending);
      const PrimitiveInfo* next = operator_of(token_, 2);
      while (!pending.empty() && (next == nullptr || comes_first(*pending.back().info, *next))) {
        value = complete(pending.back(), value);
        pending.pop_back();
      }
      if (next == nullptr) return value;
      postpone(pending, *next, value);
      if (token_.is("=") && next->rule != TypeRule::comparison) {
        lexer_.fail(
            pending.back().place,
            fmt::format("'{0}=' is not part of formulas; write a = a {0} b", next->spelling));
      }
    }
  }

  bool comes_first(const PrimitiveInfo& left, const PrimitiveInfo& right) const {
    if (left.binding != right.binding) return left.binding > right.binding;
    if (left.binding == Binding::comparison) {
      fail(token_, fmt::format("comparisons cannot be chained; write (a {} b) & (b {} c)",
                               left.spelling, right.spelling));
    }
    return left.binding != Binding::power;
  }

  void postpone(std::vector<Pending>& pending, const PrimitiveInfo& info, int left) {
    if (pending.size() > kMostSteps) fail_past(token_.text, kMostSteps, "steps");
    pending.push_back({&info, left, take().text});
  }

  int complete(const Pending& pending, int last) {
    const Primitive primitive = pending.info->primitive;
    return counted(pending.left == kNoStep ? builder_.operation(primitive, last)
                                           : builder_.operation(primitive, pending.left, last),
                   pending.place);
  }

  int counted(int node, std::string_view place) const {
    if (builder_.step_count() > kMostSteps) fail_past(place, kMostSteps, "steps");
    return node;
  }

  /// Leaves the operand's prefixes in `pending`.
  int read_operand(std::vector<Pending>& pending) {
    while (true) {
      if (accept("+")) continue;
      const PrimitiveInfo* prefix = operator_of(token_, 1);
      if (prefix == nullptr) break;
      postpone(pending, *prefix, kNoStep);
    }
    if (token_.kind == TokenKind::number) return read_number(pending);
    if (token_.kind == TokenKind::name) {
      const Token name = take();
      return token_.is("(") ? read_call(name) : value_named(name);
    }
    if (!token_.is("(")) fail_expecting("a name, a number or '('");
    const Token open = take();
    const int value = read_expression();
    close_bracket(open);
    return value;
  }

  int read_number(std::vector<Pending>& pending) {
    const Token digits = take();
    const bool negative =
        !pending.empty() && pending.back().info->primitive == Primitive::negate && !token_.is("**");
    if (negative) pending.pop_back();
    try {
      return builder_.constant(read_literal(digits.text, negative));
    } catch (const ValueError& error) {
      fail(digits, error.what());
    }
  }

  int value_named(const Token& name) {
    if (const auto known = values_.find(name.text); known != values_.end()) return known->second;
    if (const auto constant = constant_named(name.text)) return builder_.constant(*constant);
    if (!inputs_are_listed_) return add_input(name);
    check_allowed(name);
    if (token_.is(".")) check_allowed(token_);
    fail(name, fmt::format("{} is not in the list of inputs, and has not been assigned{}",
                           quoted(name.text), suggest(name.text, inputs_)));
  }

  int read_call(const Token& name) {
    const std::optional<DType> target = dtype_named(name.text);
    const PrimitiveInfo* info = target ? &info_of(Primitive::cast) : function_named(name.text);
    if (info == nullptr) {
      check_allowed(name);
      fail(name, describe_unknown_function(name.text));
    }
    const Token open = take();
    std::array<int, 3> operands = {kNoStep, kNoStep, kNoStep};
    int count = 0;
    while (!token_.is(")") && token_.kind != TokenKind::end) {
      const int operand = read_expression();
      if (token_.is("=")) fail(token_, "arguments have no names, and a comparison is written ==");
      if (count < info->arity) operands[count] = operand;
      ++count;
      if (!accept(",")) break;
    }
    close_bracket(open);
    if (count != info->arity) {
      fail(name, fmt::format("{} takes {} argument{}, but got {}", name.text, info->arity,
                             info->arity == 1 ? "" : "s", count));
    }
    const auto [a, b, c] = operands;
    return counted(
        target ? builder_.cast(a, *target) : builder_.operation(info->primitive, a, b, c),
        name.text);
  }

  Lexer lexer_;
  Token token_;
  GraphBuilder builder_;
  std::vector<std::string_view> inputs_;
  bool inputs_are_listed_ = false;
  std::map<std::string_view, int> values_;  ///< The node that each name stands for by now.
};

}  // namespace

Graph parse(std::string_view text) { return Parser(text).run(); }

}  // namespace tilecast::formula
