#include "support/random.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <string>

#include "support/crash_note.h"

namespace tilecast::test {
namespace {

constexpr std::size_t kPoolSize = 1 << 14;

Value random_float(Random& random, DType dtype, std::uint64_t any_bits) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::uint64_t sign = std::uint64_t{1} << (8 * width(dtype) - 1);
  if (random.chance(90)) {
    const auto mantissa = static_cast<double>(static_cast<std::int64_t>(random.bits()));
    return convert(value_of(std::ldexp(mantissa, static_cast<int>(random.between(-64, -58)))),
                   dtype);
  }
  if (random.chance(50)) return {dtype, any_bits};
  const std::uint64_t infinity = convert(value_of(kInfinity), dtype).bits;
  // Zero, two subnormals, the largest finite value, infinity, and a NaN of each kind.
  const auto special =
      random.pick<std::uint64_t>({0, 0, 1, 0x55, infinity - 1, infinity, infinity + 1, sign - 1});
  return {dtype, special | (any_bits & sign)};
}

/// Drawing from a pool is much quicker than making each value afresh.
const std::vector<Value>& pool_of(DType dtype) {
  static const auto kPools = [] {
    std::vector<std::vector<Value>> pools(kAllTypes.size());
    Random random(1);
    for (const DType type : kAllTypes) {
      std::vector<Value>& pool = pools[static_cast<std::size_t>(type)];
      while (pool.size() < kPoolSize) pool.push_back(random_value(random, type));
    }
    return pools;
  }();
  return kPools[static_cast<std::size_t>(dtype)];
}

int from_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return text != nullptr ? std::stoi(text) : otherwise;
}

}  // namespace

Value random_value(Random& random, DType dtype) {
  const std::uint64_t any_bits = random.bits() >> (64 - 8 * width(dtype));
  if (is_float(dtype)) return random_float(random, dtype, any_bits);
  if (dtype == DType::boolean) {
    if (random.chance(50)) return {dtype, 0};
    return {dtype, random.chance(50) ? 1 : any_bits};
  }
  if (random.chance(30)) return convert(value_of(random.between(-100, 100)), dtype);
  return {dtype, any_bits};
}

void fill_random(Random& random, const Tensor& tensor) {
  const std::vector<Value>& pool = pool_of(tensor.dtype);
  const std::span<std::byte> bytes = tensor.buffer->bytes();
  const int size = width(tensor.dtype);
  for (std::size_t offset = 0; offset < bytes.size(); offset += size) {
    store(pool[random.bits() % kPoolSize], &bytes[offset]);
  }
}

Placement random_placement(Random& random) {
  return {.at_end = random.chance(60), .margin = random.chance(50) ? 0 : random.between(1, 63)};
}

Tensor random_tensor(Random& random, DType dtype, const Shape& shape) {
  return random_tensor(random, dtype, shape, dense_strides(shape));
}

Tensor random_tensor(Random& random, DType dtype, const Shape& shape, const Shape& strides) {
  Tensor tensor = make_tensor(dtype, shape, strides, random_placement(random));
  fill_random(random, tensor);
  return tensor;
}

void for_each_seed(int count, const std::function<void(Random&)>& body) {
  const int only = from_environment("TILECAST_TEST_SEED", -1);
  const int end = only >= 0 ? only + 1 : from_environment("TILECAST_TEST_SEEDS", count);
  for (int seed = only >= 0 ? only : 0; seed < end && !testing::Test::HasFailure(); ++seed) {
    const std::string label = "TILECAST_TEST_SEED=" + std::to_string(seed);
    SCOPED_TRACE(label);
    const CrashNote note(label);
    Random random(seed);
    body(random);
  }
}

}  // namespace tilecast::test
