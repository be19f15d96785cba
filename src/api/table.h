// The operator table, made at compile time from the list of operator types.
#pragma once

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

template <class Op>
consteval const Operator& operator_for() {
  std::size_t index = 0;
  while (std::string_view(kOperators.at(index).signature.name) != Op::signature().name) ++index;
  return kOperators.at(index);
}

}  // namespace tilecast
