// The amounts of temporary space that the vendor's tiling functions give. A routine may touch less.
#include "tilecast_sim/scratch_sizes.h"

#include "sim/device/instructions/library/scratch_sizes.h"
#include "sim/device/instructions/library/support.h"

namespace tilecast_sim {
namespace {

std::uint64_t as_count(std::int64_t count) {
  return std::clamp<std::int64_t>(count, 0, UINT32_MAX);
}

void give(std::uint64_t most_bytes, std::uint64_t least_bytes, uint32_t& most, uint32_t& least) {
  most = std::min<std::uint64_t>(most_bytes, UINT32_MAX);
  least = std::min<std::uint64_t>(least_bytes, UINT32_MAX);
}

/// `tensors` tensors of at least a repeat, with elements of `element` bytes.
struct TensorsWanted {
  std::uint64_t tensors;
  std::uint64_t element;
};

TensorsWanted tensors_wanted(const Routine& routine, uint32_t element, bool reuses_source) {
  using namespace routines;
  const auto is = [&routine](const auto&... listed) { return ((&routine == &listed) || ...); };
  const std::uint64_t usual = scratch_tensors(routine, element);
  if (is(kGelu)) return {3, sizeof(float)};
  if (element == 2) {
    if (is(kExp)) return {4, sizeof(float)};
    if (is(kLog2)) return {1, sizeof(float)};
    if (is(kAcosh, kRound)) return {usual / 2, element};
    return {is(kLgamma) ? 2 * usual : usual, element};
  }
  if (is(kCeil, kTrunc)) return {1, element};
  return {reuses_source && is(kCos, kExp, kLgamma, kSin) ? usual - 1 : usual, element};
}

}  // namespace

uint32_t scratch_factor(const Routine& routine, uint32_t element) {
  using namespace routines;
  return &routine == &kAcosh || &routine == &kCeil || &routine == &kTrunc
             ? tensors_wanted(routine, element, false).tensors
             : scratch_tensors(routine, element);
}

void scratch_sizes(const Routine& routine, int64_t count, uint32_t element, bool reuses_source,
                   uint32_t& most, uint32_t& least) {
  if (&routine == &routines::kClampMax) {  // A byte for each element.
    const std::uint64_t in_repeat = element == 2 ? 128 : 64;
    return give(std::max(as_count(count), in_repeat), in_repeat, most, least);
  }
  const auto [tensors, width] = tensors_wanted(routine, element, reuses_source);
  const std::uint64_t largest =
      &routine == &routines::kAcosh
          ? std::max<std::uint64_t>(tensors * as_count(count), kRepeatBytes) * width
          : tensors * std::max<std::uint64_t>(as_count(count) * width, kRepeatBytes);
  give(largest, tensors * kRepeatBytes, most, least);
}

void power_scratch_factor(bool has_scalar, bool is_integer, uint32_t element, bool has_registers,
                          uint32_t& tensors, uint32_t& extra) {
  const bool is_half = !is_integer && element == 2;
  if (has_registers) {
    tensors = is_half ? 6 : is_integer ? 0 : 3;
  } else {
    tensors = is_half ? 14 : (is_integer ? 6 : 4) + (has_scalar ? 1 : 0);
  }
  extra = is_integer || has_registers ? 0 : kRepeatBytes;
}

void power_scratch_sizes(int64_t count, bool has_scalar, bool is_integer, uint32_t element,
                         uint32_t& most, uint32_t& least) {
  uint32_t tensors = 0;
  uint32_t extra = 0;
  power_scratch_factor(has_scalar, is_integer, element, /*has_registers=*/false, tensors, extra);
  const std::uint64_t piece = !is_integer && element == 2 ? kRepeatBytes / 2 : kRepeatBytes;
  give(tensors * std::max(as_count(count) * element, piece) + extra, tensors * piece + extra, most,
       least);
}

uint32_t row_scratch(int64_t columns, uint32_t element) {
  const std::uint64_t repeats =
      repeats_for(std::clamp<std::int64_t>(columns, 0, INT32_MAX) * element);
  return round_up(std::max<std::uint64_t>(repeats, 1) * element, kBlockBytes);
}

uint32_t pattern_scratch(bool is_sum, bool of_columns, int64_t rows, int64_t columns,
                         uint32_t element) {
  const std::uint64_t height = std::clamp<std::int64_t>(rows, 0, 1 << 28);
  const std::uint64_t length = std::clamp<std::int64_t>(columns, 0, 1 << 28);
  const std::uint64_t row = length * element;
  std::uint64_t bytes = 0;
  if (of_columns) {
    bytes = folded_length(height) * round_up(row, kBlockBytes);
  } else if (is_sum && row > kRepeatBytes) {
    bytes = height * (height == 1 ? std::bit_floor(length) : folded_length(length)) * element;
  } else if (!is_sum && row > kBlockBytes) {
    bytes = height * (row < kRepeatBytes ? kBlockBytes : kRepeatBytes);
  }
  return std::min<std::uint64_t>(bytes, UINT32_MAX);
}

void broadcast_scratch_sizes(int64_t source_count, int64_t rows, int64_t columns, bool is_column,
                             uint32_t element, uint32_t& most, uint32_t& least) {
  const std::uint64_t height = std::clamp<std::int64_t>(rows, 0, 1 << 28);
  const std::uint64_t length = std::clamp<std::int64_t>(columns, 0, 1 << 28);
  const std::uint64_t given = as_count(source_count);
  // Bytes are cast to half and back.
  const std::uint64_t casts =
      element == 1 ? 2 * (round_up(given, 16) + round_up(height * length, 16)) : 0;
  const bool is_plain = given == 1 || given == height * length;
  if (is_plain || !is_column) {
    const std::uint64_t bytes = is_plain && element != 1 ? 0 : casts + kBlockBytes;
    return give(bytes, bytes, most, least);
  }
  // A block for each row, and for ragged rows a padded copy of each.
  const std::uint64_t width = std::max(element, 2U);
  const std::uint64_t padded =
      length * width % kBlockBytes == 0 ? 0 : round_up(length * width, kBlockBytes);
  give(casts + round_up(height, 8) * kBlockBytes + height * padded,
       casts + kBlockBytes / width * (kBlockBytes + padded), most, least);
}

}  // namespace tilecast_sim
