#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "cpu/loop/loop.h"

namespace tilecast::cpu {

/// A store that straddles two pages waits for every streaming store before it, which takes hundreds
/// of cycles. So buffers that get unaligned stores are kept within a page.
inline constexpr std::int64_t kPageBytes = 4 << 10;

/// Working memory for one thread's part of one call. Small calls fit in the object itself, on the
/// stack. The rest comes from a block that each thread allocates once and keeps. Only calls with
/// very many operands need more, and allocate it.
class Scratch {
 public:
  static constexpr std::int64_t kBlockBytes = 896 << 10;

  Scratch() {}  // NOLINT(modernize-use-equals-default): leaves `local_` uninitialised.
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() = default;

  /// Uninitialised, and aligned to a line. What can lie within one page does.
  template <class T = std::byte>
  T* take(std::int64_t count) {
    return reinterpret_cast<T*>(take_bytes(count * static_cast<std::int64_t>(sizeof(T))));
  }

  /// An object that lasts as long as the scratch, and is never destroyed.
  template <class T, class... Args>
  T* make(Args&&... args) {
    static_assert(std::is_trivially_destructible_v<T>);
    return std::construct_at(take<T>(1), std::forward<Args>(args)...);
  }

 private:
  std::byte* take_bytes(std::int64_t bytes);

  alignas(kLineBytes) std::array<std::byte, 12 << 10> local_;
  std::int64_t local_used_ = 0;
  std::int64_t block_used_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> extras_;
};

}  // namespace tilecast::cpu
