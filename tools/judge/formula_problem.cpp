// A formula as a problem. The reference is the scalar evaluator.
#include <algorithm>
#include <cmath>

#include "api/export/kernel_file.h"
#include "api/type_choices.h"
#include "formula/evaluate.h"
#include "tools/judge/cases.h"
#include "tools/judge/elements.h"
#include "tools/judge/step_errors.h"
#include "tools/judge/submission.h"

namespace tilecast::judge {
namespace {

struct TypedChoice {
  TypeChoice types;
  formula::Typed typed;

  DType result_type(std::size_t output) const {
    return typed.program.steps[typed.program.outputs[output]].type;
  }
};

/// One case, an element at a time. It refers to its arguments.
class Evaluation {
 public:
  Evaluation(const TypedChoice& choice, const std::vector<Array>& tensors,
             const std::vector<Attribute>& values)
      : choice_(choice), tensors_(tensors), uniforms_(choice.typed.uniform_count) {
    std::vector<Operand> operands;
    auto value = values.begin();
    for (const formula::InputType& type : choice.types) {
      // The uniforms do not depend on what stands in for a tensor.
      operands.emplace_back(Number(type.is_number ? double{std::get<float>(*value++)} : 0.0));
      if (!type.is_number) dtypes_.push_back(type.dtype);
    }
    formula::compute_uniforms(choice.typed, operands, uniforms_);
    for (const Array& tensor : tensors) join_shapes(shape_, tensor.shape());
    count_ = count_of(shape_);
    point_.resize(tensors.size());
  }

  std::vector<Array> outputs(std::span<const ContestType> types) {
    std::vector<Array> arrays;
    for (const ContestType type : types) arrays.emplace_back(type, shape_);
    std::vector<Element> results(arrays.size());
    for (std::int64_t index = 0; index < count_; ++index) {
      formula::evaluate(choice_.typed.program, point_at(index), uniforms_, results);
      for (std::size_t k = 0; k < arrays.size(); ++k) {
        set_element(arrays[k], index, results[k], choice_.result_type(k));
      }
    }
    return arrays;
  }

  formula::Range range_of(std::size_t output, std::int64_t index, const formula::StepError& error) {
    const formula::Program& program = choice_.typed.program;
    std::vector<formula::Range> ranges(program.outputs.size());
    formula::evaluate_ranges(program, point_at(index), uniforms_, error, ranges);
    return ranges[output];
  }

 private:
  const std::vector<Element>& point_at(std::int64_t index) {
    for (std::size_t i = 0; i < point_.size(); ++i) {
      const Array& tensor = tensors_[i];
      const std::int64_t at =
          tensor.count() == count_ ? index : source_index(index, shape_, tensor.shape());
      point_[i] = element_at(tensor, at, dtypes_[i]);
    }
    return point_;
  }

  const TypedChoice& choice_;
  const std::vector<Array>& tensors_;
  std::vector<Element> uniforms_;
  std::vector<DType> dtypes_;
  Shape shape_;
  std::int64_t count_ = 0;
  std::vector<Element> point_;
};

bool is_near(const formula::Range& range, const Element& value, DType dtype,
             const Tolerance& tolerance) {
  if (contains(range, value, dtype)) return true;
  if (!formula::is_float(dtype)) return false;
  return std::ranges::any_of(std::array{range.low, range.high}, [&](const Element& end) {
    const double wanted = formula::real_in(end, dtype);
    return std::isfinite(wanted) && std::abs(formula::real_in(value, dtype) - wanted) <=
                                        tolerance.absolute + tolerance.relative * std::abs(wanted);
  });
}

class FormulaProblem : public Problem {
 public:
  FormulaProblem(Callee callee, const std::vector<std::string>& entries)
      : callee_(std::move(callee)) {
    for (const TypeChoice& types : parse_type_choices(*callee_.fused(), entries)) add(types);
    const std::vector<std::string> names = callee_.input_names();
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (choices_[0].types[i].is_number) {
        attributes.push_back({names[i], {1.0F, 2.0F, 0.5F, -1.5F, 0.1F, 3.0F, 0.9F}});
      } else {
        inputs.push_back({names[i], {"*"}});
      }
    }
    // A 0 would hide most faults, so it meets only infinities and NaN, which it must not hide.
    for (const float value : {0.0F, 2.0F}) {
      if (!attributes.empty()) special_attributes.emplace_back(attributes.size(), value);
    }
    takes_other_types = true;
  }

  std::vector<Array> reference(const Column& column, const std::vector<Array>& tensors,
                               const std::vector<Attribute>& values) override {
    return Evaluation(choice_for(column), tensors, values)
        .outputs(std::span(column).subspan(inputs.size()));
  }

  Excuse excuse(const Column& column, const std::vector<Array>& tensors,
                const std::vector<Attribute>& values, std::size_t output) const override {
    const TypedChoice& choice = choice_for(column);
    const formula::StepError error = step_errors(choice.typed.program);
    if (!follows_inexact_step(choice.typed.program, error)[output]) return nullptr;
    return [evaluation = Evaluation(choice, tensors, values), error, output,
            dtype = choice.result_type(output)](const Array& actual, std::int64_t index,
                                                const Tolerance& tolerance) mutable {
      if (dtype == DType::boolean && actual.bits(index) > 1) return false;
      return is_near(evaluation.range_of(output, index, error), element_at(actual, index, dtype),
                     dtype, tolerance);
    };
  }

  std::optional<std::string> our_source(const std::vector<Column>& wanted,
                                        std::string_view chip) const override {
    std::vector<std::string> entries;
    entries.reserve(wanted.size());
    for (const Column& column : wanted)
      entries.push_back(tilecast::to_text(choice_for(column).types));
    return kernel_file(callee_, entries, chip);
  }

 private:
  void add(const TypeChoice& types) {
    const TypedChoice& choice = choices_.emplace_back(
        TypedChoice{types, formula::assign_types(callee_.fused()->graph(), types)});
    Column& column = columns.emplace_back();
    for (const formula::InputType& type : types) {
      if (!type.is_number) column.push_back(contest_type(type.dtype));
    }
    for (int k = 0; k < callee_.output_count(); ++k) {
      column.push_back(contest_type(choice.result_type(k)));
    }
  }

  /// By the inputs' types, since a probe may ask for wider outputs.
  const TypedChoice& choice_for(const Column& column) const {
    const auto found = std::ranges::find_if(columns, [&](const Column& known) {
      return std::equal(known.begin(), known.begin() + std::ssize(inputs), column.begin());
    });
    return choices_.at(found - columns.begin());
  }

  Callee callee_;
  std::vector<TypedChoice> choices_;  ///< One for each column.
};

/// Each type that the formula takes for all of its inputs at once.
std::vector<std::string> all_entries(const Fused& formula) {
  std::vector<std::string> entries;
  for (const DType dtype : kContestDTypes) {
    const std::string name(name_of(dtype));
    try {
      formula::assign_types(formula.graph(), parse_type_choices(formula, {name}).front());
      entries.push_back(name);
    } catch (const Error&) {
      continue;
    }
  }
  return entries;
}

}  // namespace

std::unique_ptr<Problem> formula_problem(const Callee& callee, const std::string& dtypes) {
  return std::make_unique<FormulaProblem>(
      callee, dtypes == "all" ? all_entries(*callee.fused()) : split_entries(dtypes));
}

}  // namespace tilecast::judge
