#include "tools/bench/spot_check.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "api/named_program.h"
#include "core/call.h"
#include "core/shape.h"
#include "formula/typing.h"
#include "tools/bench/bounds.h"

namespace tilecast::bench {
namespace {

/// The element of `tensor` that the output's `index` sees.
Element element(const ConstTensorView& tensor, const Dims& index, int trailing = 0) {
  const int first = index.size() - trailing - tensor.rank();
  std::int64_t offset = 0;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.shape()[axis] != 1) offset += index[first + axis] * tensor.strides()[axis];
  }
  const int size = size_of(tensor.dtype());
  Element value{};
  std::memcpy(value.bytes.data(), static_cast<const char*>(tensor.data()) + offset * size, size);
  return value;
}

/// A call as typed steps.
class Reference {
 public:
  Reference(const Callee& callee, std::span<const Operand> inputs,
            std::span<const TensorView> outputs)
      : outputs_(outputs) {
    if (callee.op() != nullptr) {
      take_operator(*callee.op(), {inputs, callee.factors()});
    } else {
      take_formula(callee.fused()->graph(), inputs);
    }
  }

  bool is_right(const Dims& index) {
    for (const Source& source : sources_) {
      point_[source.input] = element(*source.tensor, index, source.trailing);
    }
    const std::vector<Bounds> bounds = bound_steps(program_, point_, uniforms_);
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const Bounds& allowed = bounds[program_.outputs[i]];
      if (!allowed.holds(element(outputs_[i], index), outputs_[i].dtype())) return false;
    }
    return true;
  }

 private:
  struct Source {
    std::size_t input;
    const ConstTensorView* tensor;
    int trailing;
  };

  void add_tensor(const ConstTensorView& tensor, int trailing = 0) {
    sources_.push_back({point_.size(), &tensor, trailing});
    point_.emplace_back();
  }

  void take_operator(const Operator& op, const Arguments& arguments) {
    const Call call(op, arguments, outputs_[0]);
    std::vector<DType> types;
    for (int i = 0; i < std::ssize(arguments.inputs); ++i) {
      const Operand& input = arguments.inputs[i];
      if (const ConstTensorView* tensor = input.tensor()) {
        types.push_back(tensor->dtype());
        add_tensor(*tensor, trailing_axes(op.signature.inputs[i].role));
      } else {
        types.push_back(call.stored_type(i + 1));
        point_.push_back(to_element(input.number(), types.back()));
      }
    }
    program_ = named_program(op, call.form(), call.dtype(), types, outputs_[0].dtype());
    uniforms_.assign(call.factors().begin(), call.factors().end());
  }

  void take_formula(const formula::Graph& graph, std::span<const Operand> inputs) {
    std::vector<formula::InputType> types;
    for (const Operand& input : inputs) {
      types.push_back(formula::type_of(input));
      if (input.tensor() != nullptr) add_tensor(*input.tensor());
    }
    const formula::Typed typed = formula::assign_types(graph, types);
    uniforms_.resize(typed.uniform_count);
    formula::compute_uniforms(typed, inputs, uniforms_);
    program_ = typed.program;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      program_.outputs[i] = program_.converted(program_.outputs[i], outputs_[i].dtype());
    }
  }

  std::span<const TensorView> outputs_;
  formula::Program program_;
  std::vector<Source> sources_;
  std::vector<Element> point_;  ///< The program's inputs at one index.
  std::vector<Element> uniforms_;
};

Dims index_at(std::int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

}  // namespace

std::optional<Dims> find_wrong_element(const Callee& callee, std::span<const Operand> inputs,
                                       std::span<const TensorView> outputs) {
  Reference reference(callee, inputs, outputs);
  const TensorView& out = outputs[0];
  // Each round takes one element at random and one from each end, where tails go wrong.
  constexpr std::int64_t kRounds = 4096;
  const std::int64_t count = element_count(out.shape()).value();
  std::mt19937_64 random;
  for (std::int64_t round = 0; round < std::min(kRounds, count); ++round) {
    const auto anywhere = static_cast<std::int64_t>(random() % count);
    for (const std::int64_t position : {round, count - 1 - round, anywhere}) {
      const Dims index = index_at(position, out.shape());
      if (!reference.is_right(index)) return index;
    }
  }
  return std::nullopt;
}

}  // namespace tilecast::bench
