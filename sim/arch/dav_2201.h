// The table for Atlas A2 and A3, whose chips differ only in their cores, clock and memory.
//
// The sources of the timing data:
//   guide   the programming guide and the table of peak vector rates in the vendor's asc-devkit
//   add     that repository's sample add_high_performance, measured on 48 cores at 1.85 GHz
//   copy    its sample data_copy
//   pto     the cost model in the vendor's pto-isa
//   ge      the cost model of the tiler in the vendor's graph engine, perf_param_v1.cpp
// ASSUMED marks a value that no source gives.
#pragma once

#include "sim/arch/architecture.h"

namespace tilecast_sim {
namespace dav_2201 {

// The build reads the next two lists too, for the CMake package tikicpulib.
constexpr const char* kMacros[] = {"__NPU_ARCH__=2201", "__CCE_AICORE__=220", "__DAV_C220_VEC__"};

// From the platform files of the vendor's runtime. Ascend910B2C's gives no size of HBM, so that is
// ASSUMED to be Ascend910B2's.
// clang-format off
constexpr Chip kChips[] = {
    {"Ascend910B1", 48, 1850, 192, 64},
    {"Ascend910B2", 48, 1800, 192, 64},
    {"Ascend910B2C", 48, 1800, 192, 64},
    {"Ascend910B3", 40, 1800, 192, 64},
    {"Ascend910B4", 40, 1500, 96, 32},
    {"Ascend910B4-1", 40, 1500, 168, 32},
    {"Ascend910_9391", 48, 1850, 192, 64},
    {"Ascend910_9392", 48, 1850, 192, 64},
    {"Ascend910_9381", 48, 1800, 192, 64},
    {"Ascend910_9382", 48, 1800, 192, 64},
    {"Ascend910_9372", 40, 1800, 192, 64},
    {"Ascend910_9362", 40, 1500, 168, 64},
};
// clang-format on

constexpr const char* kFamilies[] = {"ascend910b", "ascend910_93"};
constexpr const char* kFolders[] = {"arch22", "arch32"};  // The vendor has used both names.
constexpr char kProducts[] = "Atlas A2/A3";

constexpr uint32_t kUbBytes = 192 << 10;
constexpr uint32_t kScratchBegin = 184 << 10;
constexpr uint32_t kScratchBytes = 8 << 10;
constexpr uint32_t kSystemWorkspaceBytes = 16 << 20;

/// If not, a type that a vector instruction lacks is an error only when the call is reached.
constexpr bool kChecksTypesWhenCompiling = true;
constexpr bool kHasScalarCast = true;
/// If not, `Gather` and `Gatherb` take only 16-bit and 32-bit types.
constexpr bool kGathersAnyWidth = false;
constexpr int kGatherMaskVersion = 2;

constexpr unsigned cast_modes(Type from, Type to) {
  constexpr unsigned kNone = 0x01;
  constexpr unsigned kFive = 0x3E;
  constexpr unsigned kOdd = 0x40;
  constexpr unsigned kAny = 0xFF;
  const bool is_tiny = to == Type::i4 || to == Type::i8 || to == Type::u8;
  switch (from) {
    case Type::i4:
    case Type::i8:
    case Type::u8:
      return to == Type::f16 ? kNone : 0;
    case Type::i16:
      if (to == Type::f16) return kNone | kFive;
      return to == Type::f32 ? kNone : 0;
    case Type::f16:
      if (to == Type::f32) return kNone;
      if (is_tiny) return kNone | kFive;
      return to == Type::i16 || to == Type::i32 ? kFive : 0;
    case Type::bf16:
      if (to == Type::f32) return kNone;
      return to == Type::i32 ? kFive : 0;
    case Type::i32:
      if (to == Type::f32) return kNone | kFive;
      if (to == Type::f16) return kAny;
      return to == Type::i16 || to == Type::i64 ? kNone : 0;
    case Type::f32:
      if (to == Type::f16) return kNone | kFive | kOdd;
      if (to == Type::bf16 || to == Type::f32) return kFive;
      return to == Type::i16 || to == Type::i32 || to == Type::i64 ? kFive : 0;
    case Type::i64:
      if (to == Type::i32) return kNone;
      return to == Type::f32 ? kFive : 0;
    default:
      break;
  }
  return 0;
}

/// The fixed parts are pto's. The rates are the guide's peaks, which bank conflicts then lower.
constexpr VectorCost vector_cost(Family family) {
  switch (family) {
    case Family::multiply:
    case Family::multiply_add:  // ASSUMED to start like Mul.
      return {25, 1};
    case Family::add_product:
      return {25, 2};
    case Family::maximum:
      return {23, 1};
    case Family::logic:
      return {20, 1};
    case Family::with_scalar:
    case Family::shift:  // ASSUMED to start like Muls.
      return {26, 1};
    case Family::unary:
      return {29, 1};
    case Family::divide:  // This and the next two are ge's.
      return {29, 1, 0.046};
    case Family::transcendental:
      return {28, 1, 0.031};
    case Family::routine:  // Its Erf, Power, Sigmoid and Sign, over their numbers of instructions.
      return {20, 1, 0.024};
    case Family::cast:
    case Family::select:
      return {27, 1};
    case Family::compare:
      return {36, 1};
    case Family::brcb:
      return {18, 1};
    case Family::gather_mask:
      return {34, 2};
    case Family::gather:
      return {26, 0, 0.2};
    case Family::reduce:
      return {46, 7};
    case Family::transpose:
      return {24, 2};  // A repeat is 512 bytes. The start is ASSUMED.
    case Family::add:
    case Family::move:
    case Family::gather_blocks:
      return {24, 1};
    case Family::scalar:
    case Family::dma:
    case Family::vector_function:
    case Family::nddma:
      break;
  }
  return {0, 0};
}

constexpr Pace pace() {
  Pace it = {};
  it.core_start_us = 0.018;  // ge: 33 cycles for each core.
  it.next_block_us = 0.46;   // ASSUMED to be what add spends outside a lone core.
  it.meeting_us = 1;         // ASSUMED.
  it.issue_cycles = 1;       // ASSUMED.
  it.vector = vector_cost;

  it.dma_burst_cycles = 4;               // ASSUMED. copy shows that it is at most 8.
  it.longest_piece_bytes = 512;          // guide
  it.l2_bandwidth = 5.2e6;               // copy
  it.hbm_bandwidth = 1.45e6;             // add and copy, in pure reads. ASSUMED for every chip.
  it.full_call_bytes = 16 << 10;         // guide
  it.worst_alignment = 0.7;              // guide: the least share of the bandwidth that is left.
  it.turnaround_window_bytes = 4 << 20;  // ASSUMED.

  // bench/calibration/fit.py prints the rest.
  it.launch_us = 0.757;
  it.counter_mode_cycles = 32.3;
  it.queue_call_cycles = 7.93;
  it.scalar_load_cycles = 15.4;
  it.dma_call_cycles = 19.2;
  it.core_bytes_per_cycle = 79.9;
  it.l2_latency_us = 0.144;
  it.hbm_latency_us = 0.259;
  it.small_call_penalty = 0.192;
  it.turnaround_penalty = 1.51;
  it.same_line_us = 0.0457;
  it.median_error = 0.06;
  it.ninth_decile_error = 0.30;
  return it;
}

constexpr Architecture table() {
  Architecture it = {};
  it.number = 2201;
  it.name = "dav-2201";
  it.core_name = "dav-c220";
  it.products = kProducts;
  it.macros = Listing<const char*>(kMacros);
  it.families = Listing<const char*>(kFamilies);
  it.folders = Listing<const char*>(kFolders);
  it.short_soc_version = "Ascend910B";
  it.soc_version = 1;
  it.chips = Listing<Chip>(kChips);
  it.vector_cores_per_cube = 2;
  it.ub_bytes = kUbBytes;
  it.scratch_begin = kScratchBegin;
  it.scratch_bytes = kScratchBytes;
  it.kept_back_bytes = 256;
  it.system_workspace_bytes = kSystemWorkspaceBytes;
  it.cube = {64 << 10, 64 << 10, 128 << 10, 512 << 10, 2 << 10, 1 << 10};
  it.cast_modes = cast_modes;
  it.scales_int32_to_half = true;
  it.banks = {16, 64 << 10};
  it.pace = pace;
  return it;
}

}  // namespace dav_2201
}  // namespace tilecast_sim

