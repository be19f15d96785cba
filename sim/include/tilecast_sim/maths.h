// The maths library. A function is one line here, and one in instructions/library/maths.cpp.
#pragma once

#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

struct Routine;

/// A tensor, or without one a number.
struct Argument {
  const Local* tensor;
  double number;
};

/// Without `scratch`, the routine takes what UB has left.
void apply(const Routine& routine, Type type, const Local& dst, Argument x, Argument y,
           const Local* scratch, uint32_t count, Site site);
void arange(const char* name, Type type, const Local& dst, double first, double step, int32_t count,
            Site site);

template <class T>
Argument argument_of(const AscendC::LocalTensor<T>& tensor) {
  return {&tensor.tilecast_place(), 0};
}

template <class T>
Argument argument_of(const T& number) {
  return {nullptr, static_cast<double>(number)};
}

template <class T>
void apply(const Routine& routine, const AscendC::LocalTensor<T>& dst,
           const AscendC::LocalTensor<T>& src, const Local* scratch, uint32_t count, Site site,
           double parameter = 0) {
  TILECAST_TAKES(T, "this function", TILECAST_TYPES_MATHS);
  apply(routine, type_of<T>(), dst.tilecast_place(), argument_of(src), {nullptr, parameter},
        scratch, count, site);
}

template <class T>
constexpr Type power_type() {
  TILECAST_TAKES(T, "Power", TILECAST_TYPES_Power);
  return type_of<T>();
}

template <class T>
constexpr Type fmod_type() {
  TILECAST_TAKES(T, "Fmod", TILECAST_TYPES_Fmod);
  return type_of<T>();
}

template <class T>
constexpr Type xor_type() {
  TILECAST_TAKES(T, "Xor", TILECAST_TYPES_Xor);
  return Type::i16;
}

/// All of UB that the TPipe has left.
Local free_space(Site site);

}  // namespace tilecast_sim

