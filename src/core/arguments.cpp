#include "core/arguments.h"

#include <cstdint>
#include <optional>

#include "core/broadcast.h"
#include "core/dtype.h"
#include "core/number.h"
#include "core/refuse.h"
#include "core/shape.h"

namespace tilecast {
namespace {

bool is_vector(Role role) { return role == Role::column || role == Role::row; }

bool strides_are_in_reach(const ConstTensorView& view) {
  std::int64_t reach = 0;
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.shape()[axis] <= 1) continue;
    std::int64_t step = 0;
    if (__builtin_mul_overflow(view.shape()[axis] - 1, view.strides()[axis], &step)) return false;
    if (step < -kMaxElements || step > kMaxElements) return false;
    reach += step < 0 ? -step : step;
  }
  return reach <= kMaxElements;
}

void check_view(const Signature& signature, const char* name, const ConstTensorView& view) {
  if (index_of(view.dtype()) >= kDTypes.size()) {
    refuse<TypeError>(signature, "{} has the unknown type code {}", name, index_of(view.dtype()));
  }
  if (!element_count(view.shape())) {
    refuse<ValueError>(signature, "{} has the impossible shape {}", name, to_string(view.shape()));
  }
  if (view.strides().size() != view.rank() || !strides_are_in_reach(view)) {
    refuse<ValueError>(signature, "{} has strides {}, which cannot go with shape {}", name,
                       to_string(view.strides()), to_string(view.shape()));
  }
}

void check_input(const Signature& signature, const Parameter& parameter, const Operand& input) {
  const ConstTensorView* tensor = input.tensor();
  if (tensor != nullptr) check_view(signature, parameter.name, *tensor);
  if (is_vector(parameter.role) && (tensor == nullptr || tensor->rank() != 1)) {
    refuse<ValueError>(signature, "{} must have rank 1, but has shape {}", parameter.name,
                       to_string(tensor != nullptr ? tensor->shape() : Dims()));
  }
  if (parameter.role == Role::condition) {
    const DType dtype = tensor != nullptr ? tensor->dtype() : default_type(kind_of(input.number()));
    if (dtype != DType::boolean && dtype != DType::u8) {
      refuse<TypeError>(signature, "{} must be bool or u8, but is {}", parameter.name,
                        name_of(dtype));
    }
  }
}

DType result_type(const Signature& signature, std::span<const Operand> inputs) {
  DType tensors = DType::boolean;  // It loses to every other type, so it also stands for "none".
  Kind numbers = Kind::boolean;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (signature.inputs[i].role == Role::condition) continue;
    if (const ConstTensorView* tensor = inputs[i].tensor()) {
      tensors = promote(tensors, tensor->dtype());
    } else {
      numbers = std::max(numbers, kind_of(inputs[i].number()));
    }
  }
  return numbers > kind_of(tensors) ? default_type(numbers) : tensors;
}

void check_number(const Signature& signature, const char* name, const Number& number, DType dtype) {
  if (kind_of(number) == Kind::floating && kind_of(dtype) != Kind::floating) {
    refuse<TypeError>(signature, "{} is the float {}, but the inputs are {}", name,
                      std::get<double>(number.value()), name_of(dtype));
  }
  if (!fits(number, dtype)) {
    refuse<ValueError>(signature, "{} is {}, which does not fit in {}", name,
                       std::get<std::int64_t>(number.value()), name_of(dtype));
  }
}

/// As in "x1 [2, 3], x2 [4]".
std::string list_shapes(const Signature& signature, std::span<const Operand> inputs) {
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].tensor() == nullptr) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", signature.inputs[i].name,
                        to_string(inputs[i].tensor()->shape()));
  }
  return text;
}

ShapeView view_of(const Dims& shape) { return {shape.data(), shape.size()}; }