// Code is compiled for this architecture unless its `__NPU_ARCH__` chooses another table, which
// then replaces the macros that differ.
#define TILECAST_DEFAULT_ARCH 2201
#define TILECAST_ARCH TILECAST_DEFAULT_ARCH
#define TILECAST_TARGET dav_2201
#define TILECAST_PRODUCT "Atlas A2/A3"

// The types that each call takes, and the words for refusing others. They are macros because
// static_assert needs a literal. A call that the architecture lacks has the empty list.
#define TILECAST_NUMBERS           \
  (half, float, int16_t, int32_t), \
      "takes only half, float, int16_t and int32_t: Cast other types first"
#define TILECAST_TYPES_Add TILECAST_NUMBERS
#define TILECAST_TYPES_Sub TILECAST_NUMBERS
#define TILECAST_TYPES_Mul TILECAST_NUMBERS
#define TILECAST_TYPES_Max TILECAST_NUMBERS
#define TILECAST_TYPES_Min TILECAST_NUMBERS
#define TILECAST_TYPES_Adds TILECAST_NUMBERS
#define TILECAST_TYPES_Muls TILECAST_NUMBERS
#define TILECAST_TYPES_Maxs TILECAST_NUMBERS
#define TILECAST_TYPES_Mins TILECAST_NUMBERS
#define TILECAST_TYPES_CreateVecIndex TILECAST_NUMBERS