// clang-format off
#define TILECAST_ROUTINE(Name) \
  namespace tilecast_sim { namespace routines { extern const Routine k##Name; } }

// The arguments after the first three are the parameters that follow `src`.
#define TILECAST_FORM(Name, scratch, count, ...)                                            \
  namespace AscendC {                                                                       \
  template <class T, bool isReuseSource = false>                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__) {            \
    tilecast_sim::apply(tilecast_sim::routines::k##Name, dst, src, scratch, count, site);   \
  }                                                                                         \
  }
#define TILECAST_TMP const LocalTensor<uint8_t>& tmp
#define TILECAST_COUNTED(Name) \
  TILECAST_ROUTINE(Name) TILECAST_FORM(Name, nullptr, count, uint32_t count, TILECAST_HERE)
#define TILECAST_WITHOUT_TMP(Name) \
  TILECAST_COUNTED(Name) TILECAST_FORM(Name, nullptr, src.GetSize(), TILECAST_HERE)
#define TILECAST_WITH_COUNT(Name) \
  TILECAST_COUNTED(Name)          \
  TILECAST_FORM(Name, tilecast_sim::Scratch(tmp), count, TILECAST_TMP, uint32_t count, TILECAST_HERE)
#define TILECAST_ALL_FORMS(Name)                             \
  TILECAST_WITH_COUNT(Name)                                  \
  TILECAST_FORM(Name, nullptr, src.GetSize(), TILECAST_HERE) \
  TILECAST_FORM(Name, tilecast_sim::Scratch(tmp), src.GetSize(), TILECAST_TMP, TILECAST_HERE)

TILECAST_ALL_FORMS(Acos)
TILECAST_ALL_FORMS(Acosh)
TILECAST_ALL_FORMS(Asin)
TILECAST_ALL_FORMS(Asinh)
TILECAST_ALL_FORMS(Atan)
TILECAST_ALL_FORMS(Atanh)
TILECAST_WITH_COUNT(Ceil)
TILECAST_ROUTINE(ClampMax)
TILECAST_ROUTINE(ClampMin)
TILECAST_ALL_FORMS(Cos)
TILECAST_ALL_FORMS(Cosh)
TILECAST_ALL_FORMS(Erf)
TILECAST_ALL_FORMS(Erfc)
TILECAST_ROUTINE(Exp)
TILECAST_WITH_COUNT(Floor)
TILECAST_ROUTINE(Fmod)
TILECAST_ALL_FORMS(Frac)
TILECAST_ROUTINE(Gelu)
TILECAST_ROUTINE(FasterGelu)
TILECAST_ROUTINE(FasterGeluV2)
TILECAST_WITH_COUNT(Lgamma)
TILECAST_WITHOUT_TMP(Log)
TILECAST_WITHOUT_TMP(Log10)
TILECAST_ALL_FORMS(Log2)
TILECAST_ROUTINE(PlainExp)
TILECAST_ROUTINE(Power)
TILECAST_WITH_COUNT(Round)
TILECAST_ALL_FORMS(Sigmoid)
TILECAST_ALL_FORMS(Sign)
TILECAST_COUNTED(Silu)
TILECAST_ALL_FORMS(Sin)
TILECAST_ALL_FORMS(Sinh)
TILECAST_ROUTINE(Swish)
TILECAST_ALL_FORMS(Tan)
TILECAST_ALL_FORMS(Tanh)
TILECAST_ALL_FORMS(Trunc)
TILECAST_ROUTINE(Xor)

#define TILECAST_POWER_FORM(Base, Exponent, scratch, count, ...)                             \
  template <class T, bool isReuseSource = false>                                             \
  void Power(const LocalTensor<T>& dst, const Base& src0, const Exponent& src1, __VA_ARGS__) { \
    tilecast_sim::apply(tilecast_sim::routines::kPower, tilecast_sim::power_type<T>(),       \
                        dst.tilecast_place(), tilecast_sim::argument_of(src0),               \
                        tilecast_sim::argument_of(src1), scratch, count, site);              \
  }
#define TILECAST_POWER(Base, Exponent, sized)                                                \
  TILECAST_POWER_FORM(Base, Exponent, nullptr, count, uint32_t count, TILECAST_HERE)         \
  TILECAST_POWER_FORM(Base, Exponent, nullptr, (sized).GetSize(), TILECAST_HERE)             \
  TILECAST_POWER_FORM(Base, Exponent, tilecast_sim::Scratch(tmp), count, TILECAST_TMP, \
                      uint32_t count, TILECAST_HERE)                                         \
  TILECAST_POWER_FORM(Base, Exponent, tilecast_sim::Scratch(tmp), (sized).GetSize(), TILECAST_TMP, \
                      TILECAST_HERE)

#define TILECAST_CLAMP_FORM(Name, scratch, ...)                                              \
  template <class T, bool isReuseSource = false>                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__, uint32_t count, \
            TILECAST_HERE) {                                                                 \
    tilecast_sim::apply(tilecast_sim::routines::k##Name, dst, src, scratch, count, site,     \
                        static_cast<double>(limit));                                         \
  }
#define TILECAST_CLAMP(Name)                        \
  TILECAST_CLAMP_FORM(Name, nullptr, const T limit) \
  TILECAST_CLAMP_FORM(Name, tilecast_sim::Scratch(tmp), TILECAST_TMP, const T limit)

#define TILECAST_BINARY_FORM(Name, type, scratch, count, ...)                                  \
  template <class T, bool isReuseSource = false>                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            __VA_ARGS__) {                                                                     \
    tilecast_sim::apply(tilecast_sim::routines::k##Name, tilecast_sim::type<T>(),              \
                        dst.tilecast_place(), tilecast_sim::argument_of(src0),                 \
                        tilecast_sim::argument_of(src1), scratch, count, site);                \
  }
