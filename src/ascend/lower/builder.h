// Collects vector calls, which are written as arithmetic on terms: `exp(x * x + 1.0) / y`.
// A call is made once however often it is written, and a scalar picks the call's scalar form.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "ascend/lower.h"

namespace tilecast::ascend::lowering {

/// With the numbers of `AscendC::RoundMode`.
enum class Rounding : std::uint8_t { none, rint, floor, ceil, round, trunc };
/// With the numbers of `AscendC::CMPMODE`. `NE` is left out, since it is false for NaN.
enum class Relation : std::uint8_t { lt, gt, eq, le, ge };

class Builder;

/// A tensor, a constant or a uniform, seen as a lane.
struct Term {
  Term() = default;
  /// A plain number takes the lane of the term that it meets. Integers wrap.
  Term(double number) : number(number) {}  // NOLINT(google-explicit-constructor)

  bool is_scalar() const { return value == kNoValue; }
  bool is_constant() const { return is_scalar() && uniform_word < 0; }
  /// The same bits as another lane. It takes no call.
  Term as(Lane other) const;

  Builder* builder = nullptr;  ///< None for a plain number.
  Lane lane = Lane::f32;
  int bits = 32;  ///< For each element of the formula.
  int value = kNoValue;
  int uniform_word = -1;
  std::uint32_t constant = 0;
  double number = 0;
};

/// A comparison's result, with one bit for each element. Negating it takes no call.
struct Mask {
  Term bits;
  bool is_negated = false;
};

class Builder {
 public:
  explicit Builder(std::span<const DType> inputs, Operands operands = Operands::tensors);

  bool has_registers() const { return operands_ == Operands::registers; }

  Term input(int index, Lane lane);
  Term constant(Lane lane, double number);
  Term constant_bits(Lane lane, std::uint32_t bits);
  Term uniform(Lane lane, int word);

  /// A tensor stays as it is, and a scalar is duplicated.
  Term tensor(const Term& term);
  /// Makes one call. All `sources` become tensors.
  Term call(const Action& action, std::initializer_list<Term> sources, int result_bits);
  /// Says that the term holds whole elements again, each in its own byte.
  void untie(const Term& term);

  /// Drops the calls that lead to no output.
  Lowered finish(std::span<const Term> outputs);

 private:
  using Key = std::tuple<Opcode, Lane, Lane, int, int, int, std::uint32_t, std::array<int, 3>>;

  Operands operands_;
  Lowered lowered_;
  std::map<Key, int> made_;
};

// At least one operand of each function is not a plain number. Two terms have the same lane.
Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& b);
Term operator-(const Term& a);
Term max(const Term& a, const Term& b);
Term min(const Term& a, const Term& b);

// On the bits of any lane. Use an integer lane to give them as a plain number.
Term operator&(const Term& a, const Term& b);
Term operator|(const Term& a, const Term& b);
Term operator~(const Term& a);
/// Integer lanes, and a scalar count up to their width. `>>` keeps the sign of a signed lane.
Term operator<<(const Term& a, const Term& count);
Term operator>>(const Term& a, const Term& count);

Term abs(const Term& a);
Term exp(const Term& a);
Term ln(const Term& a);
Term sqrt(const Term& a);
/// One of the chip's casts. From f32 to f32 it rounds to a whole number.
Term cast(const Term& a, Lane to, Rounding rounding);

// The card may round these once or twice, so they do not serve exact steps. They work in the place
// of `a`, which costs a copy unless this is its last use.
Term axpy(const Term& a, const Term& b, const Term& scalar);      ///< a + b * scalar
Term fused_mul_add(const Term& a, const Term& b, const Term& c);  ///< a * b + c

/// For f16 and f32, with `eq` for i32, and in registers for any integer. It is false for NaN.
Mask compare(const Term& a, Relation relation, const Term& b);
inline Mask operator<(const Term& a, const Term& b) { return compare(a, Relation::lt, b); }
inline Mask operator>(const Term& a, const Term& b) { return compare(a, Relation::gt, b); }
inline Mask operator<=(const Term& a, const Term& b) { return compare(a, Relation::le, b); }
inline Mask operator>=(const Term& a, const Term& b) { return compare(a, Relation::ge, b); }
inline Mask equal(const Term& a, const Term& b) { return compare(a, Relation::eq, b); }
inline Mask operator~(const Mask& a) { return {a.bits, !a.is_negated}; }
Mask operator&(const Mask& a, const Mask& b);
Mask operator|(const Mask& a, const Mask& b);
/// Moves the bits of any lane of 16 or 32. It is cheapest with a scalar on the `no` side. Two plain
/// numbers give f32.
Term select(const Mask& mask, const Term& yes, const Term& no);

}  // namespace tilecast::ascend::lowering
