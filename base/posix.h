// Owners for file descriptors and mappings.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

namespace tilecast {

/// Throws "what: the system's reason".
[[noreturn]] inline void throw_errno(const std::string& what, int error = errno) {
  throw std::system_error(error, std::generic_category(), what);
}

class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) close(fd_);
  }

  bool is_open() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

struct Unmap {
  std::size_t size;
  void operator()(char* data) const { munmap(data, size); }
};

using Mapping = std::unique_ptr<char, Unmap>;

/// Null if the system refuses, as it does for a size of 0.
inline Mapping map_memory(std::size_t size, int protection, int flags, int fd) {
  void* data = mmap(nullptr, size, protection, flags, fd, 0);
  return {data == MAP_FAILED ? nullptr : static_cast<char*>(data), Unmap{size}};
}

}  // namespace tilecast
