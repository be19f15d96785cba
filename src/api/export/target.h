// The chips that a kernel can be exported for.
#pragma once

#include <string_view>

namespace tilecast {

struct Target {
  std::string_view products;  ///< As in "Atlas A2/A3".
};

/// `chip` is as `--chip` takes it, or empty for the default. Throws ValueError for one that is
/// unknown, or that we have no kernels for.
Target target_for(std::string_view chip);

}  // namespace tilecast
