#pragma once

#include <filesystem>
#include <string>

#include "base/interruption.h"

namespace tilecast {

/// A new folder under $TMPDIR, which the destructor removes with all that it holds. Signals are put
/// off until then. Declare it before any Process that writes to it.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }

  /// A new path on every call, which ends with `name`.
  std::string file(const std::string& name);

 private:
  InterruptionDelay delay_;
  std::filesystem::path path_;
  int files_ = 0;
};

}  // namespace tilecast
