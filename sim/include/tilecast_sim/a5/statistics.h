// The forms that Ascend 950 adds to the library's functions of rows.
#pragma once

#include "tilecast_sim/norms.h"
#include "tilecast_sim/softmax_flash.h"

namespace AscendC {

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375F;
};

}  // namespace AscendC

namespace tilecast_sim {

struct ShiftedSoftmax {
  TypedTensor dst, mean, sum, max, src;
  /// The first piece has none of these.
  TypedTensor rescale, earlier_mean, earlier_sum, earlier_max;
};

void shifted_softmax(const ShiftedSoftmax& it, const AscendC::SoftMaxParams& params, Site site);

}  // namespace tilecast_sim

#if TILECAST_ARCH == 3510
// These come twice: with `sharedTmpBuffer` as the arguments here, and without.
#define TILECAST_FORMS(scratch, ...)                                                               \
  template <class T, class U, bool isUpdate = false, bool isReuseSource = false,                   \
            bool isBasicBlock = false, bool isDataFormatNZ = false,                                \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                     \
  void SoftmaxFlashV3(                                                                             \
      const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,            \
      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,          \
      const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,      \
      __VA_ARGS__ const SoftMaxTiling&, const SoftMaxParams& params, TILECAST_HERE) {              \
    static_assert(std::is_same<T(U), half(float)>::value && !isDataFormatNZ,                       \
                  "SoftmaxFlashV3 takes half in ND, with statistics in float");                    \
    static_cast<void>(scratch);                                                                    \
    using tilecast_sim::typed;                                                                     \
    tilecast_sim::shifted_softmax(                                                                 \
        {typed(dst), typed(mean), typed(sum), typed(max), typed(src), typed(expMax, isUpdate),     \
         typed(inMean, isUpdate), typed(inSum, isUpdate), typed(inMax, isUpdate)},                 \
        params, site);                                                                             \
  }                                                                                                \
  template <bool isReuseSource, const WelfordFinalizeConfig& config>                               \
  void WelfordFinalize(TILECAST_OPERANDS, __VA_ARGS__ const WelfordFinalizePara& shape,            \
                       TILECAST_HERE) {                                                            \
    tilecast_sim::welford_finalize(TILECAST_CALL(scratch), nullptr, shape, site);                  \
  }                                                                                                \
  template <bool isReuseSource, const WelfordFinalizeConfig& config>                               \
  void WelfordFinalize(TILECAST_OPERANDS, const LocalTensor<int32_t>& counts,                      \
                       __VA_ARGS__ const WelfordFinalizePara& shape, TILECAST_HERE) {              \
    tilecast_sim::welford_finalize(TILECAST_CALL(scratch), &counts.tilecast_place(), shape, site); \
  }
#define TILECAST_OPERANDS                                           \
  const LocalTensor<float>&mean, const LocalTensor<float>&variance, \
      const LocalTensor<float>&means, const LocalTensor<float>&squares
#define TILECAST_CALL(scratch)                                                \
  {                                                                           \
    mean.tilecast_place(), variance.tilecast_place(), means.tilecast_place(), \
        squares.tilecast_place(), scratch, config.isCorrection                \
  }

namespace AscendC {

TILECAST_FORMS(nullptr, )
TILECAST_FORMS(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )

}  // namespace AscendC

#undef TILECAST_CALL
#undef TILECAST_OPERANDS
#undef TILECAST_FORMS
#endif
