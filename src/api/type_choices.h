// The types that an exported or judged kernel takes: what `--dtypes` lists.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/callee.h"
#include "formula/typing.h"

namespace tilecast {

/// One type for each input of a formula. A `number` has the type f64.
using TypeChoice = std::vector<formula::InputType>;

/// The entries of `--dtypes`.
std::vector<std::string> split_entries(const std::string& list);

/// An entry is one type for all the named inputs, or one for each, joined by `+`. Throws ValueError
/// for a bad one.
TypeChoice parse_type_choice(const std::vector<std::string>& inputs, std::string_view entry);

/// Each choice once. With no entries, they are f32 and f16. Throws ValueError for a bad entry, or
/// if the entries differ in their numbers.
std::vector<TypeChoice> parse_type_choices(const Fused& formula,
                                           const std::vector<std::string>& entries);

/// As an entry spells it.
std::string to_text(const TypeChoice& choice);

}  // namespace tilecast
