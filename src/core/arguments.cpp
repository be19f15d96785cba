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

void check_input(const Signature& signature, const Parameter& parameter, const Operand& input) {
  const ConstTensorView* tensor = input.tensor();
  if (tensor != nullptr) check_view(signature.name, parameter.name, *tensor);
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

std::string list_shapes(const Signature& signature, std::span<const Operand> inputs) {
  return list_input_shapes(inputs, [&](std::size_t i) { return signature.inputs[i].name; });
}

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

void check_addresses(const Signature& signature, const Arguments& arguments,
                     const ConstTensorView& out) {
  for (std::size_t i = 0; i < arguments.inputs.size(); ++i) {
    if (const ConstTensorView* tensor = arguments.inputs[i].tensor()) {
      check_address(signature.name, signature.inputs[i].name, *tensor);
    }
  }
  check_address(signature.name, "out", out);
}

}  // namespace tilecast
