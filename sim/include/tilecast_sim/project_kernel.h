// What a project's build puts before the kernel's source, once it has defined TILING_KEY_VAR.
#pragma once

#include <stdint.h>
#include <string.h>

#include "tilecast_sim/launch.h"

namespace tilecast_sim {

/// The driver looks for this name, and then lets kernels overload the functions of the C library.
struct KernelsHaveCppLinkage;

/// The vendor builds a kernel only for the keys that its source names. Each of them makes one of
/// these when the library is loaded.
struct NamedKey {
  explicit NamedKey(uint64_t key) {
    any() = true;
    ours() |= key == TILING_KEY_VAR;
  }
  static bool& any() {
    static bool value = false;
    return value;
  }
  static bool& ours() {
    static bool value = false;
    return value;
  }
};

template <uint64_t key>
inline NamedKey named_key(key);

template <uint64_t... keys>
constexpr bool key_is_among() {
  return (((void)&named_key<keys>, keys == TILING_KEY_VAR) || ...);
}

}  // namespace tilecast_sim

#define TILING_KEY_IS(key) (::tilecast_sim::key_is_among<static_cast<uint64_t>(key)>())
#define TILING_KEY_LIST(...) (::tilecast_sim::key_is_among<__VA_ARGS__>())
#ifndef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) using RegisteredTilingData [[maybe_unused]] = __VA_ARGS__
#endif

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
  type name;                                            \
  ::memcpy((void*)&name, (const void*)(tiling), sizeof name);
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(TILECAST_TILING_DATA, name, tiling)
#define GET_TILING_DATA_MEMBER(type, member, name, tiling)  \
  GET_TILING_DATA_WITH_STRUCT(decltype(type::member), name, \
                              (const uint8_t*)(tiling) + __builtin_offsetof(type, member))
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) \
  const type* name = (const type*)(tiling);
#define COPY_TILING_WITH_STRUCT(type, from, name)     \
  GET_TILING_DATA_WITH_STRUCT(type, name##Copy, from) \
  const type* name = &name##Copy;
#define COPY_TILING_WITH_ARRAY(type, count, from, name)                \
  type name##Copy[count];                                              \
  ::memcpy((void*)name##Copy, (const void*)(from), sizeof name##Copy); \
  const type(*name)[count] = &name##Copy;
#define __tiling_data_ptr__ const

// The vendor's compiler has this name for the type. On some hosts it is a keyword.
#define __bf16 bfloat16_t

// The vendor's build defines these unless the project chooses otherwise.
#if !defined(HIGH_PERFORMANCE) && !defined(HIGH_PRECISION)
#define HIGH_PERFORMANCE 1
#endif
#ifndef DETERMINISTIC_MODE
#define DETERMINISTIC_MODE 0
#endif

// Kernels compare ORIG_DTYPE_* and FORMAT_* with these in #if, so they must be macros.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_COMPLEX64 16
#define DT_COMPLEX128 17
#define DT_BF16 27
#define DT_UNDEFINED 28
#define DT_INT4 29
#define DT_UINT1 30
#define DT_COMPLEX32 33
#define DT_HIFLOAT8 34
#define DT_FLOAT8_E5M2 35
#define DT_FLOAT8_E4M3FN 36
#define DT_FLOAT8_E8M0 37
#define DT_FLOAT4_E2M1 40
#define DT_FLOAT4_E1M2 41

#define FORMAT_NCHW 0
#define FORMAT_NHWC 1
#define FORMAT_ND 2
#define FORMAT_NC1HWC0 3
#define FORMAT_FRACTAL_Z 4
#define FORMAT_HWCN 16
#define FORMAT_NDHWC 27
#define FORMAT_FRACTAL_NZ 29
#define FORMAT_NCDHW 30
#define FORMAT_NDC1HWC0 32
#define FORMAT_NCL 47
