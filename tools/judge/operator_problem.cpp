// Our own operators as problems. The reference is the scalar evaluator, in 64 bits.
#include <algorithm>
#include <array>
#include <cmath>

#include "api/export/kernel_file.h"
#include "api/named_program.h"
#include "formula/evaluate.h"
#include "tools/judge/elements.h"
#include "tools/judge/submission.h"

namespace tilecast::judge {
namespace {

class OperatorProblem : public Problem {
 public:
  explicit OperatorProblem(const Operator& op) : op_(op) {
    const Signature& signature = op.signature;
    for (int i = 0; i < signature.input_count(); ++i) {
      const Parameter& input = signature.inputs[i];
      const char* axis = input.role == Role::column ? "m" : input.role == Role::row ? "n" : "*";
      inputs.push_back({input.name, {axis}});
    }
    // The contest's Add has no attributes.
    for (int i = 0; i < signature.factor_count() && std::string_view(signature.name) != "add";
         ++i) {
      attributes.push_back({signature.factors[i], {1.0F, 2.0F, 0.0F, 3.0F, -0.5F}});
    }
    // All agree that a beta of 0 hides NaN. PyTorch and the vendor's chips differ on an alpha of 0.
    if (std::string_view(signature.name) == "addr")
      special_attributes = {{0.0F, 2.0F}, {2.0F, 1.0F}};
    for (const DType dtype : kContestDTypes) {
      Column& column = columns.emplace_back(inputs.size() + 1, contest_type(dtype));
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (signature.inputs[i].role == Role::condition) column[i] = ContestType::boolean;
      }
    }
    usual_types = {ContestType::f32, ContestType::f16, ContestType::i32};
    attributes_are_factors = true;
    rounds_once = inputs.size() + attributes.size() <= 2;
  }

  std::vector<Array> reference(const Column& column, const std::vector<Array>& tensors,
                               const std::vector<Attribute>& values) override {
    std::vector<Tensor> plain(tensors.size());
    std::ranges::transform(tensors, plain.begin(), &Array::tensor);
    const std::vector<ConstTensorView> views = views_of(plain);
    const std::vector<Operand> operands(views.begin(), views.end());
    const Dims shape = infer(op_.signature, {operands, numbers(values, column.back())}).shape;
    std::vector<Array> outputs;
    Array& output = outputs.emplace_back(column.back(), Shape(shape.begin(), shape.end()));
    compute(tensors, values, output);
    return outputs;
  }

  std::optional<std::string> our_source(const std::vector<Column>& wanted,
                                        std::string_view chip) const override {
    std::vector<std::string> dtypes;
    dtypes.reserve(wanted.size());
    for (const Column& column : wanted) dtypes.emplace_back(name_of(column.back()));
    return kernel_file(Callee(op_.signature.name), dtypes, chip);
  }

 private:
  static TensorView view_of(const Tensor& t) { return {t.data, dtype_for(t.type), t.shape}; }

  /// An Operand only refers to its view, so these must outlive it.
  static std::vector<ConstTensorView> views_of(const std::vector<Tensor>& tensors) {
    std::vector<ConstTensorView> views;
    views.reserve(tensors.size());
    for (const Tensor& tensor : tensors) views.push_back(view_of(tensor));
    return views;
  }

  static double factor(const std::vector<Attribute>& values, int index) {
    return index < std::ssize(values) ? std::get<float>(values[index]) : 1;
  }

  std::vector<Number> numbers(const std::vector<Attribute>& values, ContestType type) const {
    std::vector<Number> factors;
    for (int i = 0; i < op_.signature.factor_count(); ++i) {
      const double value = factor(values, i);
      const bool is_whole = std::abs(value) < 0x1p63 && value == std::trunc(value);
      factors.push_back(is_whole && !is_float(type) ? Number(static_cast<std::int64_t>(value))
                                                    : Number(value));
    }
    return factors;
  }

  void compute(const std::vector<Array>& tensors, const std::vector<Attribute>& values,
               Array& output) const {
    const DType wide = is_float(output.type()) ? DType::f64 : DType::i64;
    std::array<Element, kMaxFactors> factors{};
    std::array<FactorKind, kMaxFactors> kinds{};
    for (int i = 0; i < kMaxFactors; ++i) {
      factors[i] = formula::from_real(factor(values, i), wide);
      kinds[i] = classify(factors[i], wide);
    }
    const formula::Program program =
        named_program(op_, op_.form(kinds.data()), wide, std::vector(tensors.size(), wide), wide);
    std::array<Element, kMaxInputs> point{};
    std::vector<Shape> shapes;
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      Shape& shape = shapes.emplace_back(tensors[i].shape());
      shape.resize(shape.size() + trailing_axes(op_.signature.inputs[i].role), 1);
    }
    for (std::int64_t index = 0; index < output.count(); ++index) {
      for (std::size_t i = 0; i < tensors.size(); ++i) {
        const Array& tensor = tensors[i];
        const std::int64_t at = tensor.count() == output.count()
                                    ? index
                                    : source_index(index, output.shape(), shapes[i]);
        point[i] = element_at(tensor, at, wide);
      }
      Element result{};
      formula::evaluate(program, point, factors, {&result, 1});
      set_element(output, index, result, wide);
    }
  }

  const Operator& op_;
};

}  // namespace

std::unique_ptr<Problem> operator_problem(const std::string& name) {
  return std::make_unique<OperatorProblem>(operator_named(name));
}

}  // namespace tilecast::judge
