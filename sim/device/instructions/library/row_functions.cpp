#include "tilecast_sim/row_functions.h"

#include <cmath>

#include "sim/device/instructions/library/matrix_call.h"

namespace tilecast_sim {
namespace {

/// A call's source and result, as matrices.
struct RowOperands {
  RowOperands(Core& core, const RowCall& it, Site site)
      : call(core, it.name, site),
        x{core, it.type, it.src.address},
        y{core, it.type, it.dst.address},
        bytes(it.rows * it.pitch * x.width()),
        dst(call.add("dst", Mode::write, it.dst, bytes)),
        src(call.add("src", Mode::read, it.src, bytes)) {}

  /// Each result depends on its own element, which matters for the padding.
  void list_own(std::vector<Flow>& flows) const {
    add_move(flows, dst, y.address, src, x.address, bytes, x.width());
  }

  LibraryCall call;
  Reals x;
  Reals y;
  std::uint64_t bytes;
  const Access& dst;
  const Access& src;
};

struct RowStatistics {
  double sum = 0;
  double max = -std::numeric_limits<double>::infinity();
};

RowStatistics statistics_of(const Reals& x, std::uint64_t first, std::uint64_t count) {
  RowStatistics row;
  for (std::uint64_t i = first; i < first + count; ++i) {
    if (x.get(i) > row.max || std::isnan(x.get(i))) row.max = x.get(i);
  }
  for (std::uint64_t i = first; i < first + count; ++i) row.sum += std::exp(x.get(i) - row.max);
  return row;
}

void compute_softmax(const RowCall& it, const RowOperands& data, Softmax kind, const Reals* sums,
                     const Reals* maxima) {
  const std::uint64_t block = sums != nullptr ? kBlockBytes / sums->width() : 0;
  const bool is_given = kind == Softmax::from_statistics && sums != nullptr;
  for (std::uint64_t row = 0; row < it.rows; ++row) {
    const std::uint64_t first = row * it.pitch;
    const RowStatistics found =
        is_given ? RowStatistics{sums->get(row * block), maxima->get(row * block)}
                 : statistics_of(data.x, first, it.columns);
    for (std::uint64_t i = first; i < first + it.pitch; ++i) {
      // The card holds this in a float, so a tiny one is 0 before its logarithm is taken.
      const auto share = static_cast<float>(std::exp(data.x.get(i) - found.max) / found.sum);
      data.y.set(i, kind == Softmax::logarithm ? std::log10(double{share}) : share);
    }
    for (std::uint64_t i = 0; i < block && !is_given; ++i) {
      sums->set(row * block + i, found.sum);
      maxima->set(row * block + i, found.max);
    }
  }
}

/// For `to`, which holds the running sums from `first_row` on. Down a column, only an element's own
/// row and the last are followed, as all of them would take the square of the rows.
void list_running_flows(const RowCall& it, const RowOperands& data, bool along_rows,
                        const Access& to, std::uint64_t first_row, std::vector<Flow>& flows) {
  const std::uint64_t width = data.x.width();
  const std::uint64_t length = it.pitch * width;
  for (std::uint64_t row = 0; row < it.rows; ++row) {
    const std::uint64_t from = data.x.address + row * length;
    if (!along_rows) add_move(flows, to, to.hull.end - length, data.src, from, length, width);
    if (row < first_row) continue;
    const std::uint64_t start = to.hull.begin + (row - first_row) * length;
    add_move(flows, to, start, data.src, from, length, width);
    for (std::uint64_t at = 0; along_rows && at < length; at += width) {
      flows.push_back(
          flow_of(to, {start + at, start + length}, data.src, {from + at, from + at + width}));
    }
  }
}

}  // namespace

AscendC::SoftMaxShapeInfo as_matrix(const AscendC::ShapeInfo& shape) {
  if (shape.shapeDim == 0 || shape.originalShapeDim == 0) return {};
  std::uint32_t rows = 1;
  for (int i = 0; i + 1 < shape.shapeDim; ++i) rows *= shape.shape[i];
  return {rows, shape.shape[shape.shapeDim - 1], rows,
          shape.originalShape[shape.originalShapeDim - 1]};
}

void softmax_rows(const RowCall& it, Softmax kind, Type statistics, const Local* sum,
                  const Local* max, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core, it, site)) return;
  RowOperands data(core, it, site);
  data.call.keep_apart_or_same(data.dst, data.src, kind != Softmax::logarithm);
  const bool is_given = kind == Softmax::from_statistics;
  std::vector<const Access*> extras;
  for (const auto& [name, tensor] : {std::pair{"sumTensor", sum}, {"maxTensor", max}}) {
    if (tensor == nullptr) continue;
    extras.push_back(
        &data.call.add(name, is_given ? Mode::read : Mode::write, *tensor, it.rows * kBlockBytes));
    data.call.keep_apart(data.dst, *extras.back());
  }
  const Reals sums = {core, statistics, sum != nullptr ? sum->address : 0};
  const Reals maxima = {core, statistics, max != nullptr ? max->address : 0};
  const bool needs_none = is_given && it.type == Type::f32;
  const std::uint64_t least = needs_none ? 0 : softmax_scratch(it.pitch, sums.width());
  if (!data.call.borrow(it.scratch, least, least * it.rows)) return;
  const auto list_flows = [&](std::vector<Flow>& flows) {
    data.list_own(flows);
    for (std::uint64_t row = 0; row < it.rows; ++row) {
      const Range source = data.x.bytes(row * it.pitch, it.columns);
      const Range result = data.y.bytes(row * it.pitch, it.pitch);
      if (!is_given) flows.push_back(flow_of(data.dst, result, data.src, source));
      for (const Access* extra : extras) {
        const std::uint64_t start = extra->hull.begin + row * kBlockBytes;
        const Range block = {start, start + kBlockBytes};
        flows.push_back(is_given ? flow_of(data.dst, result, *extra, block)
                                 : flow_of(*extra, block, data.src, source));
      }
    }
  };
  if (!data.call.issue(Family::transcendental, is_given ? 3 : 6, list_flows)) return;
  compute_softmax(it, data, kind, sum != nullptr ? &sums : nullptr, &maxima);
}

