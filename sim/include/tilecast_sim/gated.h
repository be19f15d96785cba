// Gated activations: src0 times an activation of src1.
#pragma once

#include "tilecast_sim/library_tiling.h"
#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

void apply_gate(Gate gate, Type type, const Local& dst, const Local& src0, const Local& src1,
                float beta, const Local* scratch, uint32_t count, Site site);

template <Gate gate, class T>
void apply_gate(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                const AscendC::LocalTensor<T>& src1, float beta, const Local* scratch,
                uint32_t count, Site site) {
  static_assert(gate == Gate::relu || TILECAST_ALLOWS(T, TILECAST_TYPES_GATES),
                "on " TILECAST_PRODUCT
                ", a gated activation " TILECAST_WORDS_FOR(TILECAST_TYPES_GATES));
  static_assert(gate != Gate::relu || TILECAST_ALLOWS(T, TILECAST_TYPES_ReGlu),
                "on " TILECAST_PRODUCT
                ", a gated activation " TILECAST_WORDS_FOR(TILECAST_TYPES_ReGlu));
  apply_gate(gate, type_of<T>(), dst.tilecast_place(), src0.tilecast_place(), src1.tilecast_place(),
             beta, scratch, count, site);
}

}  // namespace tilecast_sim

namespace AscendC {

// The arguments after the first five are the parameters that follow `src1`.
#define TILECAST_GATE(Name, gate, beta, scratch, count, ...)                                   \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            __VA_ARGS__) {                                                                     \
    tilecast_sim::apply_gate<tilecast_sim::Gate::gate>(dst, src0, src1, beta, scratch, count,  \
                                                       site);                                  \
  }
#define TILECAST_TMP const LocalTensor<uint8_t>& tmp

TILECAST_GATE(GeGLU, gelu, 0, nullptr, src0.GetSize(), TILECAST_HERE)
TILECAST_GATE(GeGLU, gelu, 0, nullptr, count, uint32_t count, TILECAST_HERE)
TILECAST_GATE(GeGLU, gelu, 0, tilecast_sim::Scratch(tmp), src0.GetSize(), TILECAST_TMP,
              TILECAST_HERE)
TILECAST_GATE(GeGLU, gelu, 0, tilecast_sim::Scratch(tmp), count, TILECAST_TMP, uint32_t count,
              TILECAST_HERE)
TILECAST_GATE(ReGlu, relu, 0, nullptr, count, uint32_t count, TILECAST_HERE)
TILECAST_GATE(ReGlu, relu, 0, tilecast_sim::Scratch(tmp), count, TILECAST_TMP, uint32_t count,
              TILECAST_HERE)
TILECAST_GATE(SwiGLU, swish, beta, nullptr, src0.GetSize(), float beta, TILECAST_HERE)
TILECAST_GATE(SwiGLU, swish, beta, nullptr, count, float beta, uint32_t count, TILECAST_HERE)
TILECAST_GATE(SwiGLU, swish, beta, tilecast_sim::Scratch(tmp), src0.GetSize(), float beta,
              TILECAST_TMP, TILECAST_HERE)
TILECAST_GATE(SwiGLU, swish, beta, tilecast_sim::Scratch(tmp), count, float beta, TILECAST_TMP,
              uint32_t count, TILECAST_HERE)

#undef TILECAST_TMP
#undef TILECAST_GATE

}  // namespace AscendC
