// The modes of the register API's computing calls, and the checks of their types.
#pragma once

#include "tilecast_sim/a5/reg/compute.h"
#include "tilecast_sim/a5/reg/core.h"
#include "tilecast_sim/a5/scalars.h"

namespace AscendC {
namespace Reg {

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class HighLowPart { LOWEST, HIGHEST };

}  // namespace Reg
}  // namespace AscendC

namespace tilecast_sim {
namespace reg {

/// One bit for each Type.
using TypeSet = uint32_t;

template <class... T>
constexpr TypeSet kTypes = ((TypeSet{1} << static_cast<int>(type_of<T>())) | ...);

constexpr TypeSet kB8 = kTypes<int8_t, uint8_t>;
constexpr TypeSet kB16 = kTypes<int16_t, uint16_t>;
constexpr TypeSet kB32 = kTypes<int32_t, uint32_t>;
constexpr TypeSet kB64 = kTypes<int64_t, uint64_t>;
constexpr TypeSet kIntegers = kB8 | kB16 | kB32 | kB64;
constexpr TypeSet kSigned = kTypes<int8_t, int16_t, int32_t, int64_t>;
constexpr TypeSet kHalfOrFloat = kTypes<half, float>;
constexpr TypeSet kFloats = kHalfOrFloat | kTypes<bfloat16_t>;
constexpr TypeSet kReals = kIntegers | kFloats;
constexpr TypeSet kComplex = kTypes<complex32, complex64>;
constexpr TypeSet kAnyType = ~TypeSet{0};

template <class R>
using Element = typename R::ActualT;

/// Whether the type that a call names, if it names one, is that of its register.
template <class T, class R>
constexpr bool kNames =
    std::is_same<T, AscendC::Reg::DefaultType>::value || std::is_same<T, Element<R>>::value;

template <class R>
constexpr Type kTypeOf = type_of<Element<R>>();

}  // namespace reg
}  // namespace tilecast_sim

/// `types` is a TypeSet in the words of tilecast_sim::reg.
#define TILECAST_REG_TAKES(name, T, R, types)                                            \
  using namespace ::tilecast_sim::reg;                                                   \
  static_assert(kNames<T, R>, "the type given to Reg::" #name " is not its register's"); \
  static_assert((kTypes<Element<R>> & (types)) != 0, "Reg::" #name " does not take this type")

#define TILECAST_REG_MODE(name, mode, may_merge)                                             \
  static_assert(                                                                             \
      (mode) == MaskMergeMode::ZEROING || ((may_merge) && (mode) == MaskMergeMode::MERGING), \
      "Reg::" #name " does not have this MaskMergeMode")

/// Declares `form`. The last arguments are its optional fields.
#define TILECAST_REG_FORM(name, R, ...) \
  constexpr Form form = {#name, kTypeOf<R>, sizeof(Element<R>), R::REG_NUM, __VA_ARGS__}
