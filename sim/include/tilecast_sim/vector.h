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
  // Only Ascend 950 has the rest.
  bit_xor,
  negate,
  absolute_difference,
  exp_of_difference,
  multiply_and_cast,
};

void compute(Op op, const Call& call);

/// Fills `dst` with the scalar `src0`, or with numbers that count up from it.
void duplicate(const Call& call);
void count_up(const Call& call);

bool saturates(AscendC::SaturationMode mode, Site site);
void set_saturation(AscendC::SaturationMode mode, bool on, Site site);

template <AscendC::SaturationMode mode>
constexpr AscendC::SaturationMode supported() {
  static_assert(mode != AscendC::SaturationMode::FLOAT8, TILECAST_PRODUCT " has no 8-bit floats");
  return mode;
}

}  // namespace lanewise
}  // namespace tilecast_sim

// In these, T is the result's type, and U that of the sources where it may differ.
#define TILECAST_CHECK(name) TILECAST_RUNS_ON(T, #name, TILECAST_TYPES_##name)
#define TILECAST_CHECK_PAIR(name) TILECAST_RUNS_ON_PAIR(T, U, #name, TILECAST_PAIRS_##name)

#define TILECAST_COMPUTE(name, op, a, b, layout) \
  namespace lw = tilecast_sim::lanewise;         \
  lw::compute(op, {#name, lw::operand(dst), lw::operand(a), b, layout, site})

#define TILECAST_BINARY_STRIDED(name, op)                                                      \
  template <class T, bool isSetMask = true>                                                    \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,        \
            TILECAST_HERE) {                                                                   \
    TILECAST_CHECK(name);                                                                      \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1),                                \
                     lw::strided(mask.repeated(repeats, isSetMask), params));                  \
  }

#define TILECAST_BINARY(name, op)                                                              \
  TILECAST_BINARY_STRIDED(name, op)                                                            \
  template <class T>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int64_t count, TILECAST_HERE) {                                                    \
    TILECAST_CHECK(name);                                                                      \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1), lw::dense(count));             \
  }

// The count form lets other types through, but still counts 16-bit words.
#define TILECAST_LOGIC(name, op)                                                               \
  TILECAST_BINARY_STRIDED(name, op)                                                            \
  template <class T>                                                                           \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, \
            int64_t count, TILECAST_HERE) {                                                    \
    TILECAST_RUNS_ON(T, #name, TILECAST_TYPES_COUNTED_LOGIC);                                  \
    TILECAST_COMPUTE(name, lw::Op::op, src0, lw::operand(src1), lw::dense(count));             \
  }

#define TILECAST_UNARY(name, op)                                                                  \
  template <class T, bool isSetMask = true>                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, tilecast_sim::Mask mask,        \
            int64_t repeats, const UnaryRepeatParams& params, TILECAST_HERE) {                    \
    TILECAST_CHECK(name);                                                                         \
    TILECAST_COMPUTE(name, lw::Op::op, src, {},                                                   \
                     lw::strided(mask.repeated(repeats, isSetMask), params));                     \
  }                                                                                               \
  template <class T>                                                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, TILECAST_HERE) { \
    TILECAST_CHECK(name);                                                                         \
    TILECAST_COMPUTE(name, lw::Op::op, src, {}, lw::dense(count));                                \
  }

// As on the card, the scalar must have the tensors' type unless that is spelt out. It may be spelt
// out twice, as in Adds<half, half>.
#define TILECAST_SCALAR_COUNTED(name, op)                                                         \
  template <class T, bool isSetMask = true>                                                       \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar, int64_t count, \
            TILECAST_HERE) {                                                                      \
    TILECAST_CHECK(name);                                                                         \
    TILECAST_COMPUTE(name, lw::Op::op, src, lw::operand(scalar), lw::dense(count, isSetMask));    \
  }                                                                                               \
  template <class T, class U, bool isSetMask = true>                                              \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                 \
            const tilecast_sim::lanewise::Given<U>& scalar, int64_t count, TILECAST_HERE) {       \
    name<T, isSetMask>(dst, src, scalar, count, site);                                            \
  }

#define TILECAST_SCALAR(name, op)                                                      \
  TILECAST_SCALAR_COUNTED(name, op)                                                    \
  template <class T, bool isSetMask = true>                                            \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,     \
            tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params, \
            TILECAST_HERE) {                                                           \
    TILECAST_CHECK(name);                                                              \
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

TILECAST_BINARY(Add, add)
TILECAST_BINARY(Sub, subtract)
TILECAST_BINARY(Mul, multiply)
TILECAST_BINARY(Div, divide)
TILECAST_BINARY(Max, maximum)
TILECAST_BINARY(Min, minimum)
TILECAST_BINARY(AddRelu, add_relu)
TILECAST_BINARY(SubRelu, subtract_relu)
TILECAST_BINARY(FusedMulAdd, scale_and_add)
TILECAST_BINARY(FusedMulAddRelu, scale_and_add_relu)
TILECAST_BINARY(MulAddRelu, scale_and_add_relu)
TILECAST_LOGIC(And, bit_and)
TILECAST_LOGIC(Or, bit_or)

TILECAST_SCALAR(Adds, add)
TILECAST_SCALAR(Muls, multiply)
TILECAST_SCALAR(Maxs, maximum)
TILECAST_SCALAR(Mins, minimum)
TILECAST_SCALAR(LeakyRelu, leaky_relu)
TILECAST_SCALAR(ShiftLeft, shift_left)
TILECAST_SCALAR_COUNTED(ShiftRight, shift_right)

TILECAST_UNARY(Not, bit_not)
TILECAST_UNARY(Abs, absolute)
TILECAST_UNARY(Exp, exp)
TILECAST_UNARY(Ln, log)
TILECAST_UNARY(Sqrt, sqrt)
TILECAST_UNARY(Rsqrt, rsqrt)
TILECAST_UNARY(Reciprocal, reciprocal)
TILECAST_UNARY(Relu, relu)

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalar,
                tilecast_sim::Mask mask, int64_t repeats, const UnaryRepeatParams& params,
                bool rounds = false, TILECAST_HERE) {
  TILECAST_CHECK(ShiftRight);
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
  TILECAST_CHECK_PAIR(Axpy);
  TILECAST_COMPUTE(Axpy, lw::Op::add_product, src, lw::operand(scalar),
                   lw::strided(mask.repeated(repeats, isSetMask), params));
}

