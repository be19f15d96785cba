#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cpu/convert.h"
#include "cpu/gather.h"
#include "cpu/scratch.h"

namespace tilecast::cpu {

/// Hands one input to the kernel, run after run, as dense elements of the formula's type. Whatever
/// it has to prepare stays in its buffer, and is used again while runs ask for the same elements.
class Feed {
 public:
  Feed(const Call& call, const Tiling& tiling, int operand, Scratch& scratch);

  /// For Source::stride.
  std::int64_t stride() const { return access_ == Access::constant ? 0 : seen_bytes_; }

  bool is_buffered() const { return ready_ != nullptr; }

  /// `count` elements of the run that starts at `from`.
  const std::byte* fetch(const std::byte* from, std::int64_t count) {
    if (!is_buffered()) return from;
    if (from != held_from_ || count > held_count_) prepare(from, count);
    return ready_;
  }

  /// For when the memory that runs come from has changed.
  void forget() { held_from_ = nullptr; }

 private:
  void prepare(const std::byte* from, std::int64_t count);

  Access access_;
  int stored_bytes_;
  int seen_bytes_;
  Convert convert_;
  std::optional<Gather> gather_;
  std::byte* packed_ = nullptr;
  std::byte* ready_ = nullptr;
  const std::byte* held_from_ = nullptr;
  std::int64_t held_count_ = 0;
};

/// Fills a line with one element. The line has kLineBytes and no more.
inline void fill_line(const std::byte* element, int bytes, std::byte* line) {
  const int size = size_class(bytes);
  moves().repeat[size](element, {1, 0}, kLineBytes >> size, line);
}

}  // namespace tilecast::cpu
