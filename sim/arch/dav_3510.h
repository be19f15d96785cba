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

struct CastPair {
  Type from;
  Type to;
  unsigned modes;
};

constexpr unsigned kNone = 0x01;
constexpr unsigned kRint = 0x02;
constexpr unsigned kTrunc = 0x20;
constexpr unsigned kFive = 0x3E;
constexpr unsigned kRoundOrHybrid = 0x90;

// Beyond those of Atlas A2.
constexpr CastPair kNewCasts[] = {
    {Type::i4, Type::i16, kNone},
    {Type::i4, Type::bf16, kNone},
    {Type::i8, Type::i16, kNone},
    {Type::i8, Type::i32, kNone},
    {Type::u8, Type::u16, kNone},
    {Type::u8, Type::u32, kNone},
    {Type::i16, Type::i4, kNone},
    {Type::i16, Type::u8, kNone},
    {Type::i16, Type::i32, kNone},
    {Type::i16, Type::u32, kNone},
    {Type::u16, Type::u8, kNone},
    {Type::u16, Type::u32, kNone},
    {Type::i32, Type::u8, kNone},
    {Type::i32, Type::u16, kNone},
    {Type::u32, Type::u8, kNone},
    {Type::u32, Type::i16, kNone},
    {Type::u32, Type::u16, kNone},
    {Type::hif8, Type::f16, kNone},
    {Type::hif8, Type::f32, kNone},
    {Type::f8_e4m3, Type::f32, kNone},
    {Type::f8_e5m2, Type::f32, kNone},
    {Type::f4_e2m1, Type::bf16, kNone},
    {Type::f4_e1m2, Type::bf16, kNone},
    {Type::c32, Type::c64, kNone},
    {Type::f16, Type::bf16, kFive},
    {Type::bf16, Type::f16, kFive},
    {Type::bf16, Type::f4_e2m1, kFive},
    {Type::bf16, Type::f4_e1m2, kFive},
    {Type::c64, Type::c64, kFive},
    {Type::f32, Type::f8_e4m3, kRint},
    {Type::f32, Type::f8_e5m2, kRint},
    {Type::f64, Type::f32, kFive},
    {Type::f64, Type::bf16, kFive},
    {Type::i64, Type::f64, kFive},
    {Type::f64, Type::i32, kTrunc},
    {Type::f64, Type::i64, kTrunc},
    {Type::f16, Type::hif8, kRoundOrHybrid},
    {Type::f32, Type::hif8, kRoundOrHybrid},
    {Type::c64, Type::c32, dav_2201::cast_modes(Type::f32, Type::f16)},
};

constexpr unsigned cast_modes(Type from, Type to) {
  for (const CastPair& pair : kNewCasts) {
    if (pair.from == from && pair.to == to) return pair.modes;
  }
  return dav_2201::cast_modes(from, to);
}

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
  it.scales_int32_to_half = true;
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
// They are those of the forms with a count. The other forms take only 16 and 32 bits.
#define TILECAST_ALL_INTEGERS                                                 \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t), \
      "takes only "                                                           \
      "integers"
#define TILECAST_ALL_REALS                                                                     \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, \
   float),                                                                                     \
      "takes only integers, half, bfloat16_t and float"
#define TILECAST_ALL_NUMBERS                                                                   \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, \
   float, complex32, complex64),                                                               \
      "takes only integers, half, bfloat16_t, float and complex types"
#define TILECAST_FLOATS_OR_64_BITS \
  (half, float, int64_t, uint64_t), "takes only half, float and 64-bit integers"
#undef TILECAST_TYPES_Add
#define TILECAST_TYPES_Add TILECAST_ALL_NUMBERS
#undef TILECAST_TYPES_Sub
#define TILECAST_TYPES_Sub TILECAST_ALL_NUMBERS
#undef TILECAST_TYPES_Select
#define TILECAST_TYPES_Select TILECAST_ALL_NUMBERS
#undef TILECAST_TYPES_Broadcast
#define TILECAST_TYPES_Broadcast TILECAST_ALL_NUMBERS
#undef TILECAST_TYPES_Max
#define TILECAST_TYPES_Max TILECAST_ALL_REALS
#undef TILECAST_TYPES_Min
#define TILECAST_TYPES_Min TILECAST_ALL_REALS
#undef TILECAST_TYPES_COUNTED_LOGIC
#define TILECAST_TYPES_COUNTED_LOGIC TILECAST_ALL_INTEGERS
#undef TILECAST_TYPES_ShiftLeft
#define TILECAST_TYPES_ShiftLeft TILECAST_ALL_INTEGERS
#undef TILECAST_TYPES_ShiftRight
#define TILECAST_TYPES_ShiftRight TILECAST_ALL_INTEGERS
#undef TILECAST_TYPES_And
#define TILECAST_TYPES_And TILECAST_ALL_INTEGERS
#undef TILECAST_TYPES_Or
#define TILECAST_TYPES_Or TILECAST_ALL_INTEGERS
#undef TILECAST_TYPES_FusedMulAddRelu
#define TILECAST_TYPES_FusedMulAddRelu TILECAST_FLOATS_OR_64_BITS
#undef TILECAST_TYPES_MulAddRelu
#define TILECAST_TYPES_MulAddRelu TILECAST_FLOATS_OR_64_BITS
#undef TILECAST_TYPES_Reciprocal
#define TILECAST_TYPES_Reciprocal TILECAST_FLOATS_OR_64_BITS
#undef TILECAST_TYPES_Mul
#define TILECAST_TYPES_Mul                                                                      \
  (int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, float, complex32, \
   complex64),                                                                                  \
      "takes no 8-bit types: Cast them first"
