#include "sim/host/nnopbase/extent.h"

#include <algorithm>

#include "sim/device/machine/device.h"

namespace tilecast_sim::nnopbase {
namespace {

/// In bytes from the storage's address. False if the sums overflow, or a size is negative.
bool find_reach(const aclTensor& tensor, std::int64_t& low, std::int64_t& high) {
  const auto element = static_cast<std::int64_t>(aclDataTypeSize(tensor.dtype));
  low = high = tensor.offset;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    std::int64_t step = 0;
    std::int64_t& end = tensor.strides[axis] < 0 ? low : high;
    if (tensor.shape[axis] < 0 ||
        __builtin_mul_overflow(tensor.shape[axis] - 1, tensor.strides[axis], &step) ||
        __builtin_add_overflow(end, step, &end))
      return false;
  }
  return !__builtin_mul_overflow(low, element, &low) &&
         !__builtin_mul_overflow(high, element, &high) &&
         !__builtin_add_overflow(high, element, &high);
}

struct Step {
  std::uint64_t bytes;
  std::uint64_t count;
};

std::vector<Step> rising_steps(const aclTensor& tensor) {
  std::vector<Step> steps;
  for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
    if (tensor.shape[axis] == 1 || tensor.strides[axis] == 0) continue;
    steps.push_back({std::abs(tensor.strides[axis]) * aclDataTypeSize(tensor.dtype),
                     static_cast<std::uint64_t>(tensor.shape[axis])});
  }
  std::sort(steps.begin(), steps.end(), [](Step a, Step b) { return a.bytes < b.bytes; });
  return steps;
}

}  // namespace

Range checked_extent(const aclTensor& tensor, const char* name) {
  if (tensor.is_empty()) return {};
  const auto base = reinterpret_cast<std::uint64_t>(*tensor.storage);
  if (base == 0) throw Failure(ACLNN_ERR_PARAM_INVALID, "{} has a null data pointer", name);
  const Allocation* allocation = Device::get().allocation_near(*tensor.storage);
  if (allocation == nullptr || allocation->kind == Allocation::Kind::host) {
    throw Failure(ACLNN_ERR_PARAM_INVALID,
                  "the data of {} is not from aclrtMalloc, or has been freed", name);
  }
  std::int64_t low = 0;
  std::int64_t high = 0;
  if (!find_reach(tensor, low, high))
    throw Failure(ACLNN_ERR_PARAM_INVALID, "{} has an impossible shape, stride or offset", name);
  const auto before = static_cast<std::int64_t>(allocation->bytes.begin - base);
  const auto after = static_cast<std::int64_t>(allocation->bytes.end - base);
  if (low < before || high > after) {
    throw Failure(ACLNN_ERR_PARAM_INVALID,
                  "{} leaves its allocation: it covers bytes {} to {} from its data pointer, but "
                  "the allocation has {} to {}",
                  name, low, high - 1, before, after - 1);
  }
  return {base + low, base + high};
}

Pieces pieces_of(const aclTensor& tensor, Range extent) {
  constexpr std::uint64_t kMostPieces = 256;
  std::uint64_t length = aclDataTypeSize(tensor.dtype);
  std::uint64_t count = 1;
  std::vector<Step> outer;
  for (const Step step : rising_steps(tensor)) {
    if (step.bytes <= length) {
      length += step.bytes * (step.count - 1);
    } else {
      outer.push_back(step);
      count *= step.count;
    }
  }
  Pieces pieces = {{}, count > kMostPieces};
  for (std::uint64_t i = 0; i < std::min(count, kMostPieces); ++i) {
    std::uint64_t index = pieces.is_sample ? i * (count - 1) / (kMostPieces - 1) : i;
    std::uint64_t begin = extent.begin;
    for (const Step step : outer) {
      begin += index % step.count * step.bytes;
      index /= step.count;
    }
    pieces.ranges.push_back({begin, begin + length});
  }
  return pieces;
}

}  // namespace tilecast_sim::nnopbase
