#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/posix.h"

namespace tilecast {

/// The bytes of a file. A regular file is mapped. Anything else is read only as far as is asked, so
/// neither an endless stream nor a header that claims terabytes can use up the memory.
class InputFile {
 public:
  /// "-" is standard input. Errors are std::system_error, and leave naming the file to the caller.
  explicit InputFile(const std::string& path);

  /// The first `count` bytes, or all if there are fewer. Valid until a call with a larger count.
  std::string_view first(std::size_t count);

 private:
  void read_up_to(std::size_t count);

  Descriptor file_;
  Mapping mapping_;
  std::vector<char> buffer_;
  bool ended_ = false;
};

}  // namespace tilecast
