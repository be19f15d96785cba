#include "base/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

namespace tilecast {

InputFile::InputFile(const std::string& path)
    : file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  struct stat status = {};
  if (!file_.is_open() || fstat(file_.get(), &status) != 0) throw_errno("cannot open");
  // Standard input may have been read in part already.
  if (S_ISREG(status.st_mode) && lseek(file_.get(), 0, SEEK_CUR) == 0) {
    mapping_ = map_memory(status.st_size, PROT_READ, MAP_PRIVATE, file_.get());
  }
}

std::string_view InputFile::first(std::size_t count) {
  if (mapping_) return {mapping_.get(), std::min(count, mapping_.get_deleter().size)};
  read_up_to(count);
  return {buffer_.data(), std::min(count, buffer_.size())};
}

void InputFile::read_up_to(std::size_t count) {
  constexpr std::size_t kChunk = std::size_t{1} << 16;
  while (!ended_ && buffer_.size() < count) {
    const std::size_t filled = buffer_.size();
    buffer_.resize(std::min(count, filled + kChunk));
    const ssize_t got = read(file_.get(), buffer_.data() + filled, buffer_.size() - filled);
    if (got < 0 && errno != EINTR) throw_errno("cannot read");
    buffer_.resize(filled + std::max<ssize_t>(got, 0));
    ended_ = got == 0;
  }
}

}  // namespace tilecast
