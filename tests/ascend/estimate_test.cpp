// The tiler chooses by a quick estimate. It must rank tilings as the timing model does.
#include <gtest/gtest.h>

#include <algorithm>

#include "api/callee.h"
#include "api/schedules.h"
#include "ascend/device_plan.h"
#include "ascend/engine.h"
#include "ascend/shipped/platform.h"
#include "ascend/shipped/tiler.h"
#include "sim/device/machine/device.h"
#include "sim/listeners/timing/profiler.h"
#include "support/random.h"

namespace tilecast::ascend {
namespace {

using test::Shape;

constexpr int kCases = 6;
constexpr std::size_t kTilings = 8;

struct Timed {
  double estimated;
  double modelled;
};

/// Each axis belongs to one input or to both.
std::array<Shape, 3> draw_output_and_inputs(test::Random& random) {
  Shape whole = {random.between(2, 40), random.between(2, 100)};
  whole.insert(whole.begin() + random.between(0, 2), 400'000 / (whole[0] * whole[1]));
  std::array<Shape, 3> shapes = {whole, whole, whole};
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    if (random.chance(70)) shapes[random.between(1, 2)][axis] = 1;
  }
  return shapes;
}

double modelled_us(const Job& job) {
  tilecast_sim::Device& device = tilecast_sim::Device::get();
  tilecast_sim::Profiler profiler;
  device.add_listener(profiler);
  EXPECT_NO_THROW(run(job));
  device.remove_listener(profiler);
  return profiler.take_profiles().at(0).microseconds;
}

/// Tilings from the best estimate to the worst, in even steps.
std::vector<Timed> time_tilings(test::Random& random) {
  const DType dtype = random.pick<DType>({DType::f32, DType::f16});
  const Callee callee(random.pick<std::string>({"a + b", "exp(a) * b + 1"}));
  const std::vector<formula::InputType> types(2, {dtype, false});
  const Schedule schedule =
      schedule_of(formula::assign_types(callee.fused()->graph(), types).program, types, "the test");
  std::vector<test::Tensor> tensors;
  std::vector<ConstTensorView> views;
  for (const Shape& shape : draw_output_and_inputs(random)) {
    views.emplace_back(tensors.emplace_back(test::make_tensor(dtype, shape)).view());
  }
  const Pass pass(views, 1);
  const Problem problem =
      make_problem(schedule.recipe, DevicePlan(pass, schedule.recipe).merged(), ask_platform());
  std::vector<Candidate> all = Tiler(problem).candidates();
  std::ranges::stable_sort(all, {}, &Candidate::cycles);
  std::vector<Timed> times;
  for (std::size_t i = 0; i < kTilings; ++i) {
    const Candidate& it = all[i * (all.size() - 1) / (kTilings - 1)];
    times.push_back({it.cycles, modelled_us({"the test", schedule, pass, nullptr, &it.box})});
  }
  return times;
}

/// Goodman and Kruskal's gamma, from -1 to 1. Unlike Spearman's, it needs no rule for ties.
double rank_correlation(const std::vector<Timed>& times) {
  double alike = 0;
  double unlike = 0;
  for (const Timed& a : times) {
    for (const Timed& b : times) {
      const double product = (a.estimated - b.estimated) * (a.modelled - b.modelled);
      alike += product > 0 ? 1 : 0;
      unlike += product < 0 ? 1 : 0;
    }
  }
  return (alike - unlike) / (alike + unlike);
}

TEST(TilerEstimate, RanksTilingsAsTheModelDoes) {
  tilecast_sim::Device& device = tilecast_sim::Device::get();
  tilecast_sim::Settings settings = device.settings();
  settings.cores = 8;  // So that each has several tiles, even of a small call.
  settings.announces = false;
  device.configure(settings);
  double sum = 0;
  for (int seed = 0; seed < kCases; ++seed) {
    test::Random random(seed);
    const std::vector<Timed> times = time_tilings(random);
    const double best = std::ranges::min(times, {}, &Timed::modelled).modelled;
    EXPECT_LE(times[0].modelled, 1.15 * best) << "seed " << seed;
    sum += rank_correlation(times);
  }
  EXPECT_GE(sum / kCases, 0.8);
  EXPECT_TRUE(device.take_findings().empty());
}

}  // namespace
}  // namespace tilecast::ascend
