// The named operators' formulas, as types. `decltype(x1 + alpha * x2)` spells an expression tree,
// which api/named_program.cpp turns into steps. The operators are never called, so they have no
// bodies.
#pragma once

#include <array>

namespace tilecast::formula {

/// `kReads` has bit i set if input i is read, and `kComputes` says whether any value is rounded or
/// wrapped rather than just moved.
template <unsigned Reads, bool Computes>
struct Expression {
  static constexpr unsigned kReads = Reads;
  static constexpr bool kComputes = Computes;
};

template <int Index>
struct Input : Expression<1U << Index, false> {};

template <int Index>
struct Factor : Expression<0, true> {};

struct Zero : Expression<0, false> {};

template <class A, class B>
struct Sum : Expression<A::kReads | B::kReads, true> {};

template <class A, class B>
struct Product : Expression<A::kReads | B::kReads, true> {};

/// A where input `Condition` is non-zero, else B.
template <int Condition, class A, class B>
struct Choice
    : Expression<(1U << Condition) | A::kReads | B::kReads, A::kComputes || B::kComputes> {};

template <class A, class B, unsigned = A::kReads | B::kReads>
Sum<A, B> operator+(A, B);

template <class A, class B, unsigned = A::kReads | B::kReads>
Product<A, B> operator*(A, B);

template <int Condition, class A, class B>
Choice<Condition, A, B> choose(Input<Condition>, A, B);

/// The forms that a formula takes for special values of its factors. The first is the general one.
template <class... Formulas>
struct Forms {
  /// The `kReads` of one form.
  static constexpr unsigned reads(int form) { return std::array{Formulas::kReads...}[form]; }
};

}  // namespace tilecast::formula
