// Vector arithmetic. Each call has a form with a count, and one with a mask, repeats and strides.
#pragma once

#include "tilecast_sim/vector_call.h"

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

}  // namespace AscendC

namespace tilecast_sim {
namespace lanewise {

enum class Op : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  maximum,
  minimum,
  bit_and,
  bit_or,
  bit_not,
  shift_left,
  shift_right,
  shift_right_rounding,
  absolute,
  exp,
  log,
  sqrt,
  rsqrt,
  reciprocal,
  relu,
  leaky_relu,
  add_relu,
  subtract_relu,
  add_product,    ///< dst + src0 * src1
  scale_and_add,  ///< dst * src0 + src1
  scale_and_add_relu,
};

void compute(Op op, const Call& call);

/// Fills `dst` with the scalar `src0`, or with numbers that count up from it.
void duplicate(const Call& call);
void count_up(const Call& call);

bool& saturation_flag(AscendC::SaturationMode mode, Site site);

template <AscendC::SaturationMode mode>
bool& saturation_flag(Site site) {
  static_assert(mode != AscendC::SaturationMode::FLOAT8, "Atlas A2/A3 has no 8-bit floats");
  return saturation_flag(mode, site);
}

}  // namespace lanewise
}  // namespace tilecast_sim

// The type lists. T is the result's type, and U that of the sources where it may differ.
#define TILECAST_TAKES(name, list, ...)                   \
  static_assert(tilecast_sim::is_among<T, __VA_ARGS__>(), \
                "on Atlas A2/A3, " #name " takes only " list)
#define TILECAST_NUMBERS(name)                                                                  \
  TILECAST_TAKES(name, "half, float, int16_t and int32_t: Cast other types first", half, float, \
                 int16_t, int32_t)
#define TILECAST_FLOATS(name) \
  TILECAST_TAKES(name, "half and float: Cast other types first", half, float)
#define TILECAST_FLOATS_OR_INT16(name) \
  TILECAST_TAKES(name, "half, float and int16_t", half, float, int16_t)
#define TILECAST_FLOATS_OR_INT32(name) \
  TILECAST_TAKES(name, "half, float and int32_t", half, float, int32_t)
#define TILECAST_WORDS(name)                                                                     \
  TILECAST_TAKES(name,                                                                           \
                 "int16_t and uint16_t: ReinterpretCast other types, and count in 16-bit words", \
                 int16_t, uint16_t)
#define TILECAST_INTEGERS(name) \
  TILECAST_TAKES(name, "16-bit and 32-bit integers", int16_t, uint16_t, int32_t, uint32_t)
#define TILECAST_16_OR_32_BITS(name)                                                               \
  TILECAST_TAKES(name, "16-bit and 32-bit types: ReinterpretCast others", half, bfloat16_t, float, \
                 int16_t, uint16_t, int32_t, uint32_t)
#define TILECAST_PRODUCTS(name)                                                                   \
  static_assert(tilecast_sim::is_among<T, half, float>() && tilecast_sim::is_among<U, half, T>(), \
                "on Atlas A2/A3, " #name " takes only half, float, and half into float")

#define TILECAST_COMPUTE(name, op, a, b, layout) \
  namespace lw = tilecast_sim::lanewise;         \
  lw::compute(op, {#name, lw::operand(dst), lw::operand(a), b, layout, site})

#define TILECAST_BINARY_STRIDED(name, op, check)                                               \
  template <class T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,        \
            TILECAST_HERE) {                                                                   \
    check(name);                                                                               \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1),                                \
                     lw::strided(mask.repeated(repeats, isSetMask), params));                  \
  }

#define TILECAST_BINARY(name, op, check)                                                       \
  TILECAST_BINARY_STRIDED(name, op, check)                                                     \
  template <class T>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int64_t count, TILECAST_HERE) {                                                    \
    check(name);                                                                               \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1), lw::dense(count));             \
  }

// The count form lets 8-bit and 32-bit integers through, but still counts 16-bit words.
#define TILECAST_LOGIC(name, op)                                                                   \
  TILECAST_BINARY_STRIDED(name, op, TILECAST_WORDS)                                                \
  template <class T>                                                                               \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,     \
            int64_t count, TILECAST_HERE) {                                                        \
    TILECAST_TAKES(name, "integers of up to 32 bits", int8_t, uint8_t, int16_t, uint16_t, int32_t, \
                   uint32_t);                                                                      \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1), lw::dense(count));                 \
  }

