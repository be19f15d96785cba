#pragma once

#include <filesystem>

#include "base/posix.h"

namespace tilecast {

/// A hidden file that will replace `target`. Until then it is removed by the destructor, or by any
/// fatal signal that can be caught. Only one thread may make them.
class TemporaryFile {
 public:
  static constexpr int kMostAtOnce = 16;

  /// Makes the file beside `target`, with the target's mode and, where allowed, its owner.
  explicit TemporaryFile(std::filesystem::path target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  int fd() const { return file_.get(); }
  const std::filesystem::path& target() const { return target_; }

  /// Claims the disk space now. Running out while writing to a mapping would be a SIGBUS.
  void reserve(std::size_t size) const;

  /// Closes the file, after which only the rename is left to fail.
  void finish();

  void replace_target();

 private:
  void copy_permissions();

  std::filesystem::path target_;
  std::size_t slot_;
  Descriptor file_;
  bool target_exists_ = false;
  bool has_replaced_ = false;
};

}  // namespace tilecast
