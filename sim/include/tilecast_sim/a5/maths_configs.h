// The forms of the maths library that take a choice of algorithm. The simulator computes the true
// function for every choice.
#pragma once

#include "tilecast_sim/maths.h"

#define TILECAST_ALGORITHMS(Name, constant, ...) \
  enum class Name##Algo{__VA_ARGS__};            \
  struct Name##Config {                          \
    Name##Algo algo = {};                        \
  };                                             \
  constexpr Name##Config constant = {};

// `sources` and `names` are lists in brackets: the parameters after `dst`, and their names.
#define TILECAST_OPEN(...) __VA_ARGS__
#define TILECAST_FORM(Name, sources, names)                                    \
  template <class T, bool isReuseSource, const Name##Config& config>           \
  void Name(const LocalTensor<T>& dst, TILECAST_OPEN sources, TILECAST_HERE) { \
    Name<T, isReuseSource>(dst, TILECAST_OPEN names, site);                    \
  }
#define TILECAST_FORMS(Name, sources, names)                                                    \
  TILECAST_FORM(Name, sources, names)                                                           \
  TILECAST_FORM(Name, (TILECAST_OPEN sources, uint32_t count), (TILECAST_OPEN names, count))    \
  TILECAST_FORM(Name, (TILECAST_OPEN sources, const LocalTensor<uint8_t>& tmp),                 \
                (TILECAST_OPEN names, tmp))                                                     \
  TILECAST_FORM(Name, (TILECAST_OPEN sources, const LocalTensor<uint8_t>& tmp, uint32_t count), \
                (TILECAST_OPEN names, tmp, count))
#define TILECAST_UNARY(Name, ...)        \
  TILECAST_ALGORITHMS(Name, __VA_ARGS__) \
  TILECAST_FORMS(Name, (const LocalTensor<T>& src), (src))

namespace AscendC {

TILECAST_UNARY(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
TILECAST_UNARY(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TILECAST_UNARY(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
TILECAST_UNARY(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
TILECAST_UNARY(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

TILECAST_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
TILECAST_FORMS(Power, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1))
TILECAST_FORMS(Power, (const LocalTensor<T>& src0, const T& src1), (src0, src1))
TILECAST_FORMS(Power, (const T& src0, const LocalTensor<T>& src1), (src0, src1))

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};
TILECAST_FORMS(Fmod, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), (src0, src1))

}  // namespace AscendC

#undef TILECAST_UNARY
#undef TILECAST_FORMS
#undef TILECAST_FORM
#undef TILECAST_OPEN
#undef TILECAST_ALGORITHMS
