#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// Working memory for one thread's part of one call. Small calls fit in the object itself, on the
/// stack. The rest comes from a block that each thread allocates once and keeps.
class Scratch {
 public:
  static constexpr std::int64_t kBlockBytes = 896 << 10;

  Scratch() {}  // NOLINT(modernize-use-equals-default): leaves `local_` uninitialised.
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

  /// Uninitialised, and aligned to a line.
  template <class T = std::byte>
  T* take(std::int64_t count) {
    return reinterpret_cast<T*>(take_bytes(count * static_cast<std::int64_t>(sizeof(T))));
  }

 private:
  std::byte* take_bytes(std::int64_t bytes);

  alignas(kLineBytes) std::array<std::byte, 12 << 10> local_;
  std::int64_t local_used_ = 0;
  std::int64_t block_used_ = 0;
};

}  // namespace tilecast::cpu
