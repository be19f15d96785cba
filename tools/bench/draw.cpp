#include "tools/bench/draw.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

#include "core/dtype.h"

namespace tilecast::bench {
namespace {

using Shape = std::vector<std::int64_t>;

/// The standard fixes the generator's bits, but not its distributions, so those are made here, in
/// integers.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(bits_() % count); }

  template <class T, std::size_t kCount>
  T pick(const std::array<T, kCount>& choices) {
    return choices[below(kCount)];
  }

  /// From 2 to 128, with a uniform logarithm: a uniform x is kept with a chance of 2 / x.
  std::int64_t size() {
    constexpr std::int64_t kOne = 1 << 16;
    while (true) {
      const std::int64_t x = 2 * kOne + below(126 * kOne);
      if (below(x) < 2 * kOne) return (x + kOne / 2) / kOne;
    }
  }

  Shape permutation(std::size_t count) {
    Shape order(count);
    std::iota(order.begin(), order.end(), 0);
    for (auto left = std::ssize(order); left > 1; --left) {
      std::swap(order[left - 1], order[below(left)]);
    }
    return order;
  }

 private:
  std::mt19937_64 bits_;
};

std::int64_t product(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

/// Up to four short axes, and one that makes up the size. That one is never the last.
Shape output_shape(Dice& dice, std::int64_t elements) {
  Shape shape(1 + dice.below(4));
  for (std::int64_t& size : shape) size = dice.size();
  while (product(shape) > elements / 2) shape.pop_back();
  const std::int64_t rest = elements / product(shape);
  shape.insert(shape.begin() + dice.below(std::ssize(shape)), rest);
  return shape;
}

std::vector<Shape> input_shapes(Dice& dice, const Shape& output, int count) {
  constexpr int kPercentKept = 65;
  std::vector<Shape> shapes(count, Shape(output.size(), 1));
  for (std::size_t axis = 0; axis < output.size(); ++axis) {
    bool is_kept = false;
    for (Shape& shape : shapes) {
      if (dice.below(100) >= kPercentKept) continue;
      shape[axis] = output[axis];
      is_kept = true;
    }
    if (!is_kept) shapes[dice.below(count)][axis] = output[axis];
  }
  return shapes;
}

Case draw_case(Dice& dice, bool permuted) {
  constexpr std::int64_t kOutputBytes = std::int64_t{48} << 20;
  using enum DType;
  const DType dtype = dice.pick(std::array{f32, f16, bf16, i32, i8});
  const Shape output = output_shape(dice, kOutputBytes / size_of(dtype));
  CallOptions call;
  call.op = dice.pick(std::array{"add", "add", "where", "fused_mul_add_add"});
  const Signature& signature = operator_named(call.op).signature;
  const std::vector<Shape> shapes = input_shapes(dice, output, signature.input_count());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const DType type = signature.inputs[i].role == Role::condition ? boolean : dtype;
    call.operands.push_back(fmt::format("{}:{}", name_of(type), fmt::join(shapes[i], "x")));
  }
  if (permuted) {
    const auto largest = std::ranges::max_element(shapes, {}, product) - shapes.begin();
    const Shape order = dice.permutation(output.size());
    call.operands[largest] += fmt::format(":P{}", fmt::join(order, ""));
  }
  return spelt_case(call);
}

}  // namespace

std::vector<Case> draw_cases(std::uint64_t seed) {
  constexpr int kCount = 60;
  Dice dice(seed);
  std::vector<Case> cases;
  cases.reserve(kCount);
  for (int i = 0; i < kCount; ++i) cases.push_back(draw_case(dice, i % 3 == 0));
  return cases;
}

}  // namespace tilecast::bench
