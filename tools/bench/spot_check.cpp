#include "tools/bench/spot_check.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <variant>

#include "core/dtype.h"
#include "core/float16.h"
#include "core/number.h"
#include "core/shape.h"
#include "ops/list.h"

namespace tilecast::bench {
namespace {

template <class Stored>
Stored stored(const ConstTensorView& tensor, std::int64_t offset) {
  return static_cast<const Stored*>(tensor.data())[offset];
}

/// The element of `tensor` that the output's `index` sees.
template <class T>
T element(const ConstTensorView& tensor, const Dims& index, Role role) {
  const int first = role == Role::column ? 0 : index.size() - tensor.rank();
  std::int64_t offset = 0;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    if (tensor.shape()[axis] != 1) offset += index[first + axis] * tensor.strides()[axis];
  }
  // clang-format off
  switch (tensor.dtype()) {
    case DType::f32: return static_cast<T>(stored<float>(tensor, offset));
    case DType::f16: return static_cast<T>(f16_to_f32(stored<std::uint16_t>(tensor, offset)));
    case DType::bf16: return static_cast<T>(bf16_to_f32(stored<std::uint16_t>(tensor, offset)));
    case DType::f64: return static_cast<T>(stored<double>(tensor, offset));
    case DType::i8: return static_cast<T>(stored<std::int8_t>(tensor, offset));
    case DType::i16: return static_cast<T>(stored<std::int16_t>(tensor, offset));
    case DType::i32: return static_cast<T>(stored<std::int32_t>(tensor, offset));
    case DType::i64: return static_cast<T>(stored<std::int64_t>(tensor, offset));
    default: return static_cast<T>(stored<std::uint8_t>(tensor, offset));
  }
  // clang-format on
}

/// The value that `dtype` would hold.
float held_as(DType dtype, float value) {
  if (dtype == DType::f16) return f16_to_f32(f32_to_f16(value));
  return dtype == DType::bf16 ? bf16_to_f32(f32_to_bf16(value)) : value;
}

double held_as(DType /*dtype*/, double value) { return value; }

std::uint64_t held_as(DType dtype, std::uint64_t value) {
  if (dtype == DType::boolean) return value != 0 ? 1 : 0;
  return value & (~std::uint64_t{0} >> (64 - 8 * size_of(dtype)));
}

/// Evaluates a formula for one element. T is float, double, or for integers and bool, uint64_t.
template <class T>
struct Evaluator {
  const Signature& signature;
  const Arguments& arguments;
  int form;
  DType dtype;
  const Dims& index;

  T input(int i) const {
    return element<T>(*arguments.inputs[i].tensor(), index, signature.inputs[i].role);
  }

  template <int kIndex>
  T operator()(formula::Input<kIndex> /*node*/) const {
    return held_as(dtype, input(kIndex));
  }

  template <int kIndex>
  T operator()(formula::Factor<kIndex> /*node*/) const {
    const auto convert = [](auto number) { return static_cast<T>(number); };
    return held_as(computing_type(dtype), std::visit(convert, arguments.factors[kIndex].value()));
  }

  T operator()(formula::Zero /*node*/) const { return 0; }

  template <class A, class B>
  T operator()(formula::Sum<A, B> /*node*/) const {
    return (*this)(A()) + (*this)(B());
  }

  template <class A, class B>
  T operator()(formula::Product<A, B> /*node*/) const {
    return (*this)(A()) * (*this)(B());
  }

  template <int kCondition, class A, class B>
  T operator()(formula::Choice<kCondition, A, B> /*node*/) const {
    return input(kCondition) != 0 ? (*this)(A()) : (*this)(B());
  }

  template <class... Formulas>
  T operator()(formula::Forms<Formulas...> /*forms*/) const {
    int i = 0;
    T value = 0;
    ((value = i++ == form ? (*this)(Formulas()) : value), ...);
    return value;
  }

  template <class... Ops>
  T apply(int op_index, ops::List<Ops...> /*list*/) const {
    int i = 0;
    T value = 0;
    ((value = i++ == op_index ? (*this)(typename Ops::Forms()) : value), ...);
    return held_as(dtype, value);
  }
};

int form_of(const Operator& op, const Arguments& arguments) {
  std::array<FactorKind, kMaxFactors> kinds{};
  for (std::size_t i = 0; i < arguments.factors.size(); ++i) {
    kinds[i] = classify(to_element(arguments.factors[i], DType::f64), DType::f64);
  }
  return op.form(kinds.data());
}

template <class T>
bool is_right(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
              const Dims& index) {
  const Evaluator<T> evaluator{op.signature, arguments, form_of(op, arguments), out.dtype(), index};
  const T expected = evaluator.apply(op.index, ops::All());
  const T actual = held_as(out.dtype(), element<T>(out, index, Role::value));
  return actual == expected || (std::isnan(actual) && std::isnan(expected));
}

Dims index_at(std::int64_t position, const Dims& shape) {
  Dims index = shape;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    index[axis] = position % shape[axis];
    position /= shape[axis];
  }
  return index;
}

}  // namespace

std::optional<Dims> find_wrong_element(const Operator& op, const Arguments& arguments,
                                       const ConstTensorView& out) {
  const auto check = kind_of(out.dtype()) != Kind::floating ? is_right<std::uint64_t>
                     : out.dtype() == DType::f64            ? is_right<double>
                                                            : is_right<float>;
  // Each round takes one element at random and one from each end, where tails go wrong.
  constexpr std::int64_t kRounds = 4096;
  const std::int64_t count = element_count(out.shape()).value();
  std::mt19937_64 random;
  for (std::int64_t round = 0; round < std::min(kRounds, count); ++round) {
    const auto anywhere = static_cast<std::int64_t>(random() % count);
    for (const std::int64_t position : {round, count - 1 - round, anywhere}) {
      const Dims index = index_at(position, out.shape());
      if (!check(op, arguments, out, index)) return index;
    }
  }
  return std::nullopt;
}

}  // namespace tilecast::bench
