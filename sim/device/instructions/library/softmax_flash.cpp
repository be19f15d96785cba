#include "tilecast_sim/softmax_flash.h"

#include "sim/device/instructions/library/matrix_call.h"

namespace tilecast_sim {
namespace {

std::uint64_t width_of_real(Type type) { return type == Type::f32 ? 4 : 2; }

double larger_or_nan(double one, double other) {
  return other > one || std::isnan(other) ? other : one;
}

std::uint64_t least_for_flash(const RowCall& it, const FlashCall& flash) {
  const std::uint64_t statistic = width_of_real(flash.sum.type);
  return flash.divides
             ? flash_scratch(it.pitch, statistic, flash.updates)
             : flash_v2_scratch(it.pitch, width_of_real(it.type), statistic, it.is_basic_block);
}

}  // namespace

void flash_softmax(const RowCall& it, const FlashCall& flash, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core, it, site)) return;
  const auto pitch_of = [&](TypedTensor tensor) {
    return flash.packs ? 1 : kBlockBytes / width_of_real(tensor.type);
  };
  const std::uint64_t block = pitch_of(flash.sum);
  MatrixCall call(core, it.name, site);
  const RealMatrix& y = call.output("dst", {&it.dst, it.type}, it.rows, it.pitch);
  const RealMatrix& sums = call.output("sumTensor", flash.sum, it.rows, block);
  const RealMatrix& maxima = call.output("maxTensor", flash.max, it.rows, block);
  const RealMatrix& rescale =
      call.output("expMaxTensor", flash.rescale, it.rows, pitch_of(flash.rescale));
  const RealMatrix& own_maxima = call.output("outReduceMax", flash.own_max, it.rows, block);
  const RealMatrix& x = call.input("src", {&it.src, it.type}, it.rows, it.pitch);
  const RealMatrix& earlier_sums = call.input("inSumTensor", flash.earlier_sum, it.rows, block);
  const RealMatrix& earlier_maxima = call.input("inMaxTensor", flash.earlier_max, it.rows, block);
  const std::uint64_t least = least_for_flash(it, flash);
  if (!call.borrow(it.scratch, least, least * it.rows)) return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    flows.by_element(y, x, it.pitch);
    flows.by_row(own_maxima, x, it.columns);
    for (const RealMatrix* result : {&y, &sums, &maxima, &rescale}) {
      flows.by_row(*result, x, it.columns);
      flows.by_row(*result, earlier_maxima, 1);
      if (result == &sums || (flash.divides && result != &maxima))
        flows.by_row(*result, earlier_sums, 1);
    }
  };
  if (!call.issue(Family::transcendental, flash.divides ? 6 : 4, list_flows)) return;
  for (std::uint64_t row = 0; row < it.rows; ++row) {
    double max = x.at(row);
    for (std::uint64_t i = 1; i < it.columns; ++i) max = larger_or_nan(max, x.at(row, i));
    own_maxima.fill(row, max);
    if (flash.updates) max = larger_or_nan(max, earlier_maxima.at(row));
    const double decay = flash.updates ? std::exp(earlier_maxima.at(row) - max) : 0;
    const double carried = flash.updates ? decay * earlier_sums.at(row) : 0;
    double sum = carried;
    for (std::uint64_t i = 0; i < it.columns; ++i) sum += std::exp(x.at(row, i) - max);
    for (std::uint64_t i = 0; i < it.pitch; ++i)
      y.set(row, i, std::exp(x.at(row, i) - max) / (flash.divides ? sum : 1));
    sums.fill(row, sum);
    maxima.fill(row, max);
    rescale.fill(row, flash.divides ? carried / sum : decay);
  }
}

void softmax_gradient(const RowCall& it, const Local& gradient, bool is_front, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core, it, site)) return;
  const std::uint64_t width = width_of_real(it.type);
  MatrixCall call(core, it.name, site);
  const RealMatrix& dx =
      call.output("dst", {&it.dst, it.type}, it.rows, is_front ? kBlockBytes / width : it.pitch);
  const RealMatrix& dy = call.input("gradTensor", {&gradient, it.type}, it.rows, it.pitch);
  const RealMatrix& y = call.input("src", {&it.src, it.type}, it.rows, it.pitch);
  const std::uint64_t least = softmax_gradient_scratch(it.pitch, width, is_front);
  if (!call.borrow(it.scratch, least, least * it.rows)) return;
  const auto list_flows = [&](const MatrixFlows& flows) {
    for (const RealMatrix* source : {&dy, &y}) {
      flows.by_row(dx, *source, it.columns);
      if (!is_front) flows.by_element(dx, *source, it.pitch);
    }
  };
  // The cost is counted in passes over the result.
  if (!call.issue(Family::multiply, is_front ? 2 * it.pitch / dx.pitch : 5, list_flows)) return;
  for (std::uint64_t row = 0; row < it.rows; ++row) {
    double sum = 0;
    for (std::uint64_t i = 0; i < it.columns; ++i) sum += dy.at(row, i) * y.at(row, i);
    for (std::uint64_t i = 0; i < dx.pitch; ++i)
      dx.set(row, i, is_front ? sum : (dy.at(row, i) - sum) * y.at(row, i));
  }
}

}  // namespace tilecast_sim
