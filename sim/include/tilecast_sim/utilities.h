// Constants, traits and small helpers. Kernels define many such names themselves, so only the
// vendor's are here, with the vendor's types.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
constexpr int32_t HALF_FACTOR = 2;
constexpr int32_t MAX_REPEAT_TIMES = 255;
constexpr uint64_t FULL_MASK = ~0ULL;
constexpr int32_t BLOCK_CUBE = 16;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr uint32_t ONE_BLK_HALF_NUM = 16;
constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr uint32_t TOTAL_UB_SIZE = tilecast_sim::target::kUbBytes;
constexpr int32_t TOTAL_VEC_LOCAL_SIZE = tilecast_sim::target::kScratchBegin;
constexpr uint32_t TMP_UB_OFFSET = tilecast_sim::target::kScratchBegin;
constexpr uint32_t TMP_UB_SIZE = tilecast_sim::target::kScratchBytes;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
inline uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
inline int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, class T, class U>
struct Conditional : std::conditional<condition, T, U> {};

template <class T>
using PrimT = T;

template <class T, class... Listed>
constexpr bool SupportType() {
  const bool matches[] = {std::is_same<T, Listed>::value...};
  for (const bool match : matches) {
    if (match) return true;
  }
  return false;
}

namespace Std {

// clang-format off
using std::conditional; using std::conditional_t; using std::enable_if; using std::enable_if_t;
using std::integral_constant; using std::true_type; using std::false_type;
using std::is_base_of; using std::is_convertible; using std::is_same; using std::is_const;
using std::is_floating_point; using std::is_integral; using std::is_pointer;
using std::remove_const; using std::remove_const_t; using std::remove_cv; using std::remove_cv_t;
using std::remove_reference; using std::remove_reference_t; using std::decay; using std::decay_t;
using std::is_array; using std::is_class; using std::is_reference; using std::is_void;
using std::add_const; using std::add_const_t; using std::add_cv; using std::add_cv_t;
using std::add_pointer; using std::add_pointer_t; using std::add_volatile; using std::add_volatile_t;
using std::add_lvalue_reference; using std::add_lvalue_reference_t;
using std::add_rvalue_reference; using std::add_rvalue_reference_t;
using std::remove_pointer; using std::remove_pointer_t;
using std::remove_volatile; using std::remove_volatile_t;
using std::index_sequence; using std::make_index_sequence;
using std::declval; using std::forward; using std::move;
// clang-format on

#if __cplusplus >= 201703L
using std::bool_constant;
using std::is_array_v;
using std::is_base_of_v;
using std::is_const_v;
using std::is_convertible_v;
using std::is_floating_point_v;
using std::is_integral_v;
using std::is_pointer_v;
using std::is_reference_v;
using std::is_same_v;
using std::is_void_v;
#else
template <class T, class U>
constexpr bool is_same_v = is_same<T, U>::value;
#endif

template <class T, class U>
constexpr T min(T a, U b) {
  static_assert(is_same<T, U>::value, "Std::min takes two values of one type");
  return a < b ? a : b;
}

template <class T, class U>
constexpr T max(T a, U b) {
  static_assert(is_same<T, U>::value, "Std::max takes two values of one type");
  return a > b ? a : b;
}

template <class T>
T abs(T value) {
  return value <= 0 ? T(0) - value : value;
}

template <class T>
T sqrt(T value) {
  return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}

}  // namespace Std
}  // namespace AscendC
