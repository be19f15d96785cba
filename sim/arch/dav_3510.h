// The table for Ascend 950PR and 950DT.
#pragma once

#include "sim/arch/dav_2201.h"

namespace tilecast_sim {
namespace dav_3510 {

constexpr const char* kMacros[] = {"__NPU_ARCH__=3510", "__CCE_AICORE__=310", "__DAV_C310__",
                                   "__DAV_C310_VEC__", "__DAV_VEC__"};

// From the platform files of the vendor's runtime. The vendor's timed samples ran on the first.
// clang-format off
constexpr Chip kChips[] = {
    {"Ascend950PR_9589", 64, 1650, 128, 128, 0, 31},
    {"Ascend950PR_950z", 8, 1650, 16, 24, 0, 4},
    {"Ascend950PR_9579", 56, 1650, 128, 128, 0, 31},
    {"Ascend950PR_957b", 56, 1650, 112, 112, 0, 27},
    {"Ascend950PR_957bx", 56, 1650, 112, 112, 0, 27},
    {"Ascend950PR_957c", 56, 1650, 112, 84, 0, 27},
    {"Ascend950PR_957d", 56, 1650, 96, 96, 0, 23},
    {"Ascend950PR_958b", 64, 1650, 112, 112, 0, 27},
    {"Ascend950PR_9599", 72, 1800, 128, 128, 0, 31},
    {"Ascend950DT_950x", 16, 1650, 32, 24, 0, 19},
    {"Ascend950DT_950y", 16, 1650, 32, 16, 0, 14},
    {"Ascend950DT_9571", 56, 1650, 128, 144, 0, 80},
    {"Ascend950DT_9572", 56, 1650, 128, 96, 0, 80},
    {"Ascend950DT_9573", 56, 1650, 112, 126, 0, 70},
    {"Ascend950DT_9574", 56, 1650, 112, 84, 0, 70},
    {"Ascend950DT_9575", 56, 1650, 128, 96, 0, 61},
    {"Ascend950DT_9576", 56, 1650, 128, 64, 0, 61},
    {"Ascend950DT_9577", 56, 1650, 112, 84, 0, 54},
    {"Ascend950DT_9578", 56, 1650, 112, 56, 0, 54},
    {"Ascend950DT_9581", 64, 1650, 128, 144, 0, 80},
    {"Ascend950DT_9581x", 64, 1650, 128, 144, 0, 80},
    {"Ascend950DT_9582", 64, 1650, 128, 96, 0, 80},
    {"Ascend950DT_9582x", 64, 1650, 128, 96, 0, 80},
    {"Ascend950DT_9583", 64, 1650, 112, 126, 0, 70},
    {"Ascend950DT_9584", 64, 1650, 112, 84, 0, 70},
    {"Ascend950DT_9585", 64, 1650, 128, 96, 0, 61},
    {"Ascend950DT_9586", 64, 1650, 128, 64, 0, 61},
    {"Ascend950DT_9587", 64, 1650, 112, 84, 0, 54},
    {"Ascend950DT_9588", 64, 1650, 112, 56, 0, 54},
    {"Ascend950DT_9591", 72, 1800, 128, 144, 0, 80},
    {"Ascend950DT_9592", 72, 1800, 128, 96, 0, 80},
    {"Ascend950DT_9595", 72, 1800, 128, 96, 0, 61},
    {"Ascend950DT_9596", 72, 1800, 128, 64, 0, 61},
    {"Ascend950DT_95A1", 72, 1800, 128, 144, 0, 80},
    {"Ascend950DT_95A2", 72, 1800, 128, 96, 0, 80},
};
// clang-format on

constexpr const char* kFamilies[] = {"ascend950", "ascend910_95"};  // The second is the older name.
constexpr const char* kFolders[] = {"arch35"};

// Above the UB that a kernel can use lie the space for spilt registers and that of the API. A flag
// of the compiler gives each to the kernel.
constexpr uint32_t kUbBytes = 248 << 10;
constexpr uint32_t kSpillBytes = 6 << 10;
constexpr uint32_t kApiBytes = 2 << 10;
constexpr uint32_t kScratchBegin = kUbBytes;
constexpr uint32_t kScratchBytes = kSpillBytes + kApiBytes;
constexpr uint32_t kSystemWorkspaceBytes = 16 << 20;
constexpr int kMutexIds = 28;  // The system keeps four more.

constexpr bool kChecksTypesWhenCompiling = true;
constexpr bool kHasScalarCast = true;
constexpr bool kGathersAnyWidth = true;
constexpr int kGatherMaskVersion = 2;

constexpr unsigned cast_modes(Type from, Type to) { return dav_2201::cast_modes(from, to); }

Pace pace();

constexpr Architecture table() {
  Architecture it = {};
  it.number = 3510;
  it.name = "dav-3510";
  it.core_name = "dav-c310";
  it.products = "Ascend 950";
  it.macros = Listing<const char*>(kMacros);
  it.families = Listing<const char*>(kFamilies);
  it.folders = Listing<const char*>(kFolders);
  it.short_soc_version = "Ascend950";
  it.soc_version = 4;
  it.chips = Listing<Chip>(kChips);
  it.vector_cores_per_cube = 2;
  it.ub_bytes = kUbBytes;
  it.scratch_begin = kScratchBegin;
  it.scratch_bytes = kScratchBytes;
  it.system_workspace_bytes = kSystemWorkspaceBytes;
  it.cube = {64 << 10, 64 << 10, 256 << 10, 512 << 10, 4 << 10, 4 << 10};
  it.cast_modes = cast_modes;
  it.orders_integers = true;
  it.compares_any_count = true;
  it.has_vector_registers = true;
  it.pace = pace;
  it.mutex_ids = kMutexIds;
  return it;
}

}  // namespace dav_3510
}  // namespace tilecast_sim

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
#undef TILECAST_ARCH
#define TILECAST_ARCH 3510
#undef TILECAST_TARGET
#define TILECAST_TARGET dav_3510
#undef TILECAST_PRODUCT
#define TILECAST_PRODUCT "Ascend 950"

// The lists of types that differ from those of dav_2201.h.
#endif
