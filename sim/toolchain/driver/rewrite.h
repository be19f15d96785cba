// Turns Ascend C into C++, with every token left on its line.
#pragma once

#include <string>
#include <string_view>

namespace tilecast_sim::driver {

/// What rewritten code needs to have included.
inline constexpr std::string_view kPrelude = "tilecast_sim/prelude.h";

/// Replaces launches and the qualifiers of device functions. Plain C++ comes back unchanged.
/// Throws SourceError.
std::string rewrite(std::string_view source);

/// Makes a C++ file of one that has not been preprocessed. What it includes is not rewritten, and a
/// qualifier that is spelled through a macro is not seen.
std::string rewrite_file(std::string_view text, std::string_view path);

}  // namespace tilecast_sim::driver