template <class T, class U>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const U& scalar, int64_t count,
          TILECAST_HERE) {
  TILECAST_CHECK_PAIR(Axpy);
  TILECAST_COMPUTE(Axpy, lw::Op::add_product, src, lw::operand(scalar), lw::dense(count));
}

template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               tilecast_sim::Mask mask, int64_t repeats, const BinaryRepeatParams& params,
               TILECAST_HERE) {
  TILECAST_CHECK_PAIR(MulAddDst);
  TILECAST_COMPUTE(MulAddDst, lw::Op::add_product, src0, lw::operand(src1),
                   lw::strided(mask.repeated(repeats, isSetMask), params));
}

template <class T, class U>
void MulAddDst(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
               int64_t count, TILECAST_HERE) {
  TILECAST_CHECK_PAIR(MulAddDst);
  TILECAST_COMPUTE(MulAddDst, lw::Op::add_product, src0, lw::operand(src1), lw::dense(count));
}

#define TILECAST_FILL(name, fill)                                                                \
  template <class T, bool isSetMask = true>                                                      \
  void name(const LocalTensor<T>& dst, const T& value, tilecast_sim::Mask mask, int64_t repeats, \
            uint16_t block_stride, uint8_t repeat_stride, TILECAST_HERE) {                       \
    TILECAST_CHECK(name);                                                                        \
    namespace lw = tilecast_sim::lanewise;                                                       \
    const lw::Layout layout = {                                                                  \
        mask.repeated(repeats, isSetMask), {block_stride, repeat_stride}, {}, {}};               \
    lw::fill({#name, lw::operand(dst), lw::operand(value), {}, layout, site});                   \
  }                                                                                              \
  template <class T>                                                                             \
  void name(const LocalTensor<T>& dst, const T& value, int64_t count, TILECAST_HERE) {           \
    TILECAST_CHECK(name);                                                                        \
    namespace lw = tilecast_sim::lanewise;                                                       \
    lw::fill({#name, lw::operand(dst), lw::operand(value), {}, lw::dense(count), site});         \
  }

TILECAST_FILL(Duplicate, duplicate)
TILECAST_FILL(CreateVecIndex, count_up)

template <SaturationMode mode>
void SetSaturationFlag(bool saturates, TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  lw::set_saturation(lw::supported<mode>(), saturates, site);
}

template <SaturationMode mode>
bool GetSaturationFlag(TILECAST_HERE) {
  namespace lw = tilecast_sim::lanewise;
  return lw::saturates(lw::supported<mode>(), site);
}

/// Bit 48 of the control register is 0 where floats saturate.
#if TILECAST_ARCH != 3510  // a5/control.h has all of its register.
template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr(TILECAST_HERE) {
  static_assert(startBit == 48 && endBit == 48, TILECAST_PRODUCT " offers only bit 48 of CTRL");
  return GetSaturationFlag<SaturationMode::FLOAT>(site) ? 0 : 1;
}

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, TILECAST_HERE) {
  static_assert(startBit == 48 && endBit == 48, TILECAST_PRODUCT " offers only bit 48 of CTRL");
  SetSaturationFlag<SaturationMode::FLOAT>((value & 1) == 0, site);
}
#endif

/// The vendor keeps this class for itself, but its operators use these parts.
struct AscendCUtils {
  static constexpr int32_t GetC0Size() { return 32; }
  static constexpr int32_t GetC0Count(int32_t element) { return GetC0Size() / element; }

  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, TILECAST_HERE) {
    if (isSetMask) SetVectorMask<T>(high, low, site);
  }

  template <class T, bool isSetMask = true>
  static void SetMask(int32_t length, TILECAST_HERE) {
    if (isSetMask) SetVectorMask<T>(length, site);
  }

  /// With 1, floats overflow to infinity. Otherwise they saturate.
  static void SetOverflow(uint64_t mode, TILECAST_HERE) {
    SetSaturationFlag<SaturationMode::FLOAT>(mode != 1, site);
  }
};

}  // namespace AscendC

#undef TILECAST_FILL
#undef TILECAST_SCALAR
#undef TILECAST_SCALAR_COUNTED
#undef TILECAST_UNARY
#undef TILECAST_LOGIC
#undef TILECAST_BINARY
#undef TILECAST_BINARY_STRIDED
#undef TILECAST_COMPUTE
#undef TILECAST_CHECK_PAIR
#undef TILECAST_CHECK