#define TILECAST_UNARY(name, op, check)                                                           \
  template <class T, bool isSetMask = true>                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, tilecast_sim::Mask mask,        \
            int64_t repeats, const UnaryRepeatParams& params, TILECAST_HERE) {                    \
    check(name);                                                                                  \
    TILECAST_COMPUTE(name, lw::Op::op, src, {},                                                   \
                     lw::strided(mask.repeated(repeats, isSetMask), params));                     \
  }                                                                                               \
  template <class T>                                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) { \
    check(name);                                                                                  \
    TILECAST_COMPUTE(name, lw::Op::op, src, {}, lw::dense(count));                                \
  }

// As on the card, the scalar must have the tensors' type unless that is spelt out. It may be spelt
// out twice, as in Adds<half, half>.
#define TILECAST_SCALAR_COUNTED(name, op, check)                                                  \
  template <class T, bool isSetMask = true>                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int64_t count, \
            TILECAST_HERE) {                                                                      \
    check(name);                                                                                  \
    TILECAST_COMPUTE(name, lw::Op::op, src, lw::operand(scalar), lw::dense(count, isSetMask));    \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true>                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const tilecast_sim::lanewise::Given<U>& scalar, int64_t count, TILECAST_HERE) {       \
    name<T, isSetMask>(dst, src, scalar, count, site);                                            \
  }

#define TILECAST_SCALAR(name, op, check)                                               \
  TILECAST_SCALAR_COUNTED(name, op, check)                                             \
  template <class T, bool isSetMask = true>                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,     \
            tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params, \
            TILECAST_HERE) {                                                           \
    check(name);                                                                       \
    TILECAST_COMPUTE(name, lw::Op::op, src, lw::operand(scalar),                       \
                     lw::strided(mask.repeated(repeats, isSetMask), params));          \
  }                                                                                    \
  template <class T, class U, bool isSetMask = true>                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                      \
            const tilecast_sim::lanewise::Given<U>& scalar, tilecast_sim::Mask mask,   \
            int64_t repeats, const UnaryRepeatParams& params, TILECAST_HERE) {         \
    name<T, isSetMask>(dst, src, scalar, mask, repeats, params, site);                 \
  }

namespace AscendC {

TILECAST_BINARY(Add, add, TILECAST_NUMBERS)
TILECAST_BINARY(Sub, subtract, TILECAST_NUMBERS)
TILECAST_BINARY(Mul, multiply, TILECAST_NUMBERS)
TILECAST_BINARY(Div, divide, TILECAST_FLOATS)
TILECAST_BINARY(Max, maximum, TILECAST_NUMBERS)
TILECAST_BINARY(Min, minimum, TILECAST_NUMBERS)
TILECAST_BINARY(AddRelu, add_relu, TILECAST_FLOATS_OR_INT16)
TILECAST_BINARY(SubRelu, subtract_relu, TILECAST_FLOATS_OR_INT16)
TILECAST_BINARY(FusedMulAdd, scale_and_add, TILECAST_FLOATS)
TILECAST_BINARY(FusedMulAddRelu, scale_and_add_relu, TILECAST_FLOATS)
TILECAST_BINARY(MulAddRelu, scale_and_add_relu, TILECAST_FLOATS)
TILECAST_LOGIC(And, bit_and)
TILECAST_LOGIC(Or, bit_or)

TILECAST_SCALAR(Adds, add, TILECAST_NUMBERS)
TILECAST_SCALAR(Muls, multiply, TILECAST_NUMBERS)
TILECAST_SCALAR(Maxs, maximum, TILECAST_NUMBERS)
TILECAST_SCALAR(Mins, minimum, TILECAST_NUMBERS)
TILECAST_SCALAR(LeakyRelu, leaky_relu, TILECAST_FLOATS)
TILECAST_SCALAR(ShiftLeft, shift_left, TILECAST_INTEGERS)
TILECAST_SCALAR_COUNTED(ShiftRight, shift_right, TILECAST_INTEGERS)

TILECAST_UNARY(Not, bit_not, TILECAST_WORDS)
TILECAST_UNARY(Abs, absolute, TILECAST_FLOATS)
TILECAST_UNARY(Exp, exp, TILECAST_FLOATS)
TILECAST_UNARY(Ln, log, TILECAST_FLOATS)
TILECAST_UNARY(Sqrt, sqrt, TILECAST_FLOATS)
TILECAST_UNARY(Rsqrt, rsqrt, TILECAST_FLOATS)
TILECAST_UNARY(Reciprocal, reciprocal, TILECAST_FLOATS)
TILECAST_UNARY(Relu, relu, TILECAST_FLOATS_OR_INT32)

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,
                tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
                bool rounds = false, TILECAST_HERE) {
  TILECAST_INTEGERS(ShiftRight);
  TILECAST_COMPUTE(ShiftRight, rounds ? lw::Op::shift_right_rounding : lw::Op::shift_right, src,
                   lw::operand(scalar), lw::strided(mask.repeated(repeats, isSetMask), params));
}

