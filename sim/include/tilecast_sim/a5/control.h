// The control register of Ascend 950, and the sizes of its registers and UB.
#pragma once

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

/// What the control register says about results that do not fit their type.
struct Saturation {
  bool floats;            ///< Bit 48 is clear: half arithmetic and casts to floats saturate.
  bool integers;          ///< Bit 53 is set: integer arithmetic saturates.
  bool casts;             ///< Bit 59 is clear: casts to integers saturate.
  bool overrides_traits;  ///< Bit 60 is set: these govern a cast, and its own SatMode is ignored.
};

/// Of the running core.
Saturation saturation(Site site);

uint64_t read_control(Site site);
/// Replaces the bits that are set in `field`.
void write_control(uint64_t field, uint64_t bits, Site site);
void reset_control(uint64_t field, Site site);

uint32_t ub_size(Site site);

template <int first, int last>
constexpr uint64_t control_field() {
  static_assert(0 <= first && first <= last && last < 64,
                "the control register has the bits 0 to 63");
  return ~uint64_t{0} >> (63 - (last - first)) << first;
}

template <int first, int last>
constexpr uint64_t writable_control_field() {
  constexpr bool kIsSwitch =
      first == 45 || first == 48 || first == 50 || first == 53 || first == 59 || first == 60;
  static_assert((6 <= first && last <= 10) || (first == last && kIsSwitch),
                "a kernel may set the control bits 6 to 10, or one of 45, 48, 50, 53, 59 and 60");
  return control_field<first, last>();
}

}  // namespace tilecast_sim

inline int64_t get_ctrl(TILECAST_HERE) {
  return static_cast<int64_t>(tilecast_sim::read_control(site));
}

inline void set_ctrl(uint64_t value, TILECAST_HERE) {
  tilecast_sim::write_control(~uint64_t{0}, value, site);
}

namespace AscendC {

template <int8_t first, int8_t last>
TILECAST_ONLY_ON_950 void SetCtrlSpr(int64_t value, TILECAST_HERE) {
  tilecast_sim::write_control(tilecast_sim::writable_control_field<first, last>(),
                              static_cast<uint64_t>(value) << first, site);
}

template <int8_t first, int8_t last>
TILECAST_ONLY_ON_950 int64_t GetCtrlSpr(TILECAST_HERE) {
  const uint64_t bits = tilecast_sim::read_control(site);
  return static_cast<int64_t>((bits & tilecast_sim::control_field<first, last>()) >> first);
}

template <int8_t first, int8_t last>
void ResetCtrlSpr(TILECAST_HERE) {
  tilecast_sim::reset_control(tilecast_sim::writable_control_field<first, last>(), site);
}

constexpr uint32_t VECTOR_REG_WIDTH = 256;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t ONE_BLOCK_SIZE = 32;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return tilecast_sim::target::kUbBytes; }
inline uint32_t GetRuntimeUBSize(TILECAST_HERE) { return tilecast_sim::ub_size(site); }

}  // namespace AscendC
