#pragma once

#include <filesystem>

#include "base/posix.h"

namespace tilecast {

/// A hidden file that will replace `target`. Until then it is removed by the destructor, or by any
/// fatal signal that can be caught. A process has at most one at a time.
class TemporaryFile {
 public:
  /// Makes the file beside `target`, with the target's mode and, where allowed, its owner.
  explicit TemporaryFile(std::filesystem::path target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  int fd() const { return file_.get(); }

  /// Claims the disk space now. Running out while writing to a mapping would be a SIGBUS.
  void reserve(std::size_t size) const;

  void replace_target();

 private:
  void copy_permissions();

  std::filesystem::path target_;
  Descriptor file_;
  bool target_exists_ = false;
};

}  // namespace tilecast