void normalise_rows(const RowCall& it, const Local& gamma, double epsilon, float reciprocal,
                    Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core, it, site)) return;
  RowOperands data(core, it, site);
  const std::uint64_t width = data.x.width();
  const Access& scales = data.call.add("gamma", Mode::read, gamma, it.pitch * width);
  data.call.keep_apart_or_same(data.dst, data.src, true);
  data.call.keep_apart(data.dst, scales);
  const std::uint64_t least = rms_norm_scratch(it.pitch, width);
  // The rows share one block for their sums.
  if (!data.call.borrow(it.scratch, least, (least - kBlockBytes) * it.rows)) return;
  const auto list_flows = [&](std::vector<Flow>& flows) {
    data.list_own(flows);
    for (std::uint64_t first = 0; first < it.rows * it.pitch; first += it.pitch) {
      const Range result = data.y.bytes(first, it.pitch);
      flows.push_back(flow_of(data.dst, result, data.src, data.x.bytes(first, it.columns)));
      add_move(flows, data.dst, result.begin, scales, gamma.address, result.size(), width);
    }
  };
  if (!data.call.issue(Family::multiply, 5, list_flows)) return;
  const Reals scale = {core, it.type, gamma.address};
  for (std::uint64_t first = 0; first < it.rows * it.pitch; first += it.pitch) {
    double squares = 0;
    for (std::uint64_t i = 0; i < it.columns; ++i) squares += std::pow(data.x.get(first + i), 2);
    const double root = std::sqrt(static_cast<float>(squares) * double{reciprocal} + epsilon);
    for (std::uint64_t i = 0; i < it.pitch; ++i)
      data.y.set(first + i, data.x.get(first + i) / root * scale.get(i));
  }
}

void accumulate_rows(const RowCall& it, bool along_rows, const Local* last_row, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_rows(core, it, site)) return;
  RowOperands data(core, it, site);
  data.call.keep_apart_or_same(data.dst, data.src, true);
  const std::uint64_t width = data.x.width();
  const std::uint64_t count = it.rows * it.pitch;
  const Access* last = last_row == nullptr
                           ? nullptr
                           : &data.call.add("lastRow", Mode::write, *last_row, it.pitch * width);
  const std::uint64_t least = running_sum_scratch(it.rows, it.pitch, width, along_rows);
  if (!data.call.borrow(it.scratch, least, along_rows ? least * ((it.rows + 15) / 16) : 0)) return;
  const auto list_flows = [&](std::vector<Flow>& flows) {
    list_running_flows(it, data, along_rows, data.dst, 0, flows);
    if (last != nullptr) list_running_flows(it, data, along_rows, *last, it.rows - 1, flows);
  };
  if (!data.call.issue(Family::add, along_rows ? 3 : 1, list_flows)) return;
  // The card adds in order, in floats.
  std::vector<float> totals(along_rows ? it.rows : it.pitch);
  for (std::uint64_t i = 0; i < count; ++i) {
    float& total = totals[along_rows ? i / it.pitch : i % it.pitch];
    total += static_cast<float>(data.x.get(i));
    data.y.set(i, total);
  }
  if (last == nullptr) return;
  std::memmove(core.ub(last->hull.begin), core.ub(data.y.bytes(count - it.pitch, 0).begin),
               last->hull.size());
}

}  // namespace tilecast_sim
