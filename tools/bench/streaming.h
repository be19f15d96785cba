// Plain loops that only move bytes. The fastest of them is the limit that a case is held against.
// They share nothing with the engine but its threads.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace tilecast::bench {

/// The loops move whole steps, so each buffer must be aligned and padded to a multiple of this.
inline constexpr std::int64_t kStreamStep = 256;

/// What the output's lines start from, before the inputs are folded in. It must not be zero: AMD
/// processors write lines of zeros nearly twice as fast as any that a real result would hold.
alignas(64) inline constexpr std::array<std::uint32_t, 16> kStreamPattern = [] {
  std::array<std::uint32_t, 16> words{};
  for (std::uint32_t i = 0; i < words.size(); ++i) words[i] = (i + 1) * 0x9E3779B9;
  return words;
}();

/// Buffers of any lengths, and at most kMostInputs and kMostOutputs of them.
struct Traffic {
  std::vector<std::span<const std::uint8_t>> inputs;
  std::vector<std::span<std::uint8_t>> outputs;
};

struct StreamingLoop {
  bool bypass_cache;   ///< Non-temporal stores.
  int prefetch_bytes;  ///< How far ahead to prefetch; 0 leaves it to the hardware.
};

inline constexpr std::array<StreamingLoop, 6> kStreamingLoops = {
    {{false, 0}, {false, 512}, {false, 2048}, {true, 0}, {true, 512}, {true, 2048}}};

/// Reads every input byte once and writes every output byte once, on the library's threads. The
/// outputs hold the XOR of the inputs and kStreamPattern. Each buffer is moved at its own pace, so
/// that all end together.
void stream(const Traffic& traffic, const StreamingLoop& loop);

}  // namespace tilecast::bench
