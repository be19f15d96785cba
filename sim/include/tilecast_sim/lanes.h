// The ways in which a vector call says which lanes it works on.
#pragma once

#include "tilecast_sim/tensor.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

}  // namespace AscendC

namespace tilecast_sim {

/// Counts and repeats are wider here than in the vendor's headers, so that a value which the card
/// would truncate can be reported.
struct Lanes {
  enum class Form : uint8_t { count, first_lanes, bits };

  Form form;
  bool sets_mask;    ///< If not, the mask register applies.
  uint64_t mask[2];  ///< Or in the first, the count or the number of lanes.
  int64_t repeats;
};

inline Lanes counted(int64_t count, bool sets_mask = true) {
  return {Lanes::Form::count, sets_mask, {static_cast<uint64_t>(count), 0}, 1};
}

/// The mask parameter of a strided call: a number of lanes, or an array with a bit for each.
class Mask {
 public:
  template <class T,
            std::enable_if_t<std::is_arithmetic<T>::value || std::is_enum<T>::value, int> = 0>
  Mask(T lanes) : first_(static_cast<uint64_t>(lanes)) {}
  template <class T, std::enable_if_t<std::is_same<T, uint64_t>::value, int> = 0>
  Mask(const T* bits) : bits_(bits) {}

  Lanes repeated(int64_t repeats, bool sets_mask = true) const {
    if (bits_ == nullptr || !sets_mask)
      return {Lanes::Form::first_lanes, sets_mask, {first_, 0}, repeats};
    return {Lanes::Form::bits, true, {bits_[0], bits_[1]}, repeats};
  }
  /// For a call that reads its mask even when `isSetMask` is false.
  Lanes always_read(int64_t repeats, bool sets_mask) const {
    Lanes lanes = repeated(repeats);
    lanes.sets_mask = sets_mask;
    return lanes;
  }

 private:
  uint64_t first_ = 0;
  const uint64_t* bits_ = nullptr;
};

void set_counter_mode(bool on, Site site);
void set_mask(uint64_t low, uint64_t high, Site site);
void set_mask_lanes(int64_t lanes, uint32_t width, Site site);

}  // namespace tilecast_sim

namespace AscendC {

inline void SetMaskCount(TILECAST_HERE) { tilecast_sim::set_counter_mode(true, site); }
inline void SetMaskNorm(TILECAST_HERE) { tilecast_sim::set_counter_mode(false, site); }
inline void ResetMask(TILECAST_HERE) { tilecast_sim::set_mask(~0ULL, ~0ULL, site); }

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, TILECAST_HERE) {
  tilecast_sim::set_mask(low, high, site);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t length, TILECAST_HERE) {
  if (mode == MaskMode::COUNTER) {
    tilecast_sim::set_mask(static_cast<uint32_t>(length), 0, site);
  } else {
    tilecast_sim::set_mask_lanes(length, 8 * sizeof(T), site);
  }
}

}  // namespace AscendC
