// The operator table, made at compile time from the list of operator types.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/operator.h"
#include "ops/list.h"

namespace tilecast {

template <class... Ops>
constexpr auto make_table(ops::List<Ops...> /*list*/) {
  int index = 0;
  return std::array{Operator{Ops::signature(), index++, &Ops::form, &Ops::Forms::reads}...};
}

inline constexpr auto kOperators = make_table(ops::All{});

static_assert(
    std::ranges::all_of(kOperators,
                        [](const Operator& op) {
                          const std::array factors = {FactorKind::other, FactorKind::other};
                          return op.form(factors.data()) == 0 &&
                                 op.reads(0) == (1U << op.signature.input_count()) - 1;
                        }),
    "an operator's first form must be its general one");

template <class Op>
consteval const Operator& operator_for() {
  std::size_t index = 0;
  while (std::string_view(kOperators.at(index).signature.name) != Op::signature().name) ++index;
  return kOperators.at(index);
}

}  // namespace tilecast
