#pragma once

#include <string>

namespace tilecast {

/// As one word for a POSIX shell, with quotes only where they may be needed.
std::string shell_word(const std::string& text);

}  // namespace tilecast
