// Formulas as types. `decltype(x1 + alpha * x2)` spells an expression tree that each engine walks
// at compile time in its own way. The nodes hold nothing and the operators are never called, so
// they have no bodies and are as valid in device code as on the host.
//
// This header ships inside exported kernels: it is C++14 and uses no library.
#pragma once

namespace tilecast {
namespace formula {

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
  static constexpr int kCount = sizeof...(Formulas);

  /// The `kReads` of one form.
  static constexpr unsigned reads(int form) {
    const unsigned all[] = {Formulas::kReads...};
    return all[form];
  }
};

}  // namespace formula
}  // namespace tilecast
