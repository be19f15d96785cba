// Pins the modelled speed of our own Ascend kernels, which is the same on every machine.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "support/random.h"
#include "support/sandbox.h"

namespace tilecast::test {
namespace {

/// Percent of the roofline, for the seeds from 0. A change to the kernels, the tiler or the model
/// moves these: see that none falls without a reason, and then write the new ones here.
constexpr std::array kPinnedShares = {97, 92, 84, 95, 94, 58, 97, 87, 86, 94, 71, 44};

/// Short axes of any size, and one long axis that brings the whole to about `elements`.
Shape draw_shape(Random& random, std::int64_t elements) {
  Shape shape;
  for (std::int64_t axes = random.between(1, 3); axes > 0; --axes) {
    shape.push_back(random.between(2, 2 << random.between(0, 5)));
    elements /= shape.back();
  }
  shape.insert(shape.begin() + random.between(0, std::ssize(shape) - 1), elements);
  return shape;
}

struct Kind {
  std::string_view op;
  int inputs;
  std::string_view type;
  int bytes;
};

/// Few, since each is an export to compile.
constexpr std::array<Kind, 3> kKinds = {
    {{"add", 2, "f32", 4}, {"where", 3, "i8", 1}, {"fused_mul_add_add", 4, "f16", 2}}};

/// An operator and its operands, as the program takes them.
std::string draw_call(Random& random, const Kind& kind) {
  const auto [op, inputs, type, bytes] = kind;
  const Shape whole = draw_shape(random, (16 << 20) / bytes);
  std::vector<Shape> shapes(inputs, Shape(whole.size(), 1));
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    const std::int64_t owner = random.between(0, inputs - 1);
    for (int i = 0; i < inputs; ++i) {
      if (random.chance(50) || i == owner) shapes[i][axis] = whole[axis];
    }
  }
  std::string call(op);
  for (int i = 0; i < inputs; ++i) {
    const bool is_condition = op == "where" && i == 0;
    call += fmt::format(" {}:{}", is_condition ? "bool" : type, fmt::join(shapes[i], "x"));
  }
  return call;
}

using KernelSpeed = Sandbox;

TEST_F(KernelSpeed, SeededShapesKeepTheirShareOfTheRoofline) {
  for (std::size_t seed = 0; seed < kPinnedShares.size(); ++seed) {
    Random random(seed);
    const std::string call = draw_call(random, kKinds[seed % kKinds.size()]);
    const Outcome outcome = shell("tilecast profile --json " + call);
    ASSERT_EQ(outcome.status, 0) << call << "\n" << outcome.err;
    const auto report = nlohmann::json::parse(outcome.out);
    const double share = report["roofline_us"].get<double>() / report["modelled_us"].get<double>();
    EXPECT_NEAR(100 * share, kPinnedShares[seed], 1) << "seed " << seed << ": " << call;
  }
}

}  // namespace
}  // namespace tilecast::test
