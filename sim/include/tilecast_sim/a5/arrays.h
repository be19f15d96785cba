// The routines that Ascend 950 adds to the library for padding, sorting and random numbers.
#pragma once

#include "tilecast_sim/a5/shared_tiling.h"
#include "tilecast_sim/vector_call.h"

namespace AscendC {

struct PadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;

  PadParams() = default;
  PadParams(uint16_t left, uint16_t right, int32_t value)
      : leftPad(left), rightPad(right), padValue(value) {}
};

struct UnPadParams {
  uint16_t leftPad = 0;
  uint16_t rightPad = 0;

  UnPadParams() = default;
  UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}
};

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

constexpr SortConfig DEFAULT_SORT_CONFIG = {};

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

void pad(const Operand& dst, const Operand& src, const Operand& filler,
         const AscendC::PadParams& params, const AscendC::tiling::PadTiling& shape, Site site);
void unpad(const Operand& dst, const Operand& src, const AscendC::UnPadParams& params,
           const AscendC::tiling::UnPadTiling& shape, Site site);
/// Without `src_index`, an element's index is its place.
void sort_values(const Operand& dst, const Operand& dst_index, const Operand& src,
                 const Operand& src_index, bool descends, uint32_t count, Site site);
void philox(const Operand& dst, const uint32_t* key, const uint32_t* counter, int rounds,
            const AscendC::PhiloxRandomParams& params, Site site);

}  // namespace lanewise
}  // namespace tilecast_sim

#if TILECAST_ARCH == 3510

using AscendC::tiling::PadTiling;
using AscendC::tiling::UnPadTiling;

#define TILECAST_SORT(to, from)                  \
  namespace lw = tilecast_sim::lanewise;         \
  TILECAST_TAKES(T, "Sort", TILECAST_TYPES_Max); \
  lw::sort_values(lw::operand(dst), to, lw::operand(src), from, config.isDescend, count, site)

// Each of these comes twice: with `sharedTmpBuffer` as the arguments here, and without.
#define TILECAST_FORMS(...)                                                                       \
  template <class T>                                                                              \
  void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,         \
           __VA_ARGS__ const tiling::PadTiling& shape, TILECAST_HERE) {                           \
    namespace lw = tilecast_sim::lanewise;                                                        \
    lw::pad(lw::operand(dst), lw::operand(src), lw::operand(static_cast<T>(params.padValue)),     \
            params, shape, site);                                                                 \
  }                                                                                               \
  template <class T>                                                                              \
  void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,     \
             __VA_ARGS__ const tiling::UnPadTiling& shape, TILECAST_HERE) {                       \
    namespace lw = tilecast_sim::lanewise;                                                        \
    lw::unpad(lw::operand(dst), lw::operand(src), params, shape, site);                           \
  }                                                                                               \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__ uint32_t count,     \
            TILECAST_HERE) {                                                                      \
    TILECAST_SORT({}, {});                                                                        \
  }                                                                                               \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>  \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex,                     \
            const LocalTensor<T>& src, __VA_ARGS__ uint32_t count, TILECAST_HERE) {               \
    TILECAST_SORT(lw::operand(dstIndex), {});                                                     \
  }                                                                                               \
  template <class T, class U, bool isReuseSource = false,                                         \
            const SortConfig& config = DEFAULT_SORT_CONFIG>                                       \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src, \
            const LocalTensor<U>& srcIndex, __VA_ARGS__ uint32_t count, TILECAST_HERE) {          \
    static_assert(std::is_integral<U>::value && sizeof(U) >= 4, "indices have 32 or 64 bits");    \
    TILECAST_SORT(lw::operand(dstIndex), lw::operand(srcIndex));                                  \
  }

namespace AscendC {

TILECAST_FORMS()
TILECAST_FORMS(const LocalTensor<uint8_t>& /*tmp*/, )

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& params, TILECAST_HERE) {
  static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom has 7 or 10 rounds");
  static_assert(tilecast_sim::is_among<T, uint32_t, int32_t, float>(),
                "PhiloxRandom gives uint32_t, int32_t or float");
  namespace lw = tilecast_sim::lanewise;
  lw::philox(lw::operand(dst), key, counter, Rounds, params, site);
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  uint16_t count, TILECAST_HERE) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count}, site);
}

}  // namespace AscendC

#undef TILECAST_FORMS
#undef TILECAST_SORT
#endif