template <class T, class U, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                const tilecast_sim::lanewise::Given<U>& scalar, tilecast_sim::Mask mask,
                int64_t repeats, const UnaryRepeatParams& params, bool rounds, TILECAST_HERE) {
  ShiftRight<T, isSetMask>(dst, src, scalar, mask, repeats, params, rounds, site);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar,
          tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
          TILECAST_HERE) {
  TILECAST_PRODUCTS(Axpy);
  TILECAST_COMPUTE(Axpy, lw::Op::add_product, src, lw::operand(scalar),
                   lw::strided(mask.repeated(repeats, isSetMask), params));
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, int64_t count,
          TILECAST_HERE) {
  TILECAST_PRODUCTS(Axpy);
  TILECAST_COMPUTE(Axpy, lw::Op::add_product, src, lw::operand(scalar), lw::dense(count));
}

template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,
               TILECAST_HERE) {
  TILECAST_PRODUCTS(MulAddDst);
  TILECAST_COMPUTE(MulAddDst, lw::Op::add_product, src0, lw::operand(src1),
                   lw::strided(mask.repeated(repeats, isSetMask), params));
}

template <class T, class U>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               int64_t count, TILECAST_HERE) {
  TILECAST_PRODUCTS(MulAddDst);
  TILECAST_COMPUTE(MulAddDst, lw::Op::add_product, src0, lw::operand(src1), lw::dense(count));
}

#define TILECAST_FILL(name, fill, check)                                                         \
  template <class T, bool isSetMask = true>                                                      \
  void name(const LocalTensor<T>& dst, const T& value, tilecast_sim::Mask mask, int64_t repeats, \
            uint16_t block_stride, uint8_t repeat_stride, TILECAST_HERE) {                       \
    check(name);                                                                                 \
    namespace lw = tilecast_sim::lanewise;                                                       \
    const lw::Layout layout = {                                                                  \
        mask.repeated(repeats, isSetMask), {block_stride, repeat_stride}, {}, {}};               \
    lw::fill({#name, lw::operand(dst), lw::operand(value), {}, layout, site});                   \
  }                                                                                              \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, const T& value, int64_t count, TILECAST_HERE) {           \
    check(name);                                                                                 \
    namespace lw = tilecast_sim::lanewise;                                                       \
    lw::fill({#name, lw::operand(dst), lw::operand(value), {}, lw::dense(count), site});         \
  }

TILECAST_FILL(Duplicate, duplicate, TILECAST_16_OR_32_BITS)
TILECAST_FILL(CreateVecIndex, count_up, TILECAST_NUMBERS)

template <SaturationMode mode>
void SetSaturationFlag(bool saturates, TILECAST_HERE) {
  tilecast_sim::lanewise::saturation_flag<mode>(site) = saturates;
}

template <SaturationMode mode>
bool GetSaturationFlag(TILECAST_HERE) {
  return tilecast_sim::lanewise::saturation_flag<mode>(site);
}

}  // namespace AscendC

#undef TILECAST_FILL
#undef TILECAST_SCALAR
#undef TILECAST_SCALAR_COUNTED
#undef TILECAST_UNARY
#undef TILECAST_LOGIC
#undef TILECAST_BINARY
#undef TILECAST_BINARY_STRIDED
#undef TILECAST_COMPUTE
#undef TILECAST_PRODUCTS
#undef TILECAST_16_OR_32_BITS
#undef TILECAST_INTEGERS
#undef TILECAST_WORDS
#undef TILECAST_FLOATS_OR_INT32
#undef TILECAST_FLOATS_OR_INT16
#undef TILECAST_FLOATS
#undef TILECAST_NUMBERS
#undef TILECAST_TAKES
