// The table for Atlas 200I/500 A2, whose chip is Ascend 310B. It has no timing data.
//
// Calls, types and cast modes are those that impl/basic_api/dav_m300 and include/adv_api of the
// vendor's asc-devkit give it, which is more than the manual lists.
#pragma once

#include "sim/arch/dav_2201.h"

namespace tilecast_sim {
namespace dav_3002 {

constexpr const char* kMacros[] = {"__NPU_ARCH__=3002", "__CCE_AICORE__=300", "__DAV_M300__"};

// From the platform files of the vendor's runtime. Only Ascend310B1's gives a size of memory, which
// is ASSUMED for the rest.
constexpr Chip kChips[] = {
    {"Ascend310B1", 1, 1224, 4, 32},
    {"Ascend310B2", 1, 1224, 4, 32},
    {"Ascend310B3", 1, 1224, 4, 32},
    {"Ascend310B4", 1, 500, 4, 32},
};

constexpr const char* kFamilies[] = {"ascend310b"};

// clang-format off
constexpr const char* kLackingCalls[] = {
    "AddDeqRelu", "CrossCoreSetFlag", "CrossCoreWaitFlag", "GetCmpMask",
    "InitDetermineComputeWorkspace", "NotifyNextBlock", "RepeatReduceSum", "SetAtomicMax",
    "SetAtomicMin", "SetCmpMask", "WaitPreBlock",
    // Of the library.
    "AscendAntiQuant", "AscendDequant", "AscendQuant", "BatchNorm", "CumSum", "DeepNorm", "DropOut",
    "Exp by a series", "GroupNorm", "LayerNorm", "LayerNormGrad", "Normalize",
    "reduction by pattern", "RmsNorm", "Select by bytes", "SoftmaxFlash", "TopK", "WelfordFinalize",
    "WelfordUpdate",
    // Of its maths.
    "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Broadcast", "Ceil", "ClampMax", "ClampMin",
    "Cos", "Cosh", "Erf", "Erfc", "Fmod", "Frac", "Lgamma", "Log", "Log10", "Log2", "Power",
    "ReGlu", "Round", "Sigmoid", "Sign", "Sin", "Sinh", "Tan", "Tanh", "Trunc"};
// clang-format on

// The instructions' scratch space lies above the UB that a kernel can use.
constexpr uint32_t kUbBytes = 248 << 10;
constexpr uint32_t kScratchBegin = kUbBytes;
constexpr uint32_t kScratchBytes = 8 << 10;
// The vendor's host code asks for this much, though its device code skips 16 MiB. The smaller
// number serves programs that allocate either.
constexpr uint32_t kSystemWorkspaceBytes = 2 << 20;

constexpr bool kChecksTypesWhenCompiling = false;
constexpr bool kHasScalarCast = false;
constexpr bool kGathersAnyWidth = true;
constexpr int kGatherMaskVersion = 1;

constexpr unsigned cast_modes(Type from, Type to) {
  constexpr unsigned kFive = 0x3E;
  if (from == Type::i4 || to == Type::i4) return 0;
  return from == Type::i32 && to == Type::f16 ? kFive : dav_2201::cast_modes(from, to);
}

constexpr Architecture table() {
  Architecture it = {};
  it.number = 3002;
  it.name = "dav-3002";
  it.core_name = "dav-m300";
  it.products = "Ascend 310B";
  it.macros = Listing<const char*>(kMacros);
  it.families = Listing<const char*>(kFamilies);
  it.short_soc_version = "Ascend310B";
  it.soc_version = 3;
  it.chips = Listing<Chip>(kChips);
  it.vector_cores_per_cube = 1;
  it.ub_bytes = kUbBytes;
  it.scratch_begin = kScratchBegin;
  it.scratch_bytes = kScratchBytes;
  it.system_workspace_bytes = kSystemWorkspaceBytes;
  it.cube = {64 << 10, 64 << 10, 128 << 10, 1 << 20, 2 << 10, 1 << 10};
  it.cast_modes = cast_modes;
  it.orders_integers = true;
  it.compares_any_count = true;
  it.lacking_calls = Listing<const char*>(kLackingCalls);
  return it;
}

}  // namespace dav_3002
}  // namespace tilecast_sim

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3002
#undef TILECAST_ARCH
#define TILECAST_ARCH 3002
#undef TILECAST_TARGET
#define TILECAST_TARGET dav_3002
#undef TILECAST_PRODUCT
#define TILECAST_PRODUCT "Ascend 310B"

// The lists of types that differ from those of dav_2201.h.
#undef TILECAST_TYPES_Abs
#define TILECAST_TYPES_Abs \
  (half, float, int8_t, int16_t, int32_t), "takes only half, float, int8_t, int16_t and int32_t"
#undef TILECAST_TYPES_Not
#define TILECAST_TYPES_Not                                              \
  (int8_t, uint8_t, int16_t, uint16_t, half, int32_t, uint32_t, float), \
      "takes only half, float and integers of up to 32 bits"
#undef TILECAST_TYPES_COUNTED_LOGIC
#define TILECAST_TYPES_COUNTED_LOGIC TILECAST_WORDS
#undef TILECAST_TYPES_AddRelu
#define TILECAST_TYPES_AddRelu TILECAST_FLOATS
#undef TILECAST_TYPES_SubRelu
#define TILECAST_TYPES_SubRelu TILECAST_FLOATS
#undef TILECAST_TYPES_Duplicate
#define TILECAST_TYPES_Duplicate TILECAST_16_OR_32_BITS_BUT_BFLOAT
#undef TILECAST_TYPES_COMPARISONS
#define TILECAST_TYPES_COMPARISONS (half, float), "take only half and float: Cast other types first"
#undef TILECAST_TYPES_SCALAR_COMPARISONS
#define TILECAST_TYPES_SCALAR_COMPARISONS              \
  (half, float, int16_t, uint16_t, int32_t, uint32_t), \
      "take only half, float, and 16-bit and 32-bit integers"
#undef TILECAST_TYPES_COMPARE_INTO_REGISTER
#define TILECAST_TYPES_COMPARE_INTO_REGISTER (), "does not exist: compare into a tensor"
#undef TILECAST_TYPES_ATOMICS
#define TILECAST_TYPES_ATOMICS \
  (int16_t, int32_t, half, float), "take int16_t, int32_t, half or float"

#undef TILECAST_PAIRS_MulAddDst
#define TILECAST_PAIRS_MulAddDst                                                     \
  (half(half), float(float), int16_t(int16_t), uint16_t(uint16_t), int32_t(int32_t), \
   uint32_t(uint32_t)),                                                              \
      "takes only half, float, and 16-bit and 32-bit integers, all of one type"
#undef TILECAST_RELU_PAIRS
#define TILECAST_RELU_PAIRS \
  (int8_t(half), half(float)), "goes only from half to int8_t, and from float to half"
#endif
