// SoftmaxFlashV3: a piece of a softmax whose parts are first shifted by their means.
#include <numeric>

#include "sim/device/instructions/library/matrix_call.h"
#include "tilecast_sim/a5/statistics.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kMeanParts = 8;

/// The vendor's routine gives each part one repeat, and then one block of every later repeat.
std::array<double, kMeanParts> part_means(const RealMatrix& x, std::uint64_t row,
                                          std::uint64_t columns) {
  std::array<double, kMeanParts> means{};
  for (std::uint64_t i = 0; i < columns; ++i)
    means[i < 64 * kMeanParts ? i / 64 : i % 64 / 8] +=
        x.at(row, i) * kMeanParts / static_cast<double>(columns);
  return means;
}

bool has_eight_parts(Core& core, const AscendC::SoftMaxParams& it, Site site) {
  if (it.splitMeanCnt == kMeanParts && it.srcK % 64 == 0 && it.srcK >= 64 * kMeanParts &&
      it.oriSrcK == it.srcK && it.loopCnt != 0)
    return true;
  core.error(Check::bad_parameter, site,
             "SoftmaxFlashV3 has {} parts in rows of {} elements, in loop {}", it.splitMeanCnt,
             it.oriSrcK, it.loopCnt)
      .fix(
          "use 8 parts, unpadded rows of a multiple of 64 and at least 512, and count loops from "
          "1");
  return false;
}

}  // namespace

void shifted_softmax(const ShiftedSoftmax& it, const AscendC::SoftMaxParams& params, Site site) {
  Core& core = Core::enter(site);
  if (params.srcM == 0 || !has_eight_parts(core, params, site)) return;
  const std::uint64_t rows = params.srcM;
  const std::uint64_t columns = params.srcK;
  MatrixCall call(core, "SoftmaxFlashV3", site);
  const RealMatrix& dst = call.output("dst", it.dst, rows, columns);
  const RealMatrix& mean = call.output("mean", it.mean, rows, 8);
  const RealMatrix& sum = call.output("expSum", it.sum, rows, 8);
  const RealMatrix& max = call.output("max", it.max, rows, 8);
  const RealMatrix& rescale = call.output("expMax", it.rescale, rows, 16);
  const RealMatrix& x = call.input("src", it.src, rows, columns);
  const RealMatrix& earlier_mean = call.input("inMean", it.earlier_mean, rows, 8);
  const RealMatrix& earlier_sum = call.input("inExpSum", it.earlier_sum, rows, 8);
  const RealMatrix& earlier_max = call.input("inMax", it.earlier_max, rows, 8);
  const auto list_flows = [&](const MatrixFlows& flows) {
    for (const RealMatrix* result : {&dst, &mean, &sum, &max, &rescale}) {
      flows.by_row(*result, x, columns);
      for (const RealMatrix* earlier : {&earlier_mean, &earlier_sum, &earlier_max})
        flows.by_row(*result, *earlier, 1);
    }
  };
  if (!call.issue(Family::routine, 10, list_flows)) return;
  const double gain = params.alpha / (1.0 - params.alpha);
  std::vector<double> shifted(columns);
  for (std::uint64_t row = 0; row < rows; ++row) {
    const auto means = part_means(x, row, columns);
    const double own = std::accumulate(means.begin(), means.end(), 0.0) / kMeanParts;
    const double level =
        earlier_mean ? (own + earlier_mean.at(row) * (params.loopCnt - 1)) / params.loopCnt : own;
    for (std::uint64_t i = 0; i < columns; ++i)
      shifted[i] = x.at(row, i) + (means[i * kMeanParts / columns] - level) * gain;
    const double before =
        earlier_max ? earlier_max.at(row) + (earlier_mean.at(row) - level) * gain : -INFINITY;
    const double top = std::max(before, std::ranges::max(shifted));
    double total = earlier_sum ? std::exp(before - top) * earlier_sum.at(row) : 0;
    for (std::uint64_t i = 0; i < columns; ++i) {
      dst.set(row, i, std::exp(shifted[i] - top));
      total += std::exp(shifted[i] - top);
    }
    mean.fill(row, level);
    max.fill(row, top);
    sum.fill(row, total);
    rescale.fill(row, std::exp(before - top));
  }
}

}  // namespace tilecast_sim
