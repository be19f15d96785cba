// Compiled as C++14 and as C++17, without extensions: these headers ship inside exported kernels.
#include "core/formula.h"
#include "core/partial_shape.h"
#include "core/plan.h"
#include "core/signature.h"
#include "ops/list.h"

namespace tilecast {
namespace {

/// Templates are only checked in full once they are used.
template <class Op>
constexpr bool general_form_reads_every_input() {
  const FactorKind factors[kMaxFactors] = {FactorKind::other, FactorKind::other};  // NOLINT
  return Op::form(factors) == 0 && Op::Forms::reads(0) == (1U << Op::signature().input_count()) - 1;
}

constexpr bool holds_for_all(ops::List<> /*list*/) { return true; }

template <class First, class... Rest>
constexpr bool holds_for_all(ops::List<First, Rest...> /*list*/) {
  return general_form_reads_every_input<First>() && holds_for_all(ops::List<Rest...>());
}

static_assert(holds_for_all(ops::All()), "an operator's first form must be its general one");
static_assert(__cplusplus < 202002L, "this file is meant to be compiled as an older C++");

}  // namespace
}  // namespace tilecast