#define TILECAST_BINARY(Name, type)                                                            \
  TILECAST_BINARY_FORM(Name, type, nullptr, count, uint32_t count, TILECAST_HERE)              \
  TILECAST_BINARY_FORM(Name, type, nullptr, src0.GetSize(), TILECAST_HERE)                     \
  TILECAST_BINARY_FORM(Name, type, tilecast_sim::Scratch(tmp), count, TILECAST_TMP, uint32_t count, \
                       TILECAST_HERE)                                                          \
  TILECAST_BINARY_FORM(Name, type, tilecast_sim::Scratch(tmp), src0.GetSize(), TILECAST_TMP, \
                       TILECAST_HERE)
// clang-format on

namespace AscendC {

TILECAST_CLAMP(ClampMax)
TILECAST_CLAMP(ClampMin)

TILECAST_BINARY(Fmod, fmod_type)
TILECAST_BINARY(Xor, xor_type)

TILECAST_POWER(LocalTensor<T>, LocalTensor<T>, src0)
TILECAST_POWER(LocalTensor<T>, T, src0)
TILECAST_POWER(T, LocalTensor<T>, src1)

template <class T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& tensor, TILECAST_HERE) {
  static_assert(tilecast_sim::is_in_ub(pos), TILECAST_NO_CUBE);
  tensor = {tilecast_sim::free_space(site), pos};
  return true;
}

/// The library's Exp. With no terms of the series, it is the instruction.
template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, TILECAST_HERE) {
  namespace routines = tilecast_sim::routines;
  tilecast_sim::apply(taylorExpandLevel == 0 ? routines::kPlainExp : routines::kExp, dst, src,
                      nullptr, count, site);
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, TILECAST_TMP, uint32_t count,
         TILECAST_HERE) {
  namespace routines = tilecast_sim::routines;
  tilecast_sim::apply(taylorExpandLevel == 0 ? routines::kPlainExp : routines::kExp, dst, src,
                      tilecast_sim::Scratch(tmp), count, site);
}

#define TILECAST_GELU(Name)                                                                        \
  template <class T, bool highPrecision = false, bool highPerformance = false>                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, TILECAST_HERE) { \
    tilecast_sim::apply(tilecast_sim::routines::k##Name, dst, src, nullptr, count, site);          \
  }                                                                                                \
  template <class T, bool highPrecision = false, bool highPerformance = false>                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TILECAST_TMP, uint32_t count,    \
            TILECAST_HERE) {                                                                       \
    tilecast_sim::apply(tilecast_sim::routines::k##Name, dst, src, tilecast_sim::Scratch(tmp),     \
                        count, site);                                                              \
  }
TILECAST_GELU(Gelu)
TILECAST_GELU(FasterGelu)
TILECAST_GELU(FasterGeluV2)
#undef TILECAST_GELU

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, const T beta,
           TILECAST_HERE) {
  tilecast_sim::apply(tilecast_sim::routines::kSwish, dst, src, nullptr, count, site,
                      static_cast<double>(beta));
}

#define TILECAST_ARANGE(Name)                                                                 \
  template <class T>                                                                          \
  void Name(const LocalTensor<T>& dst, const T first, const T step, int32_t count,            \
            TILECAST_HERE) {                                                                  \
    TILECAST_TAKES(T, #Name, TILECAST_TYPES_PROGRESSIONS);                                    \
    tilecast_sim::arange(#Name, tilecast_sim::type_of<T>(), dst.tilecast_place(),             \
                         static_cast<double>(first), static_cast<double>(step), count, site); \
  }
TILECAST_ARANGE(Arange)
TILECAST_ARANGE(ArithProgression)

}  // namespace AscendC

#undef TILECAST_ALL_FORMS
#undef TILECAST_ARANGE
#undef TILECAST_BINARY
#undef TILECAST_BINARY_FORM
#undef TILECAST_CLAMP
#undef TILECAST_CLAMP_FORM
#undef TILECAST_COUNTED
#undef TILECAST_FORM
#undef TILECAST_POWER
#undef TILECAST_POWER_FORM
#undef TILECAST_ROUTINE
#undef TILECAST_TMP
#undef TILECAST_WITHOUT_TMP
#undef TILECAST_WITH_COUNT
