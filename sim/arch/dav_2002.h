// The table for the AI Cores of Atlas inference products, whose chip is Ascend 310P. It has no
// timing data.
//
// Calls, types and cast modes are those that impl/basic_api/dav_m200 of the vendor's asc-devkit
// gives it.
#pragma once

#include "sim/arch/dav_2201.h"

namespace tilecast_sim {
namespace dav_2002 {

constexpr const char* kMacros[] = {"__NPU_ARCH__=2002", "__CCE_AICORE__=200", "__DAV_M200__"};

// From the platform files of the vendor's runtime, whose 24e9 bytes of memory are rounded down.
constexpr Chip kChips[] = {
    {"Ascend310P3", 8, 1060, 16, 22, 7},
    {"Ascend310P1", 10, 1060, 16, 22, 8},
    {"Ascend310P5", 8, 800, 16, 22, 7},
    {"Ascend310P7", 8, 550, 16, 22, 7},
};

constexpr const char* kFamilies[] = {"ascend310p"};
constexpr const char* kFolders[] = {"arch20"};

// clang-format off
constexpr const char* kLackingCalls[] = {
    "Copy", "CrossCoreSetFlag", "CrossCoreWaitFlag", "DataCopyPad", "Gatherb",
    "reduction by pattern", "SetAtomicMax", "SetAtomicMin", "ShiftLeft", "ShiftRight", "Sort32",
    "SyncAll without a workspace"};
// clang-format on

constexpr uint32_t kUbBytes = 256 << 10;
constexpr uint32_t kScratchBegin = 248 << 10;
constexpr uint32_t kScratchBytes = 8 << 10;
constexpr uint32_t kSystemWorkspaceBytes = 2 << 20;

constexpr bool kChecksTypesWhenCompiling = false;
constexpr bool kHasScalarCast = true;
constexpr bool kGathersAnyWidth = false;
constexpr int kGatherMaskVersion = 1;

constexpr unsigned cast_modes(Type from, Type to) {
  constexpr unsigned kNone = 0x01;
  constexpr unsigned kRint = 0x02;
  constexpr unsigned kFive = 0x3E;
  constexpr unsigned kOdd = 0x40;
  constexpr unsigned kAny = 0xFF;
  if (from == Type::f16) {
    if (to == Type::f32 || to == Type::i4) return kNone;
    if (to == Type::i8 || to == Type::u8) return kNone | (kFive & ~kRint);
    if (to == Type::i16) return kRint;
    return to == Type::i32 ? kFive : 0;
  }
  if (to == Type::f16) {
    if (from == Type::f32) return kNone | kOdd;
    if (from == Type::i32) return kAny;
    return from == Type::i8 || from == Type::u8 || from == Type::i16 ? kNone : 0;
  }
  if (from == Type::f32 && to == Type::i32) return kFive;
  return from == Type::i32 && to == Type::f32 ? kNone : 0;
}

constexpr Architecture table() {
  Architecture it = {};
  it.number = 2002;
  it.name = "dav-2002";
  it.core_name = "dav-m200";
  it.products = "Ascend 310P";
  it.macros = Listing<const char*>(kMacros);
  it.families = Listing<const char*>(kFamilies);
  it.folders = Listing<const char*>(kFolders);
  it.short_soc_version = "Ascend310P";
  it.soc_version = 2;
  it.chips = Listing<Chip>(kChips);
  it.vector_cores_per_cube = 1;
  it.ub_bytes = kUbBytes;
  it.scratch_begin = kScratchBegin;
  it.scratch_bytes = kScratchBytes;
  it.system_workspace_bytes = kSystemWorkspaceBytes;
  it.cube = {64 << 10, 64 << 10, 256 << 10, 1 << 20, 0, 0};
  it.cast_modes = cast_modes;
  it.scales_int32_to_half = true;
  it.lacking_calls = Listing<const char*>(kLackingCalls);
  return it;
}

}  // namespace dav_2002
}  // namespace tilecast_sim

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 2002
#undef TILECAST_ARCH
#define TILECAST_ARCH 2002
#undef TILECAST_TARGET
#define TILECAST_TARGET dav_2002
#undef TILECAST_PRODUCT
#define TILECAST_PRODUCT "Ascend 310P"

// The lists of types that differ from those of dav_2201.h.
#undef TILECAST_TYPES_COUNTED_LOGIC
#define TILECAST_TYPES_COUNTED_LOGIC TILECAST_WORDS
#undef TILECAST_TYPES_Duplicate
#define TILECAST_TYPES_Duplicate TILECAST_16_OR_32_BITS_BUT_BFLOAT
#undef TILECAST_TYPES_COMPARISONS
#define TILECAST_TYPES_COMPARISONS (half, float), "take only half and float: Cast other types first"
#undef TILECAST_TYPES_ATOMICS
#define TILECAST_TYPES_ATOMICS (int16_t, half, float), "take int16_t, half or float"
#endif
