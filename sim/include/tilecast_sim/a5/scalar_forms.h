// On Ascend 950 a call's scalar may stand on either side, and may be the first element of a tensor.
#pragma once

#include "tilecast_sim/compare.h"
#include "tilecast_sim/vector.h"

namespace AscendC {

struct BinaryDefaultType {};

/// Which of two tensors stands for the scalar.
struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

/// Gives the call with a tensor as `src0` and a number as `src1`.
Call with_scalar_last(Call call, int scalar_index);
void duplicate_first(Call call);

/// The elements of whichever source is a tensor.
template <class A, class B>
struct TensorSide {};
template <class T, class B>
struct TensorSide<AscendC::LocalTensor<T>, B> {
  using Element = T;
};
template <class A, class T>
struct TensorSide<A, AscendC::LocalTensor<T>> {
  using Element = T;
};
template <class T>
struct TensorSide<AscendC::LocalTensor<T>, AscendC::LocalTensor<T>> {
  using Element = T;
};

template <class T>
Operand side(const AscendC::LocalTensor<T>& tensor) {
  return operand(tensor);
}
template <class T, class Number, std::enable_if_t<std::is_constructible<T, Number>::value, int> = 0>
Operand side(const Number& number) {
  return operand(static_cast<T>(number));
}

template <class A, class B, class T = typename TensorSide<A, B>::Element>
Call scalar_call(const char* name, const Operand& dst, const A& src0, const B& src1,
                 const AscendC::BinaryConfig& config, const Layout& layout, Site site) {
  return with_scalar_last({name, dst, side<T>(src0), side<T>(src1), layout, site},
                          config.scalarTensorIndex);
}

}  // namespace lanewise
}  // namespace tilecast_sim

// The arguments after the named ones are the parameters that give the layout.
#define TILECAST_CONFIG const BinaryConfig& config = DEFAULT_BINARY_CONFIG
#define TILECAST_SIDES \
  class D, class A, class B, class T = typename tilecast_sim::lanewise::TensorSide<A, B>::Element
#define TILECAST_STRIDED lw::strided(mask.repeated(repeats, isSetMask), params)
#define TILECAST_BOTH_FORMS(FORM, Name, how)                                  \
  FORM(Name, how, lw::dense(count), int64_t count)                            \
  FORM(Name, how, TILECAST_STRIDED, tilecast_sim::Mask mask, int64_t repeats, \
       const UnaryRepeatParams& params)

#define TILECAST_ARITHMETIC(Name, op, layout, ...)                                                 \
  template <class = BinaryDefaultType, bool isSetMask = true, TILECAST_CONFIG, TILECAST_SIDES>     \
  void Name(const LocalTensor<D>& dst, const A& src0, const B& src1, __VA_ARGS__, TILECAST_HERE) { \
    namespace lw = tilecast_sim::lanewise;                                                         \
    static_assert(std::is_same<D, T>::value, #Name " takes tensors of one type");                  \
    TILECAST_RUNS_ON(T, #Name, TILECAST_TYPES_##Name);                                             \
    lw::compute(lw::Op::op,                                                                        \
                lw::scalar_call(#Name, lw::operand(dst), src0, src1, config, layout, site));       \
  }

#define TILECAST_COMPARISON(Name, TYPES, layout, ...)                                           \
  template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,        \
            TILECAST_CONFIG, TILECAST_SIDES>                                                    \
  void Name(const LocalTensor<D>& dst, const A& src0, const B& src1, CMPMODE mode, __VA_ARGS__, \
            TILECAST_HERE) {                                                                    \
    namespace lw = tilecast_sim::lanewise;                                                      \
    TILECAST_RUNS_ON(T, "comparisons", TILECAST_TYPES_##TYPES);                                 \
    lw::compare(mode, lw::scalar_call(#Name, {&dst.tilecast_place(), tilecast_sim::Type::u8},   \
                                      src0, src1, config, layout, site));                       \
  }

#if TILECAST_ARCH == 3510
namespace AscendC {

TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Adds, add)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Subs, subtract)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Muls, multiply)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Divs, divide)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Maxs, maximum)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Mins, minimum)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Ands, bit_and)
TILECAST_BOTH_FORMS(TILECAST_ARITHMETIC, Ors, bit_or)
TILECAST_BOTH_FORMS(TILECAST_COMPARISON, Compares, SCALAR_COMPARISONS)
TILECAST_BOTH_FORMS(TILECAST_COMPARISON, CompareScalar, SCALAR_COMPARISONS)

template <class = BinaryDefaultType, class = BinaryDefaultType, TILECAST_CONFIG, class U,
          TILECAST_SIDES>
void Select(const LocalTensor<D>& dst, const LocalTensor<U>& bits, const A& src0, const B& src1,
            SELMODE mode, int64_t count, TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  static_assert(std::is_same<D, T>::value, "Select takes tensors of one type");
  TILECAST_RUNS_ON(T, "Select", TILECAST_TYPES_Select);
  lw::select(
      mode, lw::selector(bits),
      lw::scalar_call("Select", lw::operand(dst), src0, src1, config, lw::dense(count), site));
}

#define TILECAST_MULS_CAST(Name)                                                                   \
  template <class = BinaryDefaultType, class = BinaryDefaultType, TILECAST_CONFIG, TILECAST_SIDES> \
  void Name(const LocalTensor<D>& dst, const A& src0, const B& src1, int64_t count,                \
            TILECAST_HERE) {                                                                       \
    namespace lw = tilecast_sim::lanewise;                                                         \
    static_assert(std::is_same<D(T), half(float)>::value, #Name " goes from float to half");       \
    lw::compute(lw::Op::multiply_and_cast, lw::scalar_call(#Name, lw::operand(dst), src0, src1,    \
                                                           config, lw::dense(count), site));       \
  }
TILECAST_MULS_CAST(MulsCast)
TILECAST_MULS_CAST(FusedMulsCast)
#undef TILECAST_MULS_CAST

template <class T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  TILECAST_RUNS_ON(T, "Duplicate", TILECAST_TYPES_Duplicate);
  lw::duplicate_first(
      {"Duplicate", lw::operand(dst), lw::operand(src), {}, lw::dense(count), site});
}

}  // namespace AscendC
#endif

#undef TILECAST_COMPARISON
#undef TILECAST_ARITHMETIC
#undef TILECAST_BOTH_FORMS
#undef TILECAST_STRIDED
#undef TILECAST_SIDES
#undef TILECAST_CONFIG