#define TILECAST_FLOATS (half, float), "takes only half and float: Cast other types first"
#define TILECAST_TYPES_Div TILECAST_FLOATS
#define TILECAST_TYPES_FusedMulAdd TILECAST_FLOATS
#define TILECAST_TYPES_FusedMulAddRelu TILECAST_FLOATS
#define TILECAST_TYPES_MulAddRelu TILECAST_FLOATS
#define TILECAST_TYPES_LeakyRelu TILECAST_FLOATS
#define TILECAST_TYPES_Abs TILECAST_FLOATS
#define TILECAST_TYPES_Exp TILECAST_FLOATS
#define TILECAST_TYPES_Ln TILECAST_FLOATS
#define TILECAST_TYPES_Sqrt TILECAST_FLOATS
#define TILECAST_TYPES_Rsqrt TILECAST_FLOATS
#define TILECAST_TYPES_Reciprocal TILECAST_FLOATS

#define TILECAST_FLOATS_OR_INT16 (half, float, int16_t), "takes only half, float and int16_t"
#define TILECAST_TYPES_AddRelu TILECAST_FLOATS_OR_INT16
#define TILECAST_TYPES_SubRelu TILECAST_FLOATS_OR_INT16

#define TILECAST_FLOATS_OR_INT32 (half, float, int32_t), "takes only half, float and int32_t"
#define TILECAST_TYPES_Relu TILECAST_FLOATS_OR_INT32

#define TILECAST_WORDS \
  (int16_t, uint16_t), \
      "takes only int16_t and uint16_t: ReinterpretCast other types, and count in 16-bit words"
#define TILECAST_TYPES_Not TILECAST_WORDS
#define TILECAST_TYPES_And TILECAST_WORDS
#define TILECAST_TYPES_Or TILECAST_WORDS

#define TILECAST_INTEGERS \
  (int16_t, uint16_t, int32_t, uint32_t), "takes only 16-bit and 32-bit integers"
#define TILECAST_TYPES_ShiftLeft TILECAST_INTEGERS
#define TILECAST_TYPES_ShiftRight TILECAST_INTEGERS

