#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "cpu/convert.h"
#include "cpu/gather.h"
#include "cpu/scratch.h"

namespace tilecast::cpu {

/// Hands one input to the kernel, run after run, as dense elements of the formula's type. Whatever
/// it has to prepare stays in a buffer for a while, in case another run asks for the same elements.
class Feed {
 public:
  Feed(const Call& call, const Tiling& tiling, int operand, Scratch& scratch);

  /// For Source::stride.
  std::int64_t stride() const { return access_ == Access::constant ? 0 : seen_bytes_; }

  bool is_buffered() const { return !buffers_.empty(); }

  /// `count` elements of the run that starts at `from`.
  const std::byte* fetch(const std::byte* from, std::int64_t count) {
    if (!is_buffered()) return from;
    for (const Buffer& buffer : buffers_) {
      if (buffer.from == from && buffer.count >= count) return buffer.data;
    }
    return replace_oldest(from, count);
  }

  /// For when the memory that runs come from has changed.
  void forget() {
    for (Buffer& buffer : buffers_) buffer.from = nullptr;
  }

 private:
  struct Buffer {
    std::byte* data;
    const std::byte* from;  ///< The run that it holds.
    std::int64_t count;
  };

  const std::byte* replace_oldest(const std::byte* from, std::int64_t count);
  void prepare(const std::byte* from, std::int64_t count, std::byte* to);

  Access access_;
  int stored_bytes_;
  int seen_bytes_;
  Convert convert_;
  std::optional<Gather> gather_;
  std::byte* unconverted_ = nullptr;  ///< Between a gather and a conversion.
  std::span<Buffer> buffers_;
  std::size_t oldest_ = 0;
};

}  // namespace tilecast::cpu
