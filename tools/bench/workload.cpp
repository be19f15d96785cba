#include "tools/bench/workload.h"

#include <algorithm>
#include <cstring>
#include <random>

#include "core/dtype.h"
#include "core/float16.h"

namespace tilecast::bench {
namespace {

std::size_t padded_bytes(const OperandSpec& tensor) {
  return (bytes_of(tensor) + kStreamStep - 1) / kStreamStep * kStreamStep;
}

template <class T>
void put(std::uint8_t* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

/// Floats are uniform in [-2, 2), wide integers in [-100000, 100000), and the rest over their
/// range. A positive tensor holds [0.5, 2), in which the only integer is 1.
void put_random(std::uint8_t* place, const OperandSpec& tensor, std::uint64_t bits) {
  const double unit = static_cast<double>(bits >> 11) * 0x1p-53;
  const double real = tensor.positive ? 0.5 + 1.5 * unit : 4 * unit - 2;
  if (tensor.positive) bits = 1;
  const auto integer = tensor.positive ? 1 : static_cast<std::int64_t>(bits % 200000) - 100000;
  // clang-format off
  switch (tensor.dtype) {
    case DType::f32: return put(place, static_cast<float>(real));
    case DType::f16: return put(place, f32_to_f16(static_cast<float>(real)));
    case DType::bf16: return put(place, f32_to_bf16(static_cast<float>(real)));
    case DType::f64: return put(place, real);
    case DType::i8:
    case DType::u8: return put(place, static_cast<std::uint8_t>(bits));
    case DType::i16: return put(place, static_cast<std::uint16_t>(bits));
    case DType::i32: return put(place, static_cast<std::int32_t>(integer));
    case DType::i64: return put(place, integer);
    case DType::boolean: return put(place, (bits & 1) != 0);
  }
  // clang-format on
}

/// Drawing every element would take longer than timing the case, so one block repeats. Its length
/// is prime, so that an element fetched from the wrong row still has the wrong value.
void fill_random(std::uint8_t* data, const OperandSpec& tensor, std::mt19937_64& random) {
  constexpr std::int64_t kPeriod = 65521;
  const std::int64_t size = size_of(tensor.dtype);
  const std::int64_t bytes = bytes_of(tensor);
  const std::int64_t block = std::min(bytes, kPeriod * size);
  for (std::int64_t at = 0; at < block; at += size) put_random(data + at, tensor, random());
  for (std::int64_t at = block; at < bytes; at += block) {
    std::memcpy(data + at, data, std::min(block, bytes - at));
  }
}

}  // namespace

std::int64_t Workload::arena_bytes(const Case& c) {
  return bytes_moved(c) + std::ssize(tensors_of(c)) * kStreamStep;
}

Workload::Workload(const Case& c, const Arena& arena) : callee_(c.callee) {
  std::uint8_t* next = arena.data();
  for (const OperandSpec& output : c.outputs) {
    // What an earlier case wrote must not pass for this one's answer.
    std::memset(next, 0x5A, padded_bytes(output));
    outputs_.emplace_back(next, output.dtype, output.shape);
    traffic_.outputs.emplace_back(next, padded_bytes(output));
    next += padded_bytes(output);
  }
  std::mt19937_64 random;
  for (const auto& input : c.inputs) {
    const auto* spec = std::get_if<OperandSpec>(&input);
    if (spec == nullptr) {
      inputs_.emplace_back(std::get<Number>(input));
      continue;
    }
    fill_random(next, *spec, random);
    inputs_.emplace_back(ConstTensorView(next, spec->dtype, spec->shape, spec->strides));
    traffic_.inputs.emplace_back(next, padded_bytes(*spec));
    next += padded_bytes(*spec);
  }
  operands_ = as_operands(inputs_);
}

}  // namespace tilecast::bench
