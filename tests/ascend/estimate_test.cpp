// The tiler chooses by a quick estimate. It must rank tilings as the timing model does, and any of
// them must be right.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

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

/// Each axis belongs to all inputs, or to all but one.
std::vector<Shape> draw_output_and_inputs(test::Random& random, int inputs, std::int64_t elements) {
  Shape whole = {random.between(2, 40), random.between(2, 100)};
  whole.insert(whole.begin() + random.between(0, 2), elements / (whole[0] * whole[1]));
  std::vector<Shape> shapes(1 + inputs, whole);
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    if (random.chance(70)) shapes[random.between(1, inputs)][axis] = 1;
  }
  return shapes;
}

/// A call of a formula whose result has the type of its inputs.
class DrawnCall {
 public:
  DrawnCall(test::Random& random, const std::string& text, DType dtype, std::int64_t elements) {
    const Callee callee(text);
    const formula::Graph& graph = callee.fused()->graph();
    const std::vector<formula::InputType> types(graph.inputs.size(), {dtype, false});
    schedule_ = schedule_of(formula::assign_types(graph, types).program, types, "the test");
    std::vector<ConstTensorView> views;
    for (const Shape& shape : draw_output_and_inputs(random, schedule_.recipe.inputs, elements))
      views.emplace_back(tensors_.emplace_back(test::random_tensor(random, dtype, shape)).view());
    pass_ = std::make_unique<Pass>(views, 1);
  }

  /// From the best estimate to the worst.
  std::vector<Candidate> candidates() const {
    const Recipe& recipe = schedule_.recipe;
    const Problem problem =
        make_problem(recipe, DevicePlan(*pass_, recipe).merged(), ask_platform());
    std::vector<Candidate> all = Tiler(problem).candidates();
    std::ranges::stable_sort(all, {}, &Candidate::cycles);
    return all;
  }

  Job job(const Box* box) const { return {"the test", schedule_, *pass_, nullptr, box}; }

  std::vector<std::byte> result(const Box* box) const {
    const auto bytes = tensors_[0].buffer->bytes();
    std::ranges::fill(bytes, std::byte{});
    run(job(box));
    return {bytes.begin(), bytes.end()};
  }

 private:
  Schedule schedule_;
  std::vector<test::Tensor> tensors_;
  std::unique_ptr<Pass> pass_;
};

/// With so few cores, each has several tiles even of a small call.
tilecast_sim::Device& device_with(int cores) {
  tilecast_sim::Device& device = tilecast_sim::Device::get();
  tilecast_sim::Settings settings = device.settings();
  settings.cores = cores;
  settings.announces = false;
  settings.allows_auto_sync = false;
  device.configure(settings);
  return device;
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
  const DrawnCall call(random, random.pick<std::string>({"a + b", "exp(a) * b + 1"}), dtype,
                       400'000);
  const std::vector<Candidate> all = call.candidates();
  std::vector<Timed> times;
  for (std::size_t i = 0; i < kTilings; ++i) {
    const Candidate& it = all[i * (all.size() - 1) / (kTilings - 1)];
    times.push_back({it.cycles, modelled_us(call.job(&it.box))});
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
  tilecast_sim::Device& device = device_with(8);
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

// Other tests hold the tiler's own choice to the reference.
TEST(Tilings, AllGiveTheSameBits) {
  tilecast_sim::Device& device = device_with(2);
  test::for_each_seed(12, [&device](test::Random& random) {
    const auto text = random.pick<std::string>(
        {"a * b + c + d", "where(c > 0, a, b)", "where(a > 1, b, 2) - c", "a + b"});
    const DType dtype = random.pick<DType>({DType::f32, DType::f16, DType::bf16, DType::i8});
    const DrawnCall call(random, text, dtype, 200'000);
    const std::vector<std::byte> wanted = call.result(nullptr);
    const std::vector<Candidate> all = call.candidates();
    for (int i = 0; i < 4; ++i) {
      const std::int64_t place = random.between(0, std::ssize(all) - 1);
      EXPECT_TRUE(call.result(&all[place].box) == wanted) << text << ", tiling " << place;
    }
    EXPECT_TRUE(device.take_findings().empty()) << text;
  });
}

TEST(Shares, CoverEveryTileAndFavourTheFirstCores) {
  test::for_each_seed(500, [](test::Random& random) {
    const Count cores = random.between(1, 100);
    const Count tiles = cores + random.between(0, random.pick<Count>({3, 300, 30'000}));
    const auto pace = static_cast<double>(random.between(1, random.pick<Count>({100, 100'000})));
    Shares shares = {};
    const double end = share_tiles(tiles, cores, pace, kSameLineCycles, shares);
    EXPECT_EQ(
        std::accumulate(std::begin(shares.takers), std::end(shares.takers), shares.least * cores),
        tiles);
    EXPECT_TRUE(std::ranges::is_sorted(shares.takers, std::greater()));
    EXPECT_LE(shares.takers[0], cores);
    EXPECT_LE(end, static_cast<double>(divide_up(tiles, cores)) * pace +
                       static_cast<double>(cores) * kSameLineCycles);
  });
}

}  // namespace
}  // namespace tilecast::ascend