#undef TILECAST_TYPES_Div
#define TILECAST_TYPES_Div                                                                      \
  (int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, float, complex32, complex64), \
      "takes neither 8-bit types nor bfloat16_t: Cast them first"
#undef TILECAST_TYPES_Adds
#define TILECAST_TYPES_Adds                                                                  \
  (int8_t, uint8_t, int16_t, int32_t, int64_t, uint64_t, half, bfloat16_t, float, complex32, \
   complex64),                                                                               \
      "takes neither uint16_t nor uint32_t: ReinterpretCast them"
#undef TILECAST_TYPES_Muls
#define TILECAST_TYPES_Muls                                                             \
  (int16_t, int32_t, int64_t, uint64_t, half, bfloat16_t, float, complex32, complex64), \
      "takes no 8-bit types, uint16_t or uint32_t"
#undef TILECAST_TYPES_Maxs
#define TILECAST_TYPES_Maxs                                                        \
  (int8_t, uint8_t, int16_t, int32_t, int64_t, uint64_t, half, bfloat16_t, float), \
      "takes no uint16_t, uint32_t or complex types"
#undef TILECAST_TYPES_Mins
#define TILECAST_TYPES_Mins TILECAST_TYPES_Maxs
#undef TILECAST_TYPES_FusedMulAdd
#define TILECAST_TYPES_FusedMulAdd              \
  (half, bfloat16_t, float, int64_t, uint64_t), \
      "takes only half, bfloat16_t, float and 64-bit integers"
#undef TILECAST_TYPES_AddRelu
#define TILECAST_TYPES_AddRelu \
  (half, float, int16_t, int64_t, uint64_t), "takes only half, float, int16_t and 64-bit integers"
#undef TILECAST_TYPES_SubRelu
#define TILECAST_TYPES_SubRelu TILECAST_TYPES_AddRelu
#undef TILECAST_TYPES_Abs
#define TILECAST_TYPES_Abs \
  (int8_t, int16_t, int32_t, int64_t, half, float), "takes only half, float and signed integers"
#undef TILECAST_TYPES_Relu
#define TILECAST_TYPES_Relu \
  (half, float, int32_t, int64_t), "takes only half, float, int32_t and int64_t"
#undef TILECAST_TYPES_Not
#define TILECAST_TYPES_Not                                                                 \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, float), \
      "takes only integers, half and float"
#undef TILECAST_TYPES_Duplicate
#define TILECAST_TYPES_Duplicate                                                              \
  (bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half,      \
   bfloat16_t, float, complex32, complex64, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t, hifloat8_t, \
   fp4x2_e2m1_t, fp4x2_e1m2_t),                                                               \
      "takes neither double nor 4-bit integers"
#undef TILECAST_TYPES_COMPARISONS
#define TILECAST_TYPES_COMPARISONS                                                             \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, half, bfloat16_t, \
   float, double),                                                                             \
      "take only integers, half, bfloat16_t, float and double"
#undef TILECAST_TYPES_REDUCTIONS
#define TILECAST_TYPES_REDUCTIONS                                         \
  (half, float, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t), \
      "give half, float or integers of 16 bits and more"
#undef TILECAST_TYPES_PATTERN_SUMS
#define TILECAST_TYPES_PATTERN_SUMS \
  (float, int32_t, uint32_t, int64_t, uint64_t), "sums only float and integers of 32 and 64 bits"
#undef TILECAST_TYPES_PATTERN_EXTREMES
#define TILECAST_TYPES_PATTERN_EXTREMES TILECAST_ALL_REALS
#undef TILECAST_TYPES_CreateVecIndex
#define TILECAST_TYPES_CreateVecIndex \
  (int8_t, int16_t, int32_t, int64_t, half, float), "takes only half, float and signed integers"
#undef TILECAST_TYPES_PROGRESSIONS
#define TILECAST_TYPES_PROGRESSIONS \
  (int16_t, int32_t, int64_t, half, float), "takes half, float, int16_t, int32_t or int64_t"
#undef TILECAST_TYPES_TransDataTo5HD
#define TILECAST_TYPES_TransDataTo5HD                                               \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float), \
      "takes half, bfloat16_t, float and integers of up to 32 bits"
#undef TILECAST_TYPES_Power
#define TILECAST_TYPES_Power                                                        \
  (int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float), \
      "takes half, bfloat16_t, float and integers of up to 32 bits"

#define TILECAST_TYPES_Subs TILECAST_TYPES_Muls
#define TILECAST_TYPES_Divs                               \
  (half, float, int64_t, uint64_t, complex32, complex64), \
      "takes only half, float, 64-bit integers and complex types"
#define TILECAST_TYPES_Ands \
  (int16_t, uint16_t, int64_t, uint64_t), "takes only integers of 16 and 64 bits"
#define TILECAST_TYPES_Ors TILECAST_TYPES_Ands

#undef TILECAST_PRODUCT_PAIRS
#define TILECAST_PRODUCT_PAIRS                                                      \
  (half(half), float(float), float(half), bfloat16_t(bfloat16_t), int64_t(int64_t), \
   uint64_t(uint64_t)),                                                             \
      "takes only half, bfloat16_t, float, 64-bit integers, and half into float"
#define TILECAST_PAIRS_FLOATS (half(half), float(float)), "takes only half and float"
#define TILECAST_PAIRS_ExpSub (float(half), float(float)), "goes only from half or float to float"
#define TILECAST_PAIRS_SHIFTS                                                              \
  (int8_t(int8_t), uint8_t(int8_t), int16_t(int16_t), uint16_t(int16_t), int32_t(int32_t), \
   uint32_t(int32_t), int64_t(int64_t), uint64_t(int64_t)),                                \
      "shifts integers by signed integers of the same width"
#endif
