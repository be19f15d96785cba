#include "support/random_call.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/reference.h"

namespace tilecast::test {
namespace {

void shuffle(Random& random, Shape& values) {
  for (std::int64_t i = std::ssize(values) - 1; i > 0; --i) {
    std::swap(values[i], values[random.between(0, i)]);
  }
}

std::int64_t random_size(Random& random, std::int64_t most) {
  const auto bits = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(most)));
  const std::int64_t power = std::int64_t{1} << random.between(0, bits - 1);
  const std::int64_t extra = random.chance(40) ? random.between(-1, 1) : random.between(0, power);
  return std::clamp<std::int64_t>(power + extra, 1, most);
}

bool takes_vectors(const Reference& op) { return std::ranges::count(op.inputs, Use::column) > 0; }

const Reference& random_operator(Random& random, std::size_t rank) {
  while (true) {
    const Reference& op = references()[random.bits() % references().size()];
    if (rank == 2 || !takes_vectors(op)) return op;
  }
}

/// Shapes that broadcast to exactly `shape`.
std::vector<Shape> input_shapes(Random& random, const Reference& op, const Shape& shape,
                                const Recipe& recipe) {
  const std::size_t count = op.inputs.size();
  std::vector<Shape> shapes(count, shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::size_t keeper = takes_vectors(op) ? count : random.bits() % count;
    for (std::size_t i = 0; i < count; ++i) {
      if (i != keeper && random.chance(recipe.broadcast)) shapes[i][axis] = 1;
    }
  }
  const std::size_t full_rank = takes_vectors(op) ? count : random.bits() % count;
  for (std::size_t i = 0; i < count; ++i) {
    Shape& own = shapes[i];
    if (i != full_rank && random.chance(50)) {
      own.erase(own.begin(), std::ranges::find_if(own, [](auto size) { return size != 1; }));
    }
    if (op.inputs[i] == Use::column) own = {shape[0]};
    if (op.inputs[i] == Use::row) own = {shape[1]};
  }
  return shapes;
}

/// The integers fit every integer type.
Number random_number(Random& random) {
  if (random.chance(15)) return random.chance(50);
  if (random.chance(60)) return random.between(0, 127);
  return to_double(random_value(random, DType::f64));
}

Tensor random_input(Random& random, Use use, DType dtype, const Shape& shape,
                    const Recipe& recipe) {
  const Shape strides = random_strides(random, shape, recipe.inputs);
  if (use != Use::condition) {
    return random_tensor(random, random.chance(recipe.mixed) ? random.pick(recipe.types) : dtype,
                         shape, strides);
  }
  Tensor condition = random_tensor(random, DType::boolean, shape, strides);
  if (random.chance(30)) condition.dtype = DType::u8;
  return condition;
}

/// Turns some inputs into plain numbers, where the others still give the output's shape.
void mix_in_numbers(Random& random, const Reference& op, const Shape& shape, const Recipe& recipe,
                    std::vector<Input>& inputs) {
  const auto is_full = [&](const Input& input) {
    return std::holds_alternative<Tensor>(input) && std::get<Tensor>(input).shape == shape;
  };
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Use use = op.inputs[i];
    if (use == Use::column || use == Use::row || !random.chance(recipe.number)) continue;
    const bool spare = std::ranges::count_if(inputs, is_full) > (is_full(inputs[i]) ? 1 : 0);
    if (!spare && !shape.empty() && !takes_vectors(op)) continue;
    inputs[i] = use == Use::condition ? Number(random.chance(50)) : random_number(random);
  }
}

Tensor random_output(Random& random, const Call& call, const Shape& shape, const Recipe& recipe) {
  const DType result = result_type(call);
  for (const Input& input : call.inputs) {
    const auto* tensor = std::get_if<Tensor>(&input);
    if (tensor != nullptr && tensor->shape == shape && may_store(result, tensor->dtype) &&
        std::ranges::count(tensor->strides, 0) == 0 && random.chance(recipe.in_place)) {
      return *tensor;
    }
  }
  const DType other = random.pick(recipe.types);
  const DType dtype = random.chance(recipe.cast) && may_store(result, other) ? other : result;
  return random_tensor(random, dtype, shape, random_strides(random, shape, recipe.output));
}

}  // namespace

Shape random_shape(Random& random, int rank, std::int64_t max_count) {
  Shape shape;
  for (int axes_left = rank; axes_left > 0; --axes_left) {
    const std::int64_t room = max_count / count_of(shape);
    // The last axis takes up most of the room; the others leave some for those to come.
    shape.push_back(axes_left == 1
                        ? random.between((room + 1) / 2, room)
                        : random_size(random, std::llround(std::pow(room, 1.5 / axes_left))));
  }
  shuffle(random, shape);
  return shape;
}

Shape random_strides(Random& random, const Shape& shape, const LayoutOdds& odds) {
  Shape order(shape.size());  // Innermost first.
  std::iota(order.rbegin(), order.rend(), 0);
  if (random.chance(odds.permuted)) shuffle(random, order);
  Shape strides(shape.size(), 0);
  std::int64_t stride = 1;
  bool stepped = false;  // Once is enough, and more would multiply the memory.
  for (const std::int64_t axis : order) {
    if (random.chance(odds.repeated)) continue;
    if (!stepped && random.chance(odds.stepped)) {
      stride *= random.pick<std::int64_t>({2, 2, 2, 3, 5});
      stepped = true;
    }
    strides[axis] = random.chance(odds.reversed) ? -stride : stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
    if (random.chance(odds.padded)) stride += random.between(1, std::min<std::int64_t>(stride, 9));
  }
  return strides;
}

Number random_factor(Random& random, DType result) {
  if (random.chance(45)) return random.pick<Number>({1, 1, 1, true, 0, false});
  if (!is_float(result)) return random.between(result == DType::u8 ? 0 : -128, 127);
  if (random.chance(60)) return to_double(random_value(random, DType::f64));
  // The last two are 0 and 1 in f32 but not in f64.
  return random.pick<Number>(
      {0.0, -0.0, 1.0, -1, 2, 100'003, std::numeric_limits<double>::quiet_NaN(), 1e-60, 1 + 1e-12});
}

Call random_call(Random& random, const Shape& shape, const Recipe& recipe) {
  const Reference& op = random_operator(random, shape.size());
  const DType dtype = random.pick(recipe.types);
  const std::vector<Shape> shapes = input_shapes(random, op, shape, recipe);
  Call call;
  call.op = op.name;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    call.inputs.emplace_back(random_input(random, op.inputs[i], dtype, shapes[i], recipe));
  }
  mix_in_numbers(random, op, shape, recipe, call.inputs);
  for (int i = 0; i < op.factor_count; ++i) {
    call.factors.push_back(random_factor(random, result_type(call)));
  }
  call.out = random_output(random, call, shape, recipe);
  return call;
}

}  // namespace tilecast::test
