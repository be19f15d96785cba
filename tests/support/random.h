// Seeded values and tensors. A seed gives the same ones with any compiler and standard library.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "support/tensor.h"

namespace tilecast::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// SplitMix64.
  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }

  /// Both ends are included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % (high - low + 1));
  }

  bool chance(int percent) { return between(0, 99) < percent; }

  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[bits() % choices.size()];
  }

 private:
  std::uint64_t state_;
};

/// Floats are mostly of like size, so that every term shows in a sum, with some special values and
/// some arbitrary bits. Half of all bools are 0, and many of the rest are not 1.
Value random_value(Random& random, DType dtype);

/// Fills the whole buffer, gaps and margins too.
void fill_random(Random& random, const Tensor& tensor);

/// Half are hard against a guard page; the rest are at any distance from a cache line's start.
Placement random_placement(Random& random);

Tensor random_tensor(Random& random, DType dtype, const Shape& shape);
Tensor random_tensor(Random& random, DType dtype, const Shape& shape, const Shape& strides);

/// Runs `body` with seeds 0 to `count` - 1, until the test fails. Failures name the seed. Set
/// TILECAST_TEST_SEED to run one seed alone, or TILECAST_TEST_SEEDS to replace `count`.
void for_each_seed(int count, const std::function<void(Random&)>& body);

}  // namespace tilecast::test