/// The tensor in position `i`, if it has a say in the result's shape.
const ConstTensorView* shaping_tensor(const Signature& signature, std::span<const Operand> inputs,
                                      std::size_t i) {
  return signature.inputs[i].role == Role::expanded ? nullptr : inputs[i].tensor();
}

void find_shape(const Signature& signature, std::span<const Operand> inputs, Dims& shape) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (const ConstTensorView* tensor = shaping_tensor(signature, inputs, i)) {
      const int rank = tensor->rank() + trailing_axes(signature.inputs[i].role);
      while (shape.size() < rank) shape.push_back(1);
    }
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const ConstTensorView* tensor = shaping_tensor(signature, inputs, i);
    if (tensor != nullptr && !broadcast_into(&shape[0], shape.size(), view_of(tensor->shape()),
                                             trailing_axes(signature.inputs[i].role))) {
      refuse<ValueError>(signature, "shapes do not broadcast: {}", list_shapes(signature, inputs));
    }
  }
  if (!element_count(shape)) {
    refuse<ValueError>(signature, "the result {} would be too large: {}", to_string(shape),
                       list_shapes(signature, inputs));
  }
}

void check_address(const Signature& signature, const char* name, const ConstTensorView& view) {
  const auto address = reinterpret_cast<std::uintptr_t>(view.data());
  const bool usable = address != 0 && (address & (size_of(view.dtype()) - 1)) == 0;
  if (usable || element_count(view.shape()) == 0) return;
  if (address == 0) {
    refuse<ValueError>(signature, "{} has shape {} but a null data pointer", name,
                       to_string(view.shape()));
  }
  refuse<ValueError>(signature, "{} is not aligned for {}", name, name_of(view.dtype()));
}

}  // namespace

Result infer(const Signature& signature, const Arguments& arguments) {
  const auto& [inputs, factors] = arguments;
  if (std::ssize(inputs) != signature.input_count() ||
      std::ssize(factors) != signature.factor_count()) {
    refuse<TypeError>(signature, "takes {} inputs and {} factors, but got {} and {}",
                      signature.input_count(), signature.factor_count(), inputs.size(),
                      factors.size());
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    check_input(signature, signature.inputs[i], inputs[i]);
  }

  Result result;
  result.dtype = result_type(signature, inputs);
  find_shape(signature, inputs, result.shape);

  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Parameter& parameter = signature.inputs[i];
    const ConstTensorView* tensor = inputs[i].tensor();
    if (tensor == nullptr) {
      check_number(signature, parameter.name, inputs[i].number(), result.dtype);
    } else if (parameter.role == Role::expanded &&
               !expands_to(view_of(tensor->shape()), view_of(result.shape))) {
      refuse<ValueError>(signature, "{} has shape {}, which does not expand to {}", parameter.name,
                         to_string(tensor->shape()), to_string(result.shape));
    }
  }
  for (std::size_t i = 0; i < factors.size(); ++i) {
    check_number(signature, signature.factors[i], factors[i], result.dtype);
  }
  return result;
}

void check_output(const Signature& signature, const Result& result, const ConstTensorView& out,
                  Casting casting) {
  check_view(signature, "out", out);
  if (out.shape() != result.shape) {
    refuse<ValueError>(signature, "out has shape {}, but the result has shape {}",
                       to_string(out.shape()), to_string(result.shape));
  }
  if (casting == Casting::same_kind && !can_cast(result.dtype, out.dtype())) {
    refuse<TypeError>(signature, "out is {}, which cannot hold a result of type {}",
                      name_of(out.dtype()), name_of(result.dtype));
  }
}

void check_addresses(const Signature& signature, const Arguments& arguments,
                     const ConstTensorView& out) {
  for (std::size_t i = 0; i < arguments.inputs.size(); ++i) {
    if (const ConstTensorView* tensor = arguments.inputs[i].tensor()) {
      check_address(signature, signature.inputs[i].name, *tensor);
    }
  }
  check_address(signature, "out", out);
}

}  // namespace tilecast
