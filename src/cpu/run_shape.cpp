#include "cpu/run_shape.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/integers.h"
#include "cpu/moves.h"

namespace tilecast::cpu {
namespace {

// Rough costs in cycles. Only the order that they put shapes in matters.
constexpr double kRunCycles = 40;
constexpr double kRunCyclesPerOperand = 10;
constexpr double kRowCycles = 2;
constexpr double kRowCyclesPerOperand = 0.5;
constexpr double kMoveCycles = 2;
constexpr double kStagingCyclesPerByte = 0.5 / kMoveBytes;

double ratio(std::int64_t a, std::int64_t b) {
  return static_cast<double>(a) / static_cast<double>(b);
}

/// What a run of one shape costs beyond the formula's own work, in cycles for each element.
class Overhead {
 public:
  Overhead(const Job& job, bool streaming)
      : pass_(job.pass),
        streaming_(streaming),
        vector_cycles_(1.5 + ratio(job.kernel.cost(), 2)),
        lanes_(kMoveBytes / pass_.element_bytes(0)) {}

  double of(const RunShape& shape) const {
    const int operands = pass_.operand_count();
    double cycles = (kRunCycles + kRunCyclesPerOperand * operands) * ratio(1, shape.count());
    if (shape.by_rows) cycles += row_cycles(shape.inner) * ratio(1, shape.inner);
    const std::int64_t row = shape.by_rows ? shape.inner : shape.count();
    for (int operand = 0; operand < operands; ++operand) {
      const int bytes = pass_.element_bytes(operand);
      if (access_of(pass_, shape, operand) == Access::gathered) {
        cycles += gather_cycles(operand) * ratio(1, reuses(shape, operand));
      } else if (streaming_ && operand < pass_.output_count() && row * bytes % kLineBytes != 0) {
        cycles += kStagingCyclesPerByte * bytes;
      }
    }
    return cycles;
  }

 private:
  /// A row's last vector is partly wasted, and a row of less than one is slow to load and store.
  double row_cycles(std::int64_t row) const {
    const double wasted = row < lanes_ ? 4 : ratio(round_up(row, lanes_) - row, lanes_);
    return kRowCycles + kRowCyclesPerOperand * pass_.operand_count() + wasted * vector_cycles_;
  }

  double gather_cycles(int operand) const {
    const int bytes = pass_.element_bytes(operand);
    std::int64_t piece = bytes;
    for (int axis = 0; axis < pass_.rank() && pass_.step(axis, operand) == piece; ++axis) {
      piece *= pass_.size(axis);
    }
    if (piece <= kWindowBytes) return kMoveCycles * ratio(bytes, kMoveBytes);
    return kMoveCycles * ratio(divide_up(piece, kMoveBytes) * bytes, piece);
  }

  std::int64_t reuses(const RunShape& shape, int operand) const {
    const std::int64_t runs = runs_alike(pass_, shape, operand);
    const bool repeats_one_row = shape.by_rows && pass_.stride(shape.cut, operand) == 0;
    return std::min(runs, kMostReuses) * (repeats_one_row ? shape.steps : 1);
  }

  const Pass& pass_;
  bool streaming_;
  double vector_cycles_;
  std::int64_t lanes_;
};

/// The longest step that any operand takes along the axis, in bytes.
std::int64_t longest_step(const Pass& pass, int axis) {
  std::int64_t longest = 1;
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    longest = std::max(longest, std::abs(pass.step(axis, operand)));
  }
  return longest;
}

/// How many steps along an axis stay within its share of a move's reach.
std::int64_t steps_in_reach(const Pass& pass, int axis) {
  return Move::kMostSpread / pass.rank() / longest_step(pass, axis) + 1;
}

std::int64_t steps_within(const Pass& pass, int cut, std::int64_t inner, std::int64_t limit) {
  // Runs of whole cache lines have no tails, which is worth a quarter of their length.
  const std::int64_t unit = kLineBytes / std::gcd(inner * pass.element_bytes(0), kLineBytes);
  const std::int64_t most = std::clamp<std::int64_t>(limit / inner, 1, steps_in_reach(pass, cut));
  return even_piece(pass.size(cut), most, 4 * (most % unit) <= most ? unit : 1);
}

}  // namespace

bool is_dense(const Pass& pass, int operand, int end) {
  std::int64_t expected = 1;
  for (int axis = 0; axis < end; ++axis) {
    if (pass.stride(axis, operand) != expected) return false;
    expected *= pass.size(axis);
  }
  return true;
}

Access access_of(const Pass& pass, const RunShape& shape, int operand) {
  if (is_dense(pass, operand, shape.row_axes())) return Access::dense;
  for (int axis = 0; axis < shape.row_axes(); ++axis) {
    if (pass.stride(axis, operand) != 0) return Access::gathered;
  }
  return Access::held;
}

std::int64_t runs_alike(const Pass& pass, const RunShape& shape, int operand) {
  std::int64_t runs = 1;
  for (int axis = shape.cut; axis < pass.rank(); ++axis) {
    if (pass.stride(axis, operand) != 0) continue;
    runs *= axis == shape.cut ? divide_up(pass.size(axis), shape.steps) : pass.size(axis);
  }
  return runs;
}

RunShape choose_run_shape(const Job& job, std::int64_t limit, bool streaming) {
  const Pass& pass = job.pass;
  const Overhead overhead(job, streaming);
  RunShape best = {0, false, 1, steps_within(pass, 0, 1, limit)};
  double least = overhead.of(best);
  std::int64_t inner = pass.size(0);
  for (int cut = 1; cut < pass.rank() && inner <= limit; inner *= pass.size(cut++)) {
    if (pass.size(cut - 1) > steps_in_reach(pass, cut - 1)) break;
    for (const bool by_rows : {false, true}) {
      const RunShape shape = {cut, by_rows, inner, steps_within(pass, cut, inner, limit)};
      if (const double cycles = overhead.of(shape); cycles < least) {
        best = shape;
        least = cycles;
      }
    }
  }
  return best;
}

std::int64_t even_piece(std::int64_t size, std::int64_t limit, std::int64_t unit) {
  if (size <= limit) return size;
  if (limit < unit) unit = 1;
  return round_up(divide_up(size, divide_up(size, limit / unit * unit)), unit);
}

int widest_element(const Pass& pass) {
  int widest = 1;
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    widest = std::max(widest, pass.element_bytes(operand));
  }
  return widest;
}

}  // namespace tilecast::cpu
