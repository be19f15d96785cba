// LayerNorm and its kin, their gradients, and Welford's running mean and variance.
#pragma once

#include "tilecast_sim/norm_tiling.h"
#include "tilecast_sim/row_functions.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};

constexpr LayerNormConfig GetLayerNormNormalConfig() { return {}; }
constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
  return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
constexpr NormalizeConfig NLCFG_NORM = GetNormalizeConfig(false, false);
constexpr NormalizeConfig NLCFG_NOBETA = GetNormalizeConfig(true, false);
constexpr NormalizeConfig NLCFG_NOGAMMA = GetNormalizeConfig(false, true);
constexpr NormalizeConfig NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};

constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec;
  float rRecWithCorrection = 0;  ///< For Ascend 950.
};

}  // namespace AscendC

namespace tilecast_sim {

template <class T>
constexpr Type norm_type() {
  constexpr bool is_new = TILECAST_ARCH == 3510 && std::is_same<T, bfloat16_t>::value;
  return is_new ? Type::bf16 : row_type<std::conditional_t<is_new, float, T>>();
}

/// The result is `(src - mean) / sqrt(variance + epsilon) * gamma + beta`.
struct NormCall {
  TypedTensor dst, src, mean, variance, gamma, beta;
  const Local* scratch;
  float epsilon;
  bool reuses_source;
  TypedTensor rstd = {};  ///< For the reciprocal of that square root.
};

void layer_norm(const NormCall& it, const LayerNormTiling& tiling, Site site);
void layer_norm(const NormCall& it, const AscendC::LayerNormPara& shape,
                const LayerNormSeparateTiling& tiling, Site site);
/// Here the mean and the variance are inputs.
void normalize(const NormCall& it, const AscendC::NormalizePara& shape, Site site);
/// Normalises `alpha * src + addend`.
void deep_norm(const NormCall& it, float alpha, const Local& addend, const DeepNormTiling& tiling,
               bool is_basic_block, Site site);
void group_norm(const NormCall& it, const GroupNormTiling& tiling, Site site);
void batch_norm(const NormCall& it, const BatchNormTiling& tiling, Site site);

/// `it.dst` takes the gradient of the source, and `normalised` the source before gamma and beta.
void layer_norm_gradient(const NormCall& it, const Local& normalised, const Local& gradient,
                         const LayerNormGradTiling& tiling, Site site);
void layer_norm_weight_gradients(Type type, const Local& of_gamma, const Local& of_beta,
                                 const Local& normalised, const Local& gradient,
                                 const Local* scratch, const LayerNormGradBetaTiling& tiling,
                                 Site site);

/// Until WelfordFinalize, a "variance" is a sum of squared deviations.
struct WelfordCall {
  Local mean, variance, earlier_mean, earlier_variance;
  const Local* scratch;
  bool is_corrected = false;
};

void welford_update(const WelfordCall& it, Type type, const Local& src,
                    const AscendC::WelfordUpdateParam& shape, bool copies_rest, bool reuses_source,
                    Site site);
void welford_finalize(const WelfordCall& it, const Local* counts,
                      const AscendC::WelfordFinalizePara& shape, Site site);

template <class T>
TypedTensor norm_result(const AscendC::LocalTensor<T>& tensor) {
  return {&tensor.tilecast_place(), norm_type<T>()};
}

}  // namespace tilecast_sim

