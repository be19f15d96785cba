#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/posix.h"
#include "base/temporary_file.h"

namespace tilecast {

/// Memory of a known size that becomes the content of a file on `commit`, and not before.
///
/// A regular file is replaced atomically, through any symbolic links. A device, a pipe or an open
/// descriptor (`-`, /dev/stdout) is written to instead. A std::runtime_error names the path.
class OutputFile {
 public:
  OutputFile(std::string path, std::size_t size);

  /// Aligned to a page. Null if the size is 0.
  char* data() const { return memory_.get(); }

  bool replaces_same_file_as(const OutputFile& other) const;

  /// All of `commit` that needs room on a disk. With several outputs, finish each before any is
  /// committed, so that one which fails leaves every file as it was.
  void finish();

  void commit();

 private:
  void open_destination();
  void allocate();
  int fd() const { return temporary_ ? temporary_->fd() : stream_.get(); }

  std::string path_;
  std::size_t size_;
  std::optional<TemporaryFile> temporary_;
  Descriptor stream_;
  Mapping memory_;
  bool maps_file_ = false;
  bool is_finished_ = false;
};

/// Writes a whole file in that way.
void save_file(const std::string& path, std::string_view bytes);

}  // namespace tilecast
