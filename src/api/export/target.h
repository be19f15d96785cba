// The chips that a kernel can be exported for.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace tilecast {

struct Target {
  std::string_view products;  ///< As in "Atlas A2/A3".
  bool has_registers = false;
  /// The namespace of its own code within tilecast::ascend, as in "arch35::". It may be empty.
  std::string_view scope;
  std::string_view folder;  ///< Of that code's sources.

  /// As in "tiler.h".
  std::string source(std::string_view name) const { return std::string(folder).append(name); }

  /// Puts code into that namespace.
  std::string enclose(const std::string& code) const;
};

/// Atlas A2/A3, and then Ascend 950.
std::array<Target, 2> all_targets();

/// `chip` is as `--chip` takes it, or empty for the default. Throws ValueError for one that is
/// unknown, or that we have no kernels for.
Target target_for(std::string_view chip);

}  // namespace tilecast