namespace AscendC {

#define TILECAST_NORM_OPERANDS                                                        \
  const LocalTensor<T>&dst, const LocalTensor<T>&mean, const LocalTensor<T>&variance, \
      const LocalTensor<T>&src
#define TILECAST_NORM_CALL(scratch)                                                           \
  tilecast_sim::NormCall {                                                                    \
    tilecast_sim::norm_result(dst), tilecast_sim::typed(src), tilecast_sim::typed(mean),      \
        tilecast_sim::typed(variance), tilecast_sim::typed(gamma), tilecast_sim::typed(beta), \
        scratch, static_cast<float>(epsilon), isReuseSource                                   \
  }
#define TILECAST_RSTD_CALL(variance, scratch)                                                 \
  static_assert(sizeof(U) >= sizeof(T), "gamma and beta of floats are floats");               \
  static_assert(!config.isOnlyOutput, "on " TILECAST_PRODUCT ", isOnlyOutput must be false"); \
  using tilecast_sim::typed;                                                                  \
  const tilecast_sim::NormCall call = {                                                       \
      tilecast_sim::norm_result(dst),                                                         \
      typed(src),                                                                             \
      typed(mean),                                                                            \
      variance,                                                                               \
      {config.isNoGamma ? nullptr : &gamma.tilecast_place(), tilecast_sim::norm_type<U>()},   \
      typed(beta, !config.isNoBeta),                                                          \
      scratch,                                                                                \
      epsilon,                                                                                \
      false,                                                                                  \
      typed(rstd)}
#define TILECAST_WELFORD_OPERANDS(U)                                                     \
  const LocalTensor<U>&mean, const LocalTensor<U>&variance, const LocalTensor<U>&inMean, \
      const LocalTensor<U>&inVariance
#define TILECAST_WELFORD_CALL(scratch)                                         \
  tilecast_sim::WelfordCall {                                                  \
    mean.tilecast_place(), variance.tilecast_place(), inMean.tilecast_place(), \
        inVariance.tilecast_place(), scratch                                   \
  }

// Each of these comes twice: with `sharedTmpBuffer` as the last arguments here, and without.
#define TILECAST_NORMS(scratch, ...)                                                              \
  template <class T, bool isReuseSource = false>                                                  \
  void LayerNorm(TILECAST_NORM_OPERANDS, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, \
                 __VA_ARGS__ const T epsilon, const LayerNormTiling& shape, TILECAST_HERE) {      \
    tilecast_sim::layer_norm(TILECAST_NORM_CALL(scratch), shape, site);                           \
  }                                                                                               \
  template <class U, class T, bool isReuseSource = false,                                         \
            const LayerNormConfig& config = LNCFG_NORM>                                           \
  void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean,                       \
                 const LocalTensor<float>& rstd, const LocalTensor<T>& src,                       \
                 const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,          \
                 __VA_ARGS__ const LayerNormPara& shape, const LayerNormSeparateTiling& pieces,   \
                 TILECAST_HERE) {                                                                 \
    TILECAST_RSTD_CALL({}, scratch);                                                              \
    tilecast_sim::layer_norm(call, shape, pieces, site);                                          \
  }                                                                                               \
  template <class U, class T, bool isReuseSource = false,                                         \
            const NormalizeConfig& config = NLCFG_NORM>                                           \
  void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd,                       \
                 const LocalTensor<float>& mean, const LocalTensor<float>& variance,              \
                 const LocalTensor<T>& src, const LocalTensor<U>& gamma,                          \
                 const LocalTensor<U>& beta, __VA_ARGS__ float epsilon,                           \
                 const NormalizePara& shape, TILECAST_HERE) {                                     \
    TILECAST_RSTD_CALL(typed(variance), scratch);                                                 \
    tilecast_sim::normalize(call, shape, site);                                                   \
  }                                                                                               \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                       \
  void DeepNorm(TILECAST_NORM_OPERANDS, const LocalTensor<T>& gx, const LocalTensor<T>& beta,     \
                const LocalTensor<T>& gamma, __VA_ARGS__ const T alpha, const T epsilon,          \
                const DeepNormTiling& shape, TILECAST_HERE) {                                     \
    tilecast_sim::deep_norm(TILECAST_NORM_CALL(scratch), static_cast<float>(alpha),               \
                            gx.tilecast_place(), shape, isBasicBlock, site);                      \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void GroupNorm(TILECAST_NORM_OPERANDS, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, \
                 __VA_ARGS__ const T epsilon, const GroupNormTiling& shape, TILECAST_HERE) {      \
    tilecast_sim::group_norm(TILECAST_NORM_CALL(scratch), shape, site);                           \
  }                                                                                               \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                       \
  void BatchNorm(TILECAST_NORM_OPERANDS, const LocalTensor<T>& gamma, const LocalTensor<T>& beta, \
                 __VA_ARGS__ const T epsilon, const BatchNormTiling& shape, TILECAST_HERE) {      \
    tilecast_sim::batch_norm(TILECAST_NORM_CALL(scratch), shape, site);                           \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void LayerNormGrad(                                                                             \
      const LocalTensor<T>& dst, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,     \
      const LocalTensor<T>& src, const LocalTensor<T>& variance, const LocalTensor<T>& mean,      \
      const LocalTensor<T>& gamma, __VA_ARGS__ T epsilon, const LayerNormGradTiling& shape,       \
      const LayerNormGradShapeInfo& = {}, TILECAST_HERE) {                                        \
    using tilecast_sim::typed;                                                                    \
    tilecast_sim::layer_norm_gradient({tilecast_sim::norm_result(dst),                            \
                                       typed(src),                                                \
                                       typed(mean),                                               \
                                       typed(variance),                                           \
                                       typed(gamma),                                              \
                                       {},                                                        \
                                       scratch,                                                   \
                                       static_cast<float>(epsilon),                               \
                                       isReuseSource},                                            \
                                      resForGamma.tilecast_place(), dy.tilecast_place(), shape,   \
                                      site);                                                      \
  }                                                                                               \
  template <class T, bool isReuseSource = false>                                                  \
  void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta,             \
                         const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,             \
                         __VA_ARGS__ const LayerNormGradBetaTiling& shape, TILECAST_HERE) {       \
    tilecast_sim::layer_norm_weight_gradients(                                                    \
        tilecast_sim::row_type<T>(), pdGamma.tilecast_place(), pdBeta.tilecast_place(),           \
        resForGamma.tilecast_place(), dy.tilecast_place(), scratch, shape, site);                 \
  }                                                                                               \
  template <class T, class U, bool isReuseSource = false,                                         \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                             \
  void WelfordUpdate(TILECAST_WELFORD_OPERANDS(U), const LocalTensor<T>& src,                     \
                     __VA_ARGS__ const WelfordUpdateParam& shape, TILECAST_HERE) {                \
    static_assert(std::is_same<U, float>::value, "Welford's means and variances are floats");     \
    tilecast_sim::welford_update(TILECAST_WELFORD_CALL(scratch), tilecast_sim::norm_type<T>(),    \
                                 src.tilecast_place(), shape, config.isInplace, isReuseSource,    \
                                 site);                                                           \
  }                                                                                               \
  template <bool isReuseSource = false>                                                           \
  void WelfordFinalize(TILECAST_WELFORD_OPERANDS(float),                                          \
                       __VA_ARGS__ const WelfordFinalizePara& shape, TILECAST_HERE) {             \
    tilecast_sim::welford_finalize(TILECAST_WELFORD_CALL(scratch), nullptr, shape, site);         \
  }                                                                                               \
  template <bool isReuseSource = false>                                                           \
  void WelfordFinalize(TILECAST_WELFORD_OPERANDS(float), const LocalTensor<int32_t>& counts,      \
                       __VA_ARGS__ const WelfordFinalizePara& shape, TILECAST_HERE) {             \
    tilecast_sim::welford_finalize(TILECAST_WELFORD_CALL(scratch), &counts.tilecast_place(),      \
                                   shape, site);                                                  \
  }

TILECAST_NORMS(nullptr, )
TILECAST_NORMS(&tmp.tilecast_place(), const LocalTensor<uint8_t>& tmp, )

#undef TILECAST_NORMS
#undef TILECAST_WELFORD_CALL
#undef TILECAST_WELFORD_OPERANDS
#undef TILECAST_RSTD_CALL
#undef TILECAST_NORM_CALL
#undef TILECAST_NORM_OPERANDS

}  // namespace AscendC
