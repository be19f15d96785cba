// Turns a user's names into ones that code can have.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tilecast::starter {

/// Keeps each name that is in lower case and free in C++, in Python and in the code that we write.
/// The others get a new one.
std::vector<std::string> safe_names(const std::vector<std::string>& names);

/// Only lower-case letters, with single underscores between words. It is never empty.
std::string plain_words(std::string_view text);

}  // namespace tilecast::starter
