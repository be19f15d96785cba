#include "support/reference.h"

#include <stdexcept>

namespace tilecast::test {
namespace {

Value add_formula(const Value* x, const Value* factors) { return x[0] + (factors[0] * x[1]); }

Value where_formula(const Value* x, const Value* /*factors*/) {
  return is_zero(x[0]) ? x[2] : x[1];
}

Value fused_mul_add_add_formula(const Value* x, const Value* /*factors*/) {
  return ((x[0] * x[1]) + x[2]) + x[3];
}

Value addr_formula(const Value* x, const Value* factors) {
  const Value beta = factors[0];
  const Value alpha = factors[1];
  if (is_zero(beta) && is_zero(alpha)) return {beta.dtype, 0};
  if (is_zero(alpha)) return beta * x[0];
  if (is_zero(beta)) return (alpha * x[1]) * x[2];
  return (beta * x[0]) + ((alpha * x[1]) * x[2]);
}

Value mul_formula(const Value* x, const Value* /*factors*/) { return x[0] * x[1]; }

/// Follows one tensor while an index runs over the output.
struct Cursor {
  std::int64_t offset = 0;  ///< In bytes, like the steps.
  Shape steps;              ///< One for each axis of the output.
};

Cursor cursor_for(const Tensor& tensor, Use use, std::size_t rank) {
  Cursor cursor{tensor.origin, Shape(rank, 0)};
  const std::size_t first = use == Use::column ? 0 : rank - tensor.shape.size();
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] == 1) continue;
    cursor.steps[first + axis] = tensor.strides[axis] * width(tensor.dtype);
  }
  return cursor;
}

void advance(const Shape& shape, Shape& index, std::vector<Cursor>& cursors) {
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::int64_t move = index[axis] + 1 < shape[axis] ? 1 : -index[axis];
    index[axis] += move;
    for (Cursor& cursor : cursors) cursor.offset += move * cursor.steps[axis];
    if (move == 1) return;
  }
}

Value read(const Input& input, const Cursor& cursor) {
  const auto* tensor = std::get_if<Tensor>(&input);
  if (tensor == nullptr) return value_of(std::get<Number>(input));
  return load(tensor->dtype, &tensor->buffer->bytes()[cursor.offset]);
}

}  // namespace

const std::vector<Reference>& references() {
  using enum Use;
  static const std::vector<Reference> kAll = {
      {"add", {value, value}, 1, add_formula},
      {"where", {condition, value, value}, 0, where_formula},
      {"fused_mul_add_add", {value, value, value, value}, 0, fused_mul_add_add_formula},
      {"addr", {value, column, row}, 2, addr_formula},
      {"mul", {value, value}, 0, mul_formula},
  };
  return kAll;
}

const Reference& reference_for(const std::string& name) {
  for (const Reference& reference : references()) {
    if (reference.name == name) return reference;
  }
  throw std::logic_error("add " + name + " to references() in tests/support/reference.cpp");
}

DType result_type(const Call& call) {
  const Reference& reference = reference_for(call.op);
  DType tensors = DType::boolean;  // Every type wins over bool, so it also stands for "none".
  DType numbers = DType::boolean;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    if (reference.inputs[i] == Use::condition) continue;
    if (const auto* tensor = std::get_if<Tensor>(&call.inputs[i])) {
      tensors = promoted(tensors, tensor->dtype);
    } else {
      numbers = promoted(numbers, value_of(std::get<Number>(call.inputs[i])).dtype);
    }
  }
  if (is_float(numbers) && !is_float(tensors)) return DType::f32;
  return tensors == DType::boolean ? numbers : tensors;
}

std::vector<std::byte> expected_buffer(const Call& call) {
  const Reference& reference = reference_for(call.op);
  const Tensor& out = call.out;
  const DType result = result_type(call);
  const DType computing = is_float(result) && width(result) == 2 ? DType::f32 : result;

  std::vector<Value> factors;
  for (const Number& factor : call.factors) factors.push_back(convert(value_of(factor), computing));

  const std::size_t rank = out.shape.size();
  std::vector<Cursor> cursors;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const auto* tensor = std::get_if<Tensor>(&call.inputs[i]);
    cursors.push_back(tensor != nullptr ? cursor_for(*tensor, reference.inputs[i], rank)
                                        : Cursor{0, Shape(rank, 0)});
  }
  cursors.push_back(cursor_for(out, Use::value, rank));

  // Writing to a copy leaves the inputs as they were, however they overlap the output.
  std::vector<std::byte> expected(out.buffer->bytes().begin(), out.buffer->bytes().end());
  std::vector<Value> values(call.inputs.size());
  Shape index(rank, 0);
  for (std::int64_t left = count_of(out.shape); left > 0; --left) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Value value = read(call.inputs[i], cursors[i]);
      values[i] = reference.inputs[i] == Use::condition
                      ? convert(value, DType::boolean)
                      : convert(convert(value, result), computing);
    }
    const Value exact = reference.formula(values.data(), factors.data());
    store(convert(convert(exact, result), out.dtype), &expected[cursors.back().offset]);
    advance(out.shape, index, cursors);
  }
  return expected;
}

}  // namespace tilecast::test