#define TILECAST_16_OR_32_BITS                                     \
  (half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t), \
      "takes only 16-bit and 32-bit types: ReinterpretCast others"
#define TILECAST_16_OR_32_BITS_BUT_BFLOAT              \
  (half, float, int16_t, uint16_t, int32_t, uint32_t), \
      "takes only half, float, and 16-bit and 32-bit integers"
#define TILECAST_TYPES_Duplicate TILECAST_16_OR_32_BITS

#define TILECAST_TYPES_COUNTED_LOGIC                                    \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, float), \
      "takes only half, float and integers of up to 32 bits"
#define TILECAST_TYPES_COMPARISONS \
  (half, float, int32_t), "take only half, float, and for EQ int32_t: Cast other types first"
#define TILECAST_TYPES_SCALAR_COMPARISONS TILECAST_TYPES_COMPARISONS
#define TILECAST_TYPES_Select \
  (half, float), "takes only half and float: ReinterpretCast other 16-bit and 32-bit types"
#define TILECAST_TYPES_COMPARE_INTO_REGISTER (half, float), "takes only half and float"
#define TILECAST_TYPES_MATHS (half, float), "takes half or float"
#define TILECAST_TYPES_Power (half, float, int32_t), "takes half, float or int32_t"
#define TILECAST_TYPES_Fmod (half, float), "takes half or float"
#define TILECAST_TYPES_Xor (int16_t, uint16_t), "takes int16_t or uint16_t"
#define TILECAST_TYPES_PROGRESSIONS \
  (half, float, int16_t, int32_t), "takes half, float, int16_t or int32_t"
#define TILECAST_TYPES_TransDataTo5HD                                   \
  (int8_t, uint8_t, int16_t, uint16_t, half, int32_t, uint32_t, float), \
      "takes half, float and integers of up to 32 bits"
#define TILECAST_TYPES_Broadcast                                                    \
  (int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float), \
      "takes numbers of 8, 16 or 32 bits"
#define TILECAST_TYPES_Transpose (half, int16_t, uint16_t), "takes half, int16_t or uint16_t"
#define TILECAST_TYPES_REDUCTIONS (half, float), "give half or float"
#define TILECAST_TYPES_Sum (half, float), "takes half or float"
#define TILECAST_TYPES_ROW_FUNCTIONS (half, float), "takes half or float"
#define TILECAST_TYPES_SORTS (half, float), "takes half or float"
#define TILECAST_TYPES_ATOMICS                         \
  (int8_t, int16_t, int32_t, half, bfloat16_t, float), \
      "take int8_t, int16_t, int32_t, half, bfloat16_t or float"
#define TILECAST_TYPES_GATES (half, float), "takes half or float, and ReGlu bfloat16_t too"
#define TILECAST_TYPES_ReGlu (half, bfloat16_t, float), "takes half, bfloat16_t or float"
#define TILECAST_TYPES_PATTERN_SUMS (float), "takes float, or half if it is no sum"
#define TILECAST_TYPES_PATTERN_EXTREMES (half, float), "takes float, or half if it is no sum"

// For calls whose result may differ in type from their sources. Each entry is `result(source)`.
#define TILECAST_PRODUCT_PAIRS \
  (half(half), float(float), float(half)), "takes only half, float, and half into float"
#define TILECAST_PAIRS_Axpy TILECAST_PRODUCT_PAIRS
#define TILECAST_PAIRS_MulAddDst TILECAST_PRODUCT_PAIRS

#define TILECAST_RELU_PAIRS                     \
  (int8_t(half), int8_t(int16_t), half(float)), \
      "goes only from half or int16_t to int8_t, and from float to half"
#define TILECAST_PAIRS_AddReluCast TILECAST_RELU_PAIRS
#define TILECAST_PAIRS_SubReluCast TILECAST_RELU_PAIRS
#define TILECAST_PAIRS_MulCast \
  (int8_t(half), uint8_t(half)), "goes only from half to int8_t or uint8_t"
#define TILECAST_PAIRS_AddDeqRelu (half(int32_t)), "goes only from int32_t to half"
