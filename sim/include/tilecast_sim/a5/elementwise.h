// The functions of single elements that Ascend 950 adds to the library. None uses temporary space.
#pragma once

#include "tilecast_sim/a5/scalar_forms.h"

namespace tilecast_sim {
namespace lanewise {

enum class Function : uint8_t {
  clamp,
  rint,
  fma,
  is_nan,
  is_inf,
  is_finite,
  both,
  either,
  one_of,
  neither,
  where,
  sin,
  cos,
  hypot,
  digamma
};

/// Each source is a tensor, a scalar or nothing. The operands may differ in type.
void map(Function function, const char* name, const Operand& dst, const Operand (&sources)[3],
         int64_t count, Site site);

}  // namespace lanewise
}  // namespace tilecast_sim

#if TILECAST_ARCH == 3510

// clang-format off
#define TILECAST_CONFIG(Name, NAME)                  \
  struct Name##Config { bool isReuseSource; };       \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};
#define TILECAST_TEMPLATE(Name, NAME, ...) \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__>
#define TILECAST_MAP(Name, function, dst, ...)  \
  namespace lw = tilecast_sim::lanewise;        \
  lw::map(lw::Function::function, #Name, lw::operand(dst), {__VA_ARGS__}, count, site)
#define TILECAST_COUNT int64_t count, TILECAST_HERE
#define TILECAST_FLOATS_ONLY(T, Name) TILECAST_TAKES(T, #Name, TILECAST_TYPES_MATHS)

#define TILECAST_LOGICAL(Name, NAME, function)                                                   \
  TILECAST_CONFIG(Name, NAME)                                                                    \
  TILECAST_TEMPLATE(Name, NAME, class T, class U)                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,   \
            TILECAST_COUNT) {                                                                    \
    static_assert(std::is_same<T, bool>::value, #Name " gives bool");                            \
    TILECAST_MAP(Name, function, dst, lw::operand(src0), lw::operand(src1));                     \
  }

#define TILECAST_LOGICAL_SCALAR(Name, NAME, function)                                            \
  struct Name##Config { bool isReuseSource; int8_t scalarIndex; };                               \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                   \
  TILECAST_TEMPLATE(Name, NAME, class T, class A, class B)                                       \
  void Name(const LocalTensor<T>& dst, const A& src0, const B& src1, TILECAST_COUNT) {           \
    static_assert(std::is_same<T, bool>::value, #Name " gives bool");                            \
    const auto call = tilecast_sim::lanewise::scalar_call(#Name, {}, src0, src1,                 \
                                                          {config.scalarIndex}, {}, site);       \
    TILECAST_MAP(Name, function, dst, call.src0, call.src1);                                     \
  }

// The arguments after the named ones are the parameters of the sources.
#define TILECAST_BITWISE(Name, NAME, op, second, ...)                                            \
  TILECAST_CONFIG(Name, NAME)                                                                    \
  TILECAST_TEMPLATE(Name, NAME, class T)                                                         \
  void Name(const LocalTensor<T>& dst, __VA_ARGS__, TILECAST_COUNT) {                            \
    namespace lw = tilecast_sim::lanewise;                                                       \
    TILECAST_RUNS_ON(T, #Name, TILECAST_TYPES_COUNTED_LOGIC);                                    \
    lw::compute(lw::Op::op,                                                                      \
                {#Name, lw::operand(dst), lw::operand(src), second, lw::dense(count), site});    \
  }
#define TILECAST_BITWISE_PAIR(Name, NAME, op) \
  TILECAST_BITWISE(Name, NAME, op, lw::operand(src1), const LocalTensor<T>& src, const LocalTensor<T>& src1)

#define TILECAST_TEST(Name, NAME, function, ...)                                                 \
  TILECAST_TEMPLATE(Name, NAME, class T, class U)                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, __VA_ARGS__) {                 \
    TILECAST_FLOATS_ONLY(U, Name);                                                               \
    TILECAST_MAP(Name, function, dst, lw::operand(src));                                         \
  }

// These come with `sharedTmpBuffer` before the count, and without.
#define TILECAST_WITH_SPACE(...)                                                                 \
  TILECAST_TEST(IsNan, IS_NAN, is_nan, __VA_ARGS__)                                              \
  TILECAST_TEST(IsInf, IS_INF, is_inf, __VA_ARGS__)                                              \
  TILECAST_TEMPLATE(Rint, RINT, class T)                                                         \
  void Rint(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__) {                 \
    TILECAST_FLOATS_ONLY(T, Rint);                                                               \
    TILECAST_MAP(Rint, rint, dst, lw::operand(src));                                             \
  }                                                                                              \
  TILECAST_TEMPLATE(Fma, FMA, class T)                                                           \
  void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
           const LocalTensor<T>& src2, __VA_ARGS__) {                                            \
    TILECAST_FLOATS_ONLY(T, Fma);                                                                \
    TILECAST_MAP(Fma, fma, dst, lw::operand(src0), lw::operand(src1), lw::operand(src2));        \
  }                                                                                              \
  TILECAST_TEMPLATE(SinCos, SINCOS, class T)                                                     \
  void SinCos(const LocalTensor<T>& sine, const LocalTensor<T>& cosine, const LocalTensor<T>& src, \
              __VA_ARGS__) {                                                                     \
    TILECAST_FLOATS_ONLY(T, SinCos);                                                             \
    TILECAST_MAP(SinCos, sin, sine, lw::operand(src));                                           \
    TILECAST_MAP(SinCos, cos, cosine, lw::operand(src));                                         \
  }                                                                                              \
  template <class T, bool isReuseSource = false>                                                 \
  void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,  \
             __VA_ARGS__) {                                                                      \
    TILECAST_TAKES(T, "Hypot", TILECAST_TYPES_ReGlu);                                            \
    TILECAST_MAP(Hypot, hypot, dst, lw::operand(src0), lw::operand(src1));                       \
  }                                                                                              \
  template <class T, bool isReuseSource = false>                                                 \
  void Digamma(const LocalTensor<T>& dst, const LocalTensor<T>& src, __VA_ARGS__) {              \
    TILECAST_FLOATS_ONLY(T, Digamma);                                                            \
    TILECAST_MAP(Digamma, digamma, dst, lw::operand(src));                                       \
  }

namespace AscendC {

TILECAST_CONFIG(Clamp, CLAMP)
TILECAST_CONFIG(Fma, FMA)
TILECAST_CONFIG(IsInf, IS_INF)
TILECAST_CONFIG(IsNan, IS_NAN)
TILECAST_CONFIG(LogicalNot, LOGICAL_NOT)
TILECAST_CONFIG(Rint, RINT)
TILECAST_CONFIG(SinCos, SINCOS)

TILECAST_LOGICAL(LogicalAnd, LOGICAL_AND, both)
TILECAST_LOGICAL(LogicalOr, LOGICAL_OR, either)
TILECAST_LOGICAL(LogicalXor, LOGICAL_XOR, one_of)
TILECAST_LOGICAL_SCALAR(LogicalAnds, LOGICAL_ANDS, both)
TILECAST_LOGICAL_SCALAR(LogicalOrs, LOGICAL_ORS, either)
TILECAST_BITWISE_PAIR(BitwiseAnd, BITWISE_AND, bit_and)
TILECAST_BITWISE_PAIR(BitwiseOr, BITWISE_OR, bit_or)
TILECAST_BITWISE_PAIR(BitwiseXor, BITWISE_XOR, bit_xor)
TILECAST_BITWISE(BitwiseNot, BITWISE_NOT, bit_not, {}, const LocalTensor<T>& src)
TILECAST_WITH_SPACE(TILECAST_COUNT)
TILECAST_WITH_SPACE(const LocalTensor<uint8_t>& /*tmp*/, TILECAST_COUNT)
// clang-format on

TILECAST_TEMPLATE(LogicalNot, LOGICAL_NOT, class T, class U)
void LogicalNot(const LocalTensor<T>& dst, const LocalTensor<U>& src, TILECAST_COUNT) {
  static_assert(std::is_same<T, bool>::value, "LogicalNot gives bool");
  TILECAST_MAP(LogicalNot, neither, dst, lw::operand(src));
}

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, TILECAST_COUNT) {
  TILECAST_TAKES(T, "IsFinite", TILECAST_TYPES_ReGlu);
  TILECAST_MAP(IsFinite, is_finite, dst, lw::operand(src));
}

TILECAST_TEMPLATE(Clamp, CLAMP, class T, class Least, class Most)
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Least& min, const Most& max,
           TILECAST_COUNT) {
  TILECAST_TAKES(T, "Clamp", TILECAST_TYPES_Max);
  TILECAST_MAP(Clamp, clamp, dst, lw::operand(src), lw::side<T>(min), lw::side<T>(max));
}

template <class T, class A, class B, class V>
void Where(const LocalTensor<T>& dst, const A& src0, const B& src1, const LocalTensor<V>& condition,
           TILECAST_COUNT) {
  static_assert(std::is_same<V, bool>::value, "the condition of Where is a tensor of bool");
  TILECAST_MAP(Where, where, dst, lw::side<T>(src0), lw::side<T>(src1), lw::operand(condition));
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U scalar,
          const LocalTensor<uint8_t>& /*tmp*/, TILECAST_COUNT) {
  Axpy<T, U>(dst, src, scalar, count, site);
}

}  // namespace AscendC

#undef TILECAST_WITH_SPACE
#undef TILECAST_TEST
#undef TILECAST_BITWISE_PAIR
#undef TILECAST_BITWISE
#undef TILECAST_LOGICAL_SCALAR
#undef TILECAST_LOGICAL
#undef TILECAST_FLOATS_ONLY
#undef TILECAST_COUNT
#undef TILECAST_MAP
#undef TILECAST_TEMPLATE
#undef TILECAST_CONFIG
#endif
