// Keeps compiled kernels in the build cache.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace tilecast::judge {

/// Puts the library for `source` at `library`. If the cache lacks it, `compile` is to make it
/// there, and says whether it did. `source` lies in an entry of the cache, and includes only the
/// toolkit's headers and the system's.
void build_once(const std::filesystem::path& source, const std::string& toolkit,
                const std::string& architecture, const std::filesystem::path& library,
                const std::function<bool()>& compile);

}  // namespace tilecast::judge
