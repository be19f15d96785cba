// Softmax over a row that arrives in pieces, and the gradient of softmax.
#pragma once

#include "tilecast_sim/row_functions.h"
#include "tilecast_sim/softmax_tiling.h"

namespace tilecast_sim {

struct FlashCall {
  TypedTensor sum, max;
  TypedTensor rescale;  ///< The factor for the results of earlier pieces.
  TypedTensor earlier_sum, earlier_max;
  TypedTensor own_max;  ///< The maximum of this piece alone.
  bool updates;         ///< Whether there are earlier pieces.
  bool divides;         ///< SoftmaxFlash divides by the sum. SoftmaxFlashV2 does not.
  bool packs;           ///< One element for each row's statistic, instead of a block.
};

void flash_softmax(const RowCall& it, const FlashCall& flash, Site site);
/// With `is_front`, the result is just a block for each row, with the sum of the products.
void softmax_gradient(const RowCall& it, const Local& gradient, bool is_front, Site site);

}  // namespace tilecast_sim

namespace AscendC {

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t typeSize,
                                                 uint32_t statisticSize, uint32_t space,
                                                 bool /*isUpdate*/ = false,
                                                 bool isBasicBlock = false,
                                                 bool /*isDataFormatNZ*/ = false,
                                                 bool isFlashOutputBrc = false) {
  return tilecast_sim::split_flash_v2(shape.srcM, shape.srcK, typeSize, statisticSize, space,
                                      isBasicBlock, isFlashOutputBrc);
}

#define TILECAST_FLASH_OPERANDS                                                                    \
  const LocalTensor<Statistic>&sum, const LocalTensor<Statistic>&max, const LocalTensor<Data>&src, \
      const LocalTensor<Data>&expMax, const LocalTensor<Statistic>&inSum,                          \
      const LocalTensor<Statistic>&inMax
#define TILECAST_FLASH(Name, config, isDataFormatNZ, scratch, ownMax, divides)                   \
  static_assert(sizeof(Statistic) >= sizeof(Data), "the sums and maxima of floats are floats");  \
  using tilecast_sim::typed;                                                                     \
  tilecast_sim::flash_softmax(tilecast_sim::softmax_call<config, isBasicBlock, isDataFormatNZ>(  \
                                  #Name, dst, src, scratch, shape),                              \
                              {typed(sum), typed(max), typed(expMax, isUpdate),                  \
                               typed(inSum, isUpdate), typed(inMax, isUpdate), ownMax, isUpdate, \
                               divides, config.mode != SoftmaxMode::SOFTMAX_NORMAL},             \
                              site)

// Each of these comes twice: with `sharedTmpBuffer` as the last arguments here, and without.
#define TILECAST_SOFTMAX_FORMS(scratch, ...)                                                   \
  template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class Data, \
            class Statistic>                                                                   \
  void SoftmaxFlash(const LocalTensor<Data>& dst, TILECAST_FLASH_OPERANDS,                     \
                    __VA_ARGS__ const SoftMaxTiling&, bool isUpdate = false,                   \
                    const SoftMaxShapeInfo& shape = {}, TILECAST_HERE) {                       \
    TILECAST_FLASH(SoftmaxFlash, SOFTMAX_DEFAULT_CFG, false, scratch, {}, true);               \
  }                                                                                            \
  template <class T = void, bool isUpdate = false, bool isReuseSource = false,                 \
            bool isBasicBlock = false, bool isDataFormatNZ = false,                            \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Statistic>    \
  void SoftmaxFlashV2(const LocalTensor<Data>& dst, TILECAST_FLASH_OPERANDS,                   \
                      __VA_ARGS__ const SoftMaxTiling&, const SoftMaxShapeInfo& shape = {},    \
                      TILECAST_HERE) {                                                         \
    TILECAST_FLASH(SoftmaxFlashV2, config, isDataFormatNZ, scratch, {}, false);                \
  }                                                                                            \
  template <class T = void, bool isUpdate = false, bool isReuseSource = false,                 \
            bool isBasicBlock = false, bool isDataFormatNZ = false,                            \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class Data, class Statistic>    \
  void SoftmaxFlashV2(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& reduceMax,   \
                      TILECAST_FLASH_OPERANDS, __VA_ARGS__ const SoftMaxTiling&,               \
                      const SoftMaxShapeInfo& shape = {}, TILECAST_HERE) {                     \
    if (config.mode == SoftmaxMode::SOFTMAX_NORMAL) return; /* As the vendor's does. */        \
    TILECAST_FLASH(SoftmaxFlashV2, config, false, scratch, typed(reduceMax, isUpdate), false); \
  }                                                                                            \
  template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>                  \
  void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                      \
                   const LocalTensor<T>& src, __VA_ARGS__ const SoftMaxTiling&,                \
                   bool isFront = false, const SoftMaxShapeInfo& shape = {}, TILECAST_HERE) {  \
    tilecast_sim::softmax_gradient(                                                            \
        tilecast_sim::softmax_call<SOFTMAX_DEFAULT_CFG, false, isDataFormatNZ>(                \
            "SoftmaxGrad", dst, src, scratch, shape),                                          \
        grad.tilecast_place(), isFront, site);                                                 \
  }                                                                                            \
  template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>                   \
  void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad,                 \
                        const LocalTensor<T>& src, __VA_ARGS__ const SoftMaxTiling&,           \
                        const SoftMaxShapeInfo& shape = {}, TILECAST_HERE) {                   \
    tilecast_sim::softmax_gradient(                                                            \
        tilecast_sim::softmax_call<SOFTMAX_DEFAULT_CFG, isBasicBlock, isDataFormatNZ>(         \
            "SoftmaxGradFront", dst, src, scratch, shape),                                     \
        grad.tilecast_place(), true, site);                                                    \
  }

TILECAST_SOFTMAX_FORMS(nullptr, )
TILECAST_SOFTMAX_FORMS(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )

#undef TILECAST_SOFTMAX_FORMS
#undef TILECAST_FLASH
#undef TILECAST_FLASH_OPERANDS

}  // namespace AscendC
