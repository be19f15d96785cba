#pragma once

#include <cstddef>
#include <cstdint>

namespace tilecast::bench {

/// The memory of every tensor in a run. It asks for huge pages, as NumPy does for large arrays, and
/// is touched once at the start, so that no timing includes a page fault.
class Arena {
 public:
  /// Throws ValueError if the machine has less memory than that.
  explicit Arena(std::int64_t bytes);
  ~Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  std::uint8_t* data() const { return data_; }

 private:
  std::size_t mapped_bytes_;
  void* mapping_ = nullptr;
  std::uint8_t* data_ = nullptr;
};

}  // namespace tilecast::bench
