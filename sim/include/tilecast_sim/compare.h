// Comparisons, which give a bit for each element, and Select, which uses such bits.
#pragma once

#include "tilecast_sim/vector_call.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

/// Without a `dst`, the result goes to the compare register.
void compare(AscendC::CMPMODE mode, const Call& call);

/// The compare register stands in for `bits` if that is null, or else for a missing `src1`.
void select(AscendC::SELMODE mode, const Local* bits, const Call& call);

void store_compare_mask(const Local& to, Site site);
void load_compare_mask(const Local& from, Site site);

template <class T, class U>
void compare(const char* name, const AscendC::LocalTensor<U>& dst,
             const AscendC::LocalTensor<T>& src0, const Operand& src1, AscendC::CMPMODE mode,
             const Layout& layout, Site site) {
  // The result has a bit for each element, whatever type its tensor is declared with.
  const auto bits = dst.template ReinterpretCast<uint8_t>();
  compare(mode, {name, operand(bits), operand(src0), src1, layout, site});
}

template <class U>
const Local* selector(const AscendC::LocalTensor<U>& bits) {
  static_assert(std::is_integral<U>::value,
                "the mask of Select is a tensor of integers, with a bit for each element");
  return &bits.tilecast_place();
}

template <class T>
void select(const AscendC::LocalTensor<T>& dst, const Local* bits,
            const AscendC::LocalTensor<T>& src0, const Operand& src1, AscendC::SELMODE mode,
            const Layout& layout, Site site) {
  TILECAST_RUNS_ON(T, "Select", TILECAST_TYPES_Select);
  select(mode, bits, {"Select", operand(dst), operand(src0), src1, layout, site});
}

}  // namespace lanewise
}  // namespace tilecast_sim

#define TILECAST_COMPARE(name, Second, Params, TYPES)                                     \
  template <class T, class U, bool isSetMask = true>                                      \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const Second& src1,    \
            CMPMODE mode, tilecast_sim::Mask mask, int64_t repeats, const Params& params, \
            TILECAST_HERE) {                                                              \
    namespace lw = tilecast_sim::lanewise;                                                \
    TILECAST_RUNS_ON(T, "comparisons", TILECAST_TYPES_##TYPES);                           \
    lw::compare(#name, dst, src0, lw::operand(src1), mode,                                \
                lw::strided(mask.repeated(repeats, isSetMask), params), site);            \
  }                                                                                       \
  template <class T, class U>                                                             \
  void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const Second& src1,    \
            CMPMODE mode, int64_t count, TILECAST_HERE) {                                 \
    namespace lw = tilecast_sim::lanewise;                                                \
    TILECAST_RUNS_ON(T, "comparisons", TILECAST_TYPES_##TYPES);                           \
    lw::compare(#name, dst, src0, lw::operand(src1), mode, lw::dense(count), site);       \
  }

#define TILECAST_SELECT(Second)                                                                  \
  template <class T, class U, bool isSetMask = true>                                             \
  void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, \
              const Second& src1, SELMODE mode, tilecast_sim::Mask mask, int64_t repeats,        \
              const BinaryRepeatParams& params, TILECAST_HERE) {                                 \
    namespace lw = tilecast_sim::lanewise;                                                       \
    lw::select(dst, lw::selector(bits), src0, lw::operand(src1), mode,                           \
               lw::strided(mask.always_read(repeats, isSetMask), params), site);                 \
  }                                                                                              \
  template <class T, class U>                                                                    \
  void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, \
              const Second& src1, SELMODE mode, int64_t count, TILECAST_HERE) {                  \
    namespace lw = tilecast_sim::lanewise;                                                       \
    lw::select(dst, lw::selector(bits), src0, lw::operand(src1), mode, lw::dense(count), site);  \
  }

namespace AscendC {

TILECAST_COMPARE(Compare, LocalTensor<T>, BinaryRepeatParams, COMPARISONS)
TILECAST_COMPARE(CompareScalar, T, UnaryRepeatParams, SCALAR_COMPARISONS)
TILECAST_COMPARE(Compares, T, UnaryRepeatParams, SCALAR_COMPARISONS)
TILECAST_SELECT(LocalTensor<T>)
TILECAST_SELECT(T)

/// One repeat, into the compare register.
template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode,
             tilecast_sim::Mask mask, const BinaryRepeatParams& params, TILECAST_HERE) {
  TILECAST_RUNS_ON(T, "Compare into the register", TILECAST_TYPES_COMPARE_INTO_REGISTER);
  namespace lw = tilecast_sim::lanewise;
  lw::compare(mode, {"Compare",
                     {},
                     lw::operand(src0),
                     lw::operand(src1),
                     lw::strided(mask.repeated(1, isSetMask), params),
                     site});
}

template <class T>
void GetCmpMask(const LocalTensor<T>& dst, TILECAST_HERE) {
  tilecast_sim::lanewise::store_compare_mask(dst.tilecast_place(), site);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src, TILECAST_HERE) {
  tilecast_sim::lanewise::load_compare_mask(src.tilecast_place(), site);
}

/// The compare register holds the bits, or in mode 2 their address.
template <class T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            int64_t repeats, const BinaryRepeatParams& params, TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  lw::select(dst, nullptr, src0, lw::operand(src1), mode,
             lw::strided(tilecast_sim::Mask(0).repeated(repeats, false), params), site);
}

/// The compare register holds the scalar.
template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0,
            int64_t repeats, const BinaryRepeatParams& params, TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  lw::select(dst, lw::selector(bits), src0, {}, SELMODE::VSEL_TENSOR_SCALAR_MODE,
             lw::strided(tilecast_sim::Mask(0).repeated(repeats, false), params), site);
}

}  // namespace AscendC

#undef TILECAST_SELECT
#undef TILECAST_COMPARE
