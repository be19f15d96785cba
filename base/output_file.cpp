#include "base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <charconv>
#include <filesystem>
#include <stdexcept>

#include "base/files.h"

namespace tilecast {
namespace {

namespace fs = std::filesystem;

/// The N of /dev/fd/N, however that directory is spelled.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code ignored;
  if (!fs::equivalent(path.parent_path(), "/dev/fd", ignored)) return {};
  const std::string name = path.filename();
  int fd = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), fd);
  if (error != std::errc() || end != name.data() + name.size()) return {};
  return fd;
}

/// Follows links even to a file that does not exist yet, but stops at a descriptor: the file behind
/// /dev/stdout belongs to the shell, which may be appending to it.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; links <= kMaxLinks; ++links) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link || descriptor_named(path)) return path;
    path = path.parent_path() / next;
  }
  throw_errno("cannot open", ELOOP);
}

Descriptor checked(int fd) {
  if (fd < 0) throw_errno("cannot open");
  return Descriptor(fd);
}

/// Puts the path before the message of a failure.
template <class Action>
void naming(const std::string& path, const Action& action) {
  try {
    action();
  } catch (const std::system_error& error) {
    throw std::runtime_error(path + ": " + error.what());
  }
}

}  // namespace

OutputFile::OutputFile(std::string path, std::size_t size) : path_(std::move(path)), size_(size) {
  if (path_.empty()) throw std::runtime_error("the output's name is empty");
  naming(path_, [this] {
    open_destination();
    allocate();
  });
}

void OutputFile::open_destination() {
  const fs::path target = follow_links(path_);
  if (const auto fd = path_ == "-" ? STDOUT_FILENO : descriptor_named(target)) {
    stream_ = checked(dup(*fd));
    return;
  }
  struct stat status = {};
  if (stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    stream_ = checked(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    return;
  }
  // A rename would replace a write-protected file without complaint.
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) throw_errno("cannot write");
  temporary_.emplace(target);
}

void OutputFile::allocate() {
  constexpr int kReadWrite = PROT_READ | PROT_WRITE;
  if (size_ == 0) return;
  if (temporary_) {
    temporary_->reserve(size_);
    memory_ = map_memory(size_, kReadWrite, MAP_SHARED, fd());
    maps_file_ = memory_ != nullptr;
    if (maps_file_) return;
  }
  memory_ = map_memory(size_, kReadWrite, MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (!memory_) throw_errno("cannot hold " + std::to_string(size_) + " bytes");
}

bool OutputFile::replaces_same_file_as(const OutputFile& other) const {
  const auto place = [](const TemporaryFile& file) {
    return fs::weakly_canonical(fs::absolute(file.target()));
  };
  return temporary_ && other.temporary_ && place(*temporary_) == place(*other.temporary_);
}

void OutputFile::finish() {
  if (is_finished_) return;
  naming(path_, [this] {
    if (!maps_file_) write_all(fd(), {data(), size_}, "cannot write");
    memory_.reset();
    if (temporary_) temporary_->finish();
  });
  is_finished_ = true;
}

void OutputFile::commit() {
  finish();
  if (temporary_) naming(path_, [this] { temporary_->replace_target(); });
}

void save_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path, bytes.size());
  bytes.copy(file.data(), bytes.size());
  file.commit();
}

}  // namespace tilecast
