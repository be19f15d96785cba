// An operator's arguments and their rules, as data. C++14, since it is exported.
#pragma once

namespace tilecast {

constexpr int kMaxInputs = 4;
constexpr int kMaxFactors = 2;

/// What an input must be, and how it lines up with the output.
enum class Role {
  value,      ///< Broadcasts and promotes with the others.
  condition,  ///< Broadcasts, but is bool or u8 and stays out of promotion.
  column,     ///< A rank-1 value that runs down the output: [m] acts as [m, 1].
  row,        ///< A rank-1 value that runs across the output.
  expanded,   ///< A value that must expand to the shape which the other inputs give.
};

/// The unit axes imagined after an input's own when it is lined up with the output.
constexpr int trailing_axes(Role role) { return role == Role::column ? 1 : 0; }

struct Parameter {
  const char* name = nullptr;
  Role role = Role::value;
};

/// Unused entries of `inputs` and `factors` have no name. A factor is a plain number such as alpha;
/// it defaults to 1.
struct Signature {
  const char* name;
  const char* formula;  ///< For people to read.
  Parameter inputs[kMaxInputs];
  const char* factors[kMaxFactors];

  constexpr int input_count() const {
    int count = 0;
    while (count < kMaxInputs && inputs[count].name != nullptr) ++count;
    return count;
  }

  constexpr int factor_count() const {
    int count = 0;
    while (count < kMaxFactors && factors[count] != nullptr) ++count;
    return count;
  }
};

/// All that an operator may know about a factor when it picks a form of its formula.
enum class FactorKind { zero, one, other };

}  // namespace tilecast
