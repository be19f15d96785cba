// What to tell someone who wrote what formulas do not have.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tilecast::formula {

/// A token in quotes, cut short if it is long.
std::string quoted(std::string_view token);

/// Why a word or a sign is refused wherever it stands, with the spelling to use.
std::optional<std::string> refusal_of(std::string_view token);

std::string describe_unknown_function(std::string_view name);

/// For a text that starts with a character outside printable ASCII.
std::string describe_stray_character(std::string_view text);

/// As in "; did you mean 'exp'?", or nothing if no candidate is near.
std::string suggest(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace tilecast::formula
