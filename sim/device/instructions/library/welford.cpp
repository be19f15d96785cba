// Welford's method: a running mean and sum of squared deviations in each lane, merged at the end.
#include "sim/device/instructions/library/matrix_call.h"
#include "tilecast_sim/norms.h"

namespace tilecast_sim {

void welford_update(const WelfordCall& it, Type type, const Local& src,
                    const AscendC::WelfordUpdateParam& shape, bool copies_rest, bool reuses_source,
                    Site site) {
  Core& core = Core::enter(site);
  const std::uint32_t used = shape.abComputeLength;
  if (shape.rnLength != 1) {
    core.error(Check::bad_parameter, site, "WelfordUpdate has an rnLength of {}", shape.rnLength)
        .fix("call it once for each row, with an rnLength of 1");
    return;
  }
  if (!has_good_rows(core, {"WelfordUpdate", type, {}, {}, nullptr, 1, shape.abLength, used, false},
                     site))
    return;
  const std::uint64_t length = copies_rest ? shape.abLength : used;
  MatrixCall call(core, "WelfordUpdate", site);
  const RealMatrix& mean = call.output("outputMean", {&it.mean}, 1, length);
  const RealMatrix& squares = call.output("outputVariance", {&it.variance}, 1, length);
  const RealMatrix& earlier_mean = call.input("inputMean", {&it.earlier_mean}, 1, length);
  const RealMatrix& earlier_squares =
      call.input("inputVariance", {&it.earlier_variance}, 1, length);
  const RealMatrix& x = call.input("inputX", {&src, type}, 1, used);
  if (reuses_source && type == Type::f32) call.spoil(x);
  const std::uint64_t least = welford_update_scratch(x.data.width(), reuses_source);
  if (!call.borrow(it.scratch, least, least * repeats_for(std::uint64_t{4} * used))) return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    flows.by_element(mean, x, used);
    flows.by_element(mean, earlier_mean, length);
    flows.by_element(squares, x, used);
    flows.by_element(squares, earlier_mean, used);
    flows.by_element(squares, earlier_squares, length);
  };
  if (!call.issue(Family::add, 6, list_flows)) return;
  // The vendor's routine is a few plain instructions. Rounding after each gives the same bits.
  const auto rounded = [](double value) -> double { return static_cast<float>(value); };
  for (std::uint64_t i = 0; i < length; ++i) {
    double level = earlier_mean.at(0, i);
    double added = 0;
    if (i < used) {
      const double deviation = rounded(x.at(0, i) - level);
      level = rounded(level + rounded(deviation * shape.nRec));
      added = rounded(deviation * rounded(x.at(0, i) - level));
    }
    mean.set(0, i, level);
    squares.set(0, i, earlier_squares.at(0, i) + added);
  }
}

void welford_finalize(const WelfordCall& it, const Local* counts,
                      const AscendC::WelfordFinalizePara& shape, Site site) {
  Core& core = Core::enter(site);
  const std::uint32_t length = shape.abLength;
  if (!has_good_rows(
          core, {"WelfordFinalize", Type::f32, {}, {}, nullptr, 1, length, length, false}, site))
    return;
  MatrixCall call(core, "WelfordFinalize", site);
  // Each result is the first of a block of zeros.
  const RealMatrix& mean = call.output("outputMean", {&it.mean}, 8, 1);
  const RealMatrix& variance = call.output("outputVariance", {&it.variance}, 8, 1);
  const RealMatrix& means = call.input("inputMean", {&it.earlier_mean}, 1, length);
  const RealMatrix& squares = call.input("inputVariance", {&it.earlier_variance}, 1, length);
  const RealMatrix& listed = call.input("counts", {counts, Type::i32}, 1, length);
  if (!call.borrow(it.scratch, welford_finalize_scratch(0), welford_finalize_scratch(length)))
    return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    for (const RealMatrix* source : {&means, &listed}) flows.by_row(mean, *source, length, 8);
    for (const RealMatrix* source : {&means, &listed, &squares})
      flows.by_row(variance, *source, length, 8);
  };
  if (!call.issue(Family::add, length, list_flows)) return;  // About 8 passes over the inputs.
  const bool is_even = !listed && (shape.tailCountLength == 0 || shape.tailCount == 0);
  const auto count = [&](std::uint64_t i) -> double {
    if (listed) return listed.at(0, i);
    if (is_even) return shape.rnLength;
    return i < shape.headCountLength ? shape.headCount : shape.tailCount;
  };
  double overall = 0;
  for (std::uint64_t i = 0; i < length; ++i)
    overall += means.at(0, i) * (is_even ? shape.abRec : count(i) * shape.rRec);
  double total = 0;
  for (std::uint64_t i = 0; i < length; ++i)
    total += squares.at(0, i) + count(i) * std::pow(means.at(0, i) - overall, 2);
  for (std::uint64_t i = 0; i < mean.rows; ++i) {
    mean.fill(i, i == 0 ? overall : 0);
    variance.fill(i,
                  i == 0 ? total * (it.is_corrected ? shape.rRecWithCorrection : shape.rRec) : 0);
  }
}

}  // namespace tilecast_sim
