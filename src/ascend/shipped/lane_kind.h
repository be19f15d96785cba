// How the vector unit holds each type for a formula. The host and the device both follow this
// choice. C++14, like tiling.h.
#pragma once

#include <cstdint>

#include "ascend/shipped/recipe.h"

namespace tilecast {
namespace ascend {

enum class Storage : std::uint8_t { f32, f16, bf16, f64, i8, u8, i16, i32, i64, boolean };

/// Each is a type in device/lanes.h.
enum class LaneKind : std::uint8_t {
  floats,
  words,
  word_pairs,
  halves_as_floats,
  bfloats_as_floats,
  halves,
  shorts,
  bytes,
  truths
};

constexpr int stored_bytes(LaneKind kind) {
  return kind <= LaneKind::word_pairs ? 4 : kind <= LaneKind::shorts ? 2 : 1;
}

constexpr int value_bytes(LaneKind kind) { return kind <= LaneKind::bfloats_as_floats ? 4 : 2; }

/// A formula that only moves values works on their bits, which also keeps NaN payloads. That is all
/// that the chip can do with f64.
template <class Formula>
constexpr LaneKind lane_kind(Storage type) {
  constexpr bool kMoves = !Formula::kComputes;
  // One step in half rounds just as it would by way of float.
  constexpr bool kIsOneStep = Shape<Formula>::kSteps == 1 && Shape<Formula>::kScaled == 0;
  constexpr LaneKind kHalves = kIsOneStep ? LaneKind::halves : LaneKind::halves_as_floats;
  // clang-format off
  switch (type) {
    case Storage::f32: return kMoves ? LaneKind::words : LaneKind::floats;
    case Storage::f16: return kMoves ? LaneKind::shorts : kHalves;
    case Storage::bf16: return kMoves ? LaneKind::shorts : LaneKind::bfloats_as_floats;
    case Storage::i8:
    case Storage::u8: return LaneKind::bytes;
    case Storage::i16: return LaneKind::shorts;
    case Storage::i64: return kMoves ? LaneKind::words : LaneKind::word_pairs;
    case Storage::boolean: return LaneKind::truths;
    default: return LaneKind::words;
  }
  // clang-format on
}

}  // namespace ascend
}  // namespace tilecast
