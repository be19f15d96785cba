// The numbers in a case's inputs.
#pragma once

#include "tools/judge/cases.h"

namespace tilecast::judge {

/// Large and rare values change their kind after this many elements, so rows of this length differ.
inline constexpr std::int64_t kRun = 128;

std::string_view name_of(Values values);
/// Throws ValueError, listing the names, for an unknown one.
Values values_named(std::string_view name);

/// Evenly spread bits, which depend only on `x`.
std::uint64_t scramble(std::uint64_t x);

/// False if the problem skips these values, or if they would be plain ones in this column.
bool is_worth_trying(const Problem& problem, const Column& column, Values values);

/// An element depends only on the seed, the attributes, its input and its index.
std::vector<Array> make_inputs(const Problem& problem, const Recipe& recipe, std::uint64_t seed);

}  // namespace tilecast::judge
