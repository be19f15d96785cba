// Writes Code with C++ expressions: `multiply_add(x, x, 1.0) / y` adds three instructions.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>

#include "cpu/loop/code.h"

namespace tilecast::cpu {

class Builder;

/// The result of an instruction.
struct Value {
  Builder* builder;
  int id;
  Lane lane;
};

class Builder {
 public:
  /// An instruction that is there already is not added again.
  Value emit(Op op, Lane lane, std::initializer_list<Value> operands, std::uint64_t immediate = 0);

  Value bits(Lane lane, std::uint64_t bits);

  /// `value` as a float or an integer, whichever the lane is.
  Value number(Lane lane, double value);

  Value lookup(const Table& table, Value index);
  Value call(ScalarFunction function, Value mask, Value b, Value c, Value otherwise);

  const Instruction& instruction(Value value) const { return code_.instructions[value.id]; }

  /// Leaves out whatever no output needs.
  Code finish(std::span<const Value> outputs) const;

 private:
  Code code_;
  std::map<Instruction, int> known_;
};

/// A value, or a number that takes the lane of the value that it meets.
class Term {
 public:
  Term(Value value) : value_(value) {}
  Term(double number) : number_(number) {}

  bool is_value() const { return value_.builder != nullptr; }
  Value value() const { return value_; }
  Value beside(Value other) const {
    return is_value() ? value_ : other.builder->number(other.lane, number_);
  }

 private:
  Value value_ = {};
  double number_ = 0;
};

/// An operation on operands of one lane, of which at least one is a value.
Value apply(Op op, Value a);
Value apply(Op op, Term a, Term b);
Value apply(Op op, Term a, Term b, Term c);
Value compare(Op op, Term a, Term b);

inline Value convert(Op op, Lane lane, Value a) {
  return a.lane == lane ? a : a.builder->emit(op, lane, {a});
}

inline Value operator+(Term a, Term b) { return apply(Op::add, a, b); }
inline Value operator-(Term a, Term b) { return apply(Op::subtract, a, b); }
inline Value operator*(Term a, Term b) { return apply(Op::multiply, a, b); }
inline Value operator/(Term a, Term b) { return apply(Op::divide, a, b); }
inline Value operator&(Term a, Term b) { return apply(Op::bit_and, a, b); }
inline Value operator|(Term a, Term b) { return apply(Op::bit_or, a, b); }
inline Value operator^(Term a, Term b) { return apply(Op::bit_xor, a, b); }
inline Value operator~(Value a) { return apply(Op::bit_not, a); }
inline Value operator==(Term a, Term b) { return compare(Op::equal, a, b); }
inline Value operator!=(Term a, Term b) { return compare(Op::not_equal, a, b); }
inline Value operator<(Term a, Term b) { return compare(Op::less, a, b); }
inline Value operator<=(Term a, Term b) { return compare(Op::less_equal, a, b); }
inline Value operator>(Term a, Term b) { return compare(Op::less, b, a); }
inline Value operator>=(Term a, Term b) { return compare(Op::less_equal, b, a); }

inline Value minimum(Term a, Term b) { return apply(Op::minimum, a, b); }
inline Value maximum(Term a, Term b) { return apply(Op::maximum, a, b); }
inline Value multiply_add(Term a, Term b, Term c) { return apply(Op::multiply_add, a, b, c); }
inline Value reinterpret(Lane lane, Value a) { return convert(Op::reinterpret, lane, a); }

inline Value shift(Op op, Value a, int count) {
  return a.builder->emit(op, a.lane, {a}, static_cast<std::uint64_t>(count));
}

/// The mask may have any width.
Value select(Value mask, Term yes, Term no);

/// A mask as wide as `bytes`.
Value resized(Value mask, int bytes);

/// Of floats. These two only touch the sign bit.
Value operator-(Value a);
Value magnitude(Value a);

/// Zero with the sign of the float `a`.
Value sign_bit(Value a);

}  // namespace tilecast::cpu
