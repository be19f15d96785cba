#include "api/callee.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "api/operand_spec.h"
#include "core/describe.h"
#include "formula/suggestions.h"

namespace tilecast {
namespace {

/// `fused-mul-add-add` would be a valid formula, but is surely meant as a name.
bool is_meant_as_name(std::string_view text) {
  std::string word(text);
  std::ranges::replace(word, '-', '_');
  return find_operator(word) != nullptr || std::ranges::all_of(text, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '_';
         });
}

std::vector<std::string_view> operator_names() {
  std::vector<std::string_view> names;
  for (const Operator& op : operators()) names.emplace_back(op.signature.name);
  return names;
}

const Operator& known_operator(std::string_view name) {
  if (const Operator* op = find_operator(name)) return *op;
  std::string word(name);
  std::ranges::replace(word, '-', '_');
  const std::string suggestion = formula::suggest(word, operator_names());
  throw ValueError(
      fmt::format("unknown operator {}{} operators are {}, or write a formula such as 'exp(x) - y'",
                  formula::quoted(name), suggestion.empty() ? "; the" : suggestion + " The",
                  fmt::join(operator_names(), " ")));
}

}  // namespace

Callee::Callee(std::string_view text, const std::optional<std::string>& alpha,
               const std::optional<std::string>& beta) {
  if (is_meant_as_name(text)) {
    op_ = &known_operator(text);
    factors_ = parse_factors(*op_, alpha, beta);
    return;
  }
  fused_ = std::make_shared<Fused>(formula::parse(text));
  if (alpha || beta) {
    throw ValueError(fmt::format("a formula takes no --{}; give a plain number as an operand",
                                 alpha ? "alpha" : "beta"));
  }
}

std::string Callee::name() const { return op_ != nullptr ? op_->signature.name : "the formula"; }

std::vector<std::string> Callee::input_names() const {
  if (op_ == nullptr) return fused_->graph().inputs;
  std::vector<std::string> names(op_->signature.input_count());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = op_->signature.inputs[i].name;
  return names;
}

void Callee::check_operand_count(std::size_t count) const {
  const std::vector<std::string> names = input_names();
  if (count == names.size()) return;
  throw ValueError(fmt::format("{} takes {} ({}), not {}", name(),
                               counted(std::ssize(names), "operand"), fmt::join(names, " "),
                               count));
}

Results Callee::infer(std::span<const Operand> inputs) const {
  if (op_ == nullptr) return fused_->infer(inputs);
  const Result result = tilecast::infer(op_->signature, {inputs, factors_});
  return {result.shape, {result.dtype}};
}

std::string Callee::explain(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                            Backend backend) const {
  if (op_ == nullptr) return fused_->explain(inputs, outputs, backend);
  return tilecast::explain(*op_, {inputs, factors_}, outputs[0], backend);
}

}  // namespace tilecast
