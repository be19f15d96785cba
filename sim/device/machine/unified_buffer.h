#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "sim/device/machine/mapping.h"

namespace tilecast_sim {

/// The memory of one core. It starts at a multiple of 4 GiB, so that a pointer into it, cut to 32
/// bits, is an address in UB as kernels expect.
class UnifiedBuffer {
 public:
  /// Full of garbage. Throws std::bad_alloc.
  explicit UnifiedBuffer(std::uint32_t bytes);
  UnifiedBuffer(const UnifiedBuffer&) = delete;
  UnifiedBuffer& operator=(const UnifiedBuffer&) = delete;
  ~UnifiedBuffer();

  std::uint32_t size() const { return size_; }
  std::uint64_t base() const { return base_; }
  std::byte* at(std::uint64_t address) const { return pointer_to(base_ + address); }

  /// Whether the host address is in UB, or lies beyond it where nothing else does.
  bool surrounds(std::uint64_t address) const { return address >> 32 == base_ >> 32; }

  /// Only what was written has to become garbage again for the next block.
  void note_write(Range bytes) { written_ = written_ | bytes; }

 private:
  std::unique_ptr<Mapping> mapping_;
  std::uint64_t base_;
  std::uint32_t size_;
  Range written_;
};

}  // namespace tilecast_sim
