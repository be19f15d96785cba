// Quantize, AntiQuantize and Dequantize: casts of a matrix with a scale and an offset for each
// part.
#pragma once

#include "tilecast_sim/cast.h"

namespace tilecast_sim {
namespace lanewise {

struct Scaling {
  enum class Parts : uint8_t { tensor, channel, token, group };

  const char* name;
  Operand dst, src, scale, offset;
  bool adds_first;  ///< The offset goes to the source, and not to the product.
  AscendC::RoundMode mode;
  Parts parts;
  bool groups_rows;
  uint32_t rows, columns, group;
};

void rescale(const Scaling& it, Site site);

}  // namespace lanewise
}  // namespace tilecast_sim

#if TILECAST_ARCH == 3510

// clang-format off
#define TILECAST_FORM(Name, adds_first, mode, ...)                                              \
  template <const Name##Config& config, class To, class From, class Scale, class Offset>        \
  void Name(const LocalTensor<To>& dst, const LocalTensor<From>& src, __VA_ARGS__,              \
            const Name##Params& params, TILECAST_HERE) {                                        \
    namespace lw = tilecast_sim::lanewise;                                                      \
    lw::rescale({#Name, lw::operand(dst), lw::operand(src), lw::operand(scale),                 \
                 config.hasOffset ? lw::operand(offset) : lw::Operand(), adds_first, mode,      \
                 static_cast<lw::Scaling::Parts>(config.policy), config.kDim == 0, params.m,    \
                 params.n, params.groupSize}, site);                                            \
  }
#define TILECAST_FACTORS const Scale& scale, const Offset& offset
#define TILECAST_SPACE const LocalTensor<uint8_t>& /*tmp*/
#define TILECAST_TYPES(Name, ...)                                                               \
  enum class Name##Policy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };          \
  struct Name##Config { Name##Policy policy; bool hasOffset = false; __VA_ARGS__; };            \
  struct Name##Params { uint32_t m; uint32_t n; uint32_t groupSize = 0; };

namespace AscendC {

TILECAST_TYPES(Quantize, RoundMode roundMode = RoundMode::CAST_RINT; int32_t kDim = 1)
TILECAST_FORM(Quantize, false, config.roundMode, TILECAST_FACTORS)
TILECAST_FORM(Quantize, false, config.roundMode, TILECAST_SPACE, TILECAST_FACTORS)

TILECAST_TYPES(AntiQuantize, int32_t kDim = 1)
TILECAST_FORM(AntiQuantize, true, RoundMode::CAST_RINT, TILECAST_FACTORS)
TILECAST_FORM(AntiQuantize, true, RoundMode::CAST_RINT, TILECAST_FACTORS, TILECAST_SPACE)

TILECAST_TYPES(Dequantize, int32_t kDim = 1)
TILECAST_FORM(Dequantize, true, RoundMode::CAST_RINT, TILECAST_FACTORS)
TILECAST_FORM(Dequantize, true, RoundMode::CAST_RINT, TILECAST_FACTORS, TILECAST_SPACE)
// clang-format on

}  // namespace AscendC

#undef TILECAST_TYPES
#undef TILECAST_SPACE
#undef TILECAST_FACTORS
#undef TILECAST_FORM
#endif
