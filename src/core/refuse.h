#pragma once

#include <fmt/core.h>

#include <string>

#include "core/signature.h"

namespace tilecast {

/// Throws `E` with a message that starts with the name of `who` refuses.
template <class E, class... Args>
[[noreturn, gnu::cold]] void refuse(const char* who, fmt::format_string<Args...> format,
                                    Args&&... args) {
  throw E(std::string(who) + ": " + fmt::format(format, std::forward<Args>(args)...));
}

template <class E, class... Args>
[[noreturn, gnu::cold]] void refuse(const Signature& signature, fmt::format_string<Args...> format,
                                    Args&&... args) {
  refuse<E>(signature.name, format, std::forward<Args>(args)...);
}

}  // namespace tilecast
