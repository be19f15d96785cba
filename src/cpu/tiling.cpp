#include "cpu/tiling.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "core/integers.h"
#include "cpu/machine.h"
#include "cpu/moves.h"
#include "cpu/threads.h"

namespace tilecast::cpu {
namespace {

/// The buffers of one run stay in L1 together.
constexpr std::int64_t kRunBytes = 8 << 10;
/// Memory idles while a buffer is filled, beyond what was prefetched. Short runs keep it busy.
constexpr std::int64_t kRefilledRunBytes = 2 << 10;
/// A run that needs no buffer is limited only so that threads can share the work evenly.
constexpr std::int64_t kUnbufferedRunBytes = 128 << 10;
/// From here on a row pays for its own kernel call, and its operands need not be packed.
constexpr std::int64_t kLongRowBytes = 2 << 10;
/// The same for an output with gaps, where packing also costs the streaming stores.
constexpr std::int64_t kLongOutputRowBytes = 256;
/// Memory is read at full speed in pieces of about this length, and written likewise.
constexpr std::int64_t kPieceBytes = 1 << 10;
/// The panels of one tile stay in L2 together.
constexpr std::int64_t kPanelBytes = 288 << 10;
/// A broadcast operand larger than this is gone from L2 before it is needed again.
constexpr std::int64_t kResidentBytes = 128 << 10;
/// Using a piece this many times makes the cost of fetching it small.
constexpr std::int64_t kReuses = 16;
/// The runs that inputs keep stay in L2 together.
constexpr std::int64_t kKeptBytes = 160 << 10;

std::int64_t stride_bytes(const Call& call, int axis, int operand) {
  return std::abs(call.plan().axes[axis].stride[operand]) * size_of(call.stored_type(operand));
}

int widest_element(const Call& call) {
  int widest = size_of(call.dtype());
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    widest = std::max(widest, size_of(call.stored_type(operand)));
  }
  return widest;
}

/// The operand's bytes along the axes below `end`, broadcast ones counted once.
std::int64_t distinct_bytes(const Call& call, int operand, int end) {
  std::int64_t bytes = size_of(call.stored_type(operand));
  for (int axis = 0; axis < end; ++axis) {
    if (stride_bytes(call, axis, operand) != 0) bytes *= call.plan().axes[axis].size;
  }
  return bytes;
}

/// Cuts `size` into nearly equal pieces of at most `limit`, in multiples of `unit` if it can.
std::int64_t even_piece(std::int64_t size, std::int64_t limit, std::int64_t unit) {
  if (size <= limit) return size;
  if (limit < unit) unit = 1;
  return round_up(divide_up(size, divide_up(size, limit / unit * unit)), unit);
}

/// Whether the operand steps by less than a piece along `axis`, and by more along an inner one.
/// Walking in the output's order would then leave each piece of it long before using it all.
bool crosses(const Call& call, int axis, int operand) {
  const std::int64_t stride = stride_bytes(call, axis, operand);
  if (stride == 0 || stride >= kPieceBytes) return false;
  for (int inner = 0; inner < axis; ++inner) {
    if (stride_bytes(call, inner, operand) > stride) return true;
  }
  return false;
}

class Tiler {
 public:
  explicit Tiler(const Call& call, Tiling& tiling)
      : call_(call), plan_(call.plan()), tiling_(tiling), widest_(widest_element(call)) {}

  void tile() {
    tiling_.threads = threads_for(work_bytes(call_));
    // Several tiles a thread, so that the uneven ones at the edges hardly matter.
    most_elements_ =
        tiling_.threads == 1 ? plan_.count : divide_up(plan_.count, 4 * tiling_.threads);
    tiling_.kept_runs.fill(1);
    choose_cut();
    choose_run(kRunBytes);
    if (has_crossing_operand()) {
      span_crossing_axes();
    } else {
      if (!needs_buffers()) choose_run(kUnbufferedRunBytes);
      if (traffic() > cache_bytes() && refills_every_run()) choose_run(kRefilledRunBytes);
      if (!span_reuse_axis()) keep_runs();
    }
    count_tiles();
    tiling_.leading_axis = tiling_.cut;
    tiling_.streaming = tiling_.access[0] == Access::dense && traffic() > cache_bytes();
    tiling_.prefetches = traffic() > cache_bytes() / 8;
  }

 private:
  void choose_cut() {
    int& cut = tiling_.cut;
    tiling_.row = 1;
    for (cut = 0; cut + 1 < plan_.rank; ++cut) {
      const std::int64_t elements = tiling_.row * plan_.axes[cut].size;
      const bool gap_follows = is_dense(0, cut + 1) && !is_dense(0, cut + 2);
      if (elements * widest_ >= (gap_follows ? kLongOutputRowBytes : kLongRowBytes)) break;
      tiling_.row = elements;
    }
  }

  /// Makes each tile a single run of about `bytes`.
  void choose_run(std::int64_t bytes) {
    const std::int64_t limit = std::min(bytes / widest_, most_elements_);
    // Runs of whole cache lines have no tails.
    const std::int64_t unit =
        kLineBytes / std::gcd(tiling_.row * size_of(call_.stored_type(0)), kLineBytes);
    std::int64_t rows = std::max<std::int64_t>(limit / tiling_.row, 1);
    if (rows < unit && unit * tiling_.row * widest_ <= std::min(2 * bytes, kRunBytes)) rows = unit;
    tiling_.run_rows = even_piece(plan_.axes[tiling_.cut].size, rows, unit);
    for (int axis = 0; axis < plan_.rank; ++axis) {
      tiling_.extent[axis] = axis < tiling_.cut ? plan_.axes[axis].size : 1;
    }
    tiling_.extent[tiling_.cut] = tiling_.run_rows;
    for (int operand = 0; operand < call_.operand_count(); ++operand) {
      tiling_.access[operand] = access_of(operand);
    }
  }

  /// Over the axes below `end`.
  bool is_dense(int operand, int end) const {
    std::int64_t expected = 1;
    for (int axis = 0; axis < end; ++axis) {
      if (plan_.axes[axis].stride[operand] != expected) return false;
      expected *= plan_.axes[axis].size;
    }
    return true;
  }

  Access access_of(int operand) const {
    const int end = tiling_.cut + 1;
    if (is_dense(operand, end)) return Access::dense;
    const auto broadcast = [operand](const Axis& axis) { return axis.stride[operand] == 0; };
    if (std::all_of(plan_.axes, plan_.axes + end, broadcast)) return Access::constant;
    return is_worth_transposing(operand) ? Access::transposed : Access::strided;
  }

  bool is_worth_transposing(int operand) const {
    constexpr std::int64_t kLeastElements = 32;
    const int axis = dense_outer_axis(plan_, operand);
    if (axis < 0 || std::abs(plan_.axes[0].stride[operand]) <= 1) return false;
    std::int64_t elements = 1;
    for (int inner = 0; inner <= axis; ++inner) elements *= plan_.axes[inner].size;
    return elements >= kLeastElements && moves().transpose[0] != nullptr;
  }

  bool needs_buffer(int operand) const {
    const Access access = tiling_.access[operand];
    return access != Access::constant &&
           (access != Access::dense || call_.stored_type(operand) != call_.formula_type(operand));
  }

  bool needs_buffers() const {
    for (int operand = 0; operand < call_.operand_count(); ++operand) {
      if (needs_buffer(operand)) return true;
    }
    return false;
  }

  /// Whether some buffer never holds the same elements twice.
  bool refills_every_run() const {
    const int first = tiling_.cut + (tiling_.run_rows == plan_.axes[tiling_.cut].size ? 1 : 0);
    for (int operand = 0; operand < call_.operand_count(); ++operand) {
      const auto moves_on = [operand](const Axis& axis) { return axis.stride[operand] != 0; };
      if (needs_buffer(operand) &&
          std::all_of(plan_.axes + first, plan_.axes + plan_.rank, moves_on)) {
        return true;
      }
    }
    return false;
  }

  bool has_crossing_operand() const {
    for (int operand = 1; operand < call_.operand_count(); ++operand) {
      for (int axis = tiling_.cut; axis < plan_.rank; ++axis) {
        if (crosses(call_, axis, operand)) return true;
      }
    }
    return false;
  }

  /// Grows tiles until they hold long pieces of every operand, as far as the cache allows.
  void span_crossing_axes() {
    for (std::int64_t piece = 2 * kPieceBytes;; piece /= 2) {
      choose_run(tiling_.cut == 0 ? std::max(piece, kPieceBytes) : kRunBytes);
      for (int operand = 1; operand < call_.operand_count(); ++operand) {
        for (int axis = tiling_.cut; axis < plan_.rank; ++axis) {
          if (crosses(call_, axis, operand)) {
            span(axis, divide_up(piece, stride_bytes(call_, axis, operand)));
          }
        }
      }
      // A large panel competes for L2 with what streams past it, so it only saves short pieces.
      if (piece == 1 || tile_fits(piece < kPieceBytes ? kPanelBytes : kPanelBytes / 2)) return;
    }
  }

  void span(int axis, std::int64_t steps) {
    const std::int64_t unit = axis == tiling_.cut ? tiling_.run_rows : kWindowBytes;
    if (steps > tiling_.extent[axis]) {
      tiling_.extent[axis] = even_piece(plan_.axes[axis].size, steps, unit);
    }
  }

  bool tile_fits(std::int64_t panel_bytes) const {
    const std::int64_t line = tiling_.row * tiling_.extent[tiling_.cut];
    std::int64_t lines = 1;
    for (int axis = tiling_.cut + 1; axis < plan_.rank; ++axis) lines *= tiling_.extent[axis];
    std::int64_t pitches = 0;
    for (int operand = 1; operand < call_.operand_count(); ++operand) {
      if (tiling_.access[operand] == Access::strided ||
          tiling_.access[operand] == Access::transposed) {
        pitches += panel_pitch(line * size_of(call_.stored_type(operand)));
      }
    }
    return pitches <= panel_bytes / lines &&
           line * lines <= std::max(most_elements_, tiling_.run());
  }

  /// Where an operand repeats along an outer axis but would be gone by then, from the cache or from
  /// its buffers, tiles take several steps along that axis.
  bool span_reuse_axis() {
    for (int axis = tiling_.cut + 1; axis < plan_.rank; ++axis) {
      for (int operand = 1; operand < call_.operand_count(); ++operand) {
        if (plan_.axes[axis].stride[operand] != 0 || !is_lost_before(axis, operand)) continue;
        choose_run(kRunBytes);
        const std::int64_t steps =
            std::clamp<std::int64_t>(most_elements_ / tiling_.run(), 1, kReuses);
        tiling_.extent[axis] = even_piece(plan_.axes[axis].size, steps, 1);
        return true;
      }
    }
    return false;
  }

  /// Whether the walk loses the operand before its first chance to use it again, along `axis`.
  bool is_lost_before(int axis, int operand) const {
    for (int inner = tiling_.cut + 1; inner < axis; ++inner) {
      if (plan_.axes[inner].stride[operand] == 0) return false;
    }
    if (tiling_.access[operand] == Access::dense && !needs_buffer(operand)) {
      return distinct_bytes(call_, operand, axis) > kResidentBytes;
    }
    return can_keep_runs(operand) && distinct_runs(operand, axis) > most_kept_runs();
  }

  bool can_keep_runs(int operand) const {
    return needs_buffer(operand) && tiling_.access[operand] != Access::transposed;
  }

  /// How many different runs of the operand the axes below `end` hold.
  std::int64_t distinct_runs(int operand, int end) const {
    std::int64_t runs = 1;
    for (int axis = tiling_.cut; axis < end; ++axis) {
      if (plan_.axes[axis].stride[operand] == 0) continue;
      runs *= divide_up(plan_.axes[axis].size, tiling_.extent[axis]);
    }
    return runs;
  }

  std::int64_t most_kept_runs() const {
    std::int64_t inputs = 0;
    for (int operand = 1; operand < call_.operand_count(); ++operand)
      inputs += can_keep_runs(operand) ? 1 : 0;
    return std::min<std::int64_t>(kMostKeptRuns, kKeptBytes / (inputs * tiling_.run() * widest_));
  }

  /// Each input keeps as many runs as it takes to reach the outermost repetition that fits.
  void keep_runs() {
    for (int operand = 1; operand < call_.operand_count(); ++operand) {
      for (int axis = tiling_.cut + 1; axis < plan_.rank; ++axis) {
        if (plan_.axes[axis].stride[operand] != 0 || !can_keep_runs(operand)) continue;
        const std::int64_t runs = distinct_runs(operand, axis);
        if (runs <= most_kept_runs()) tiling_.kept_runs[operand] = static_cast<int>(runs);
      }
    }
  }

  void count_tiles() {
    tiling_.tiles = 1;
    tiling_.runs_per_tile = divide_up(tiling_.extent[tiling_.cut], tiling_.run_rows);
    for (int axis = tiling_.cut; axis < plan_.rank; ++axis) {
      tiling_.tiles *= divide_up(plan_.axes[axis].size, tiling_.extent[axis]);
      if (axis > tiling_.cut) tiling_.runs_per_tile *= tiling_.extent[axis];
    }
    tiling_.threads = static_cast<int>(std::min<std::int64_t>(tiling_.threads, tiling_.tiles));
  }

  std::int64_t traffic() const {
    std::int64_t bytes = 0;
    for (int operand = 0; operand < call_.operand_count(); ++operand) {
      bytes += distinct_bytes(call_, operand, plan_.rank);
    }
    return bytes;
  }

  const Call& call_;
  const Plan& plan_;
  Tiling& tiling_;
  int widest_;
  std::int64_t most_elements_ = 0;
};

}  // namespace

Tiling make_tiling(const Call& call) {
  Tiling tiling;
  Tiler(call, tiling).tile();
  return tiling;
}

std::int64_t work_bytes(const Call& call) {
  std::int64_t per_element = 0;
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    if (call.touches(operand)) per_element += size_of(call.stored_type(operand));
  }
  return per_element * call.plan().count;
}

int dense_outer_axis(const Plan& plan, int operand) {
  for (int axis = 1; axis < plan.rank; ++axis) {
    if (plan.axes[axis].stride[operand] == 1) return axis;
  }
  return -1;
}

std::int64_t panel_pitch(std::int64_t bytes) {
  return (divide_up(bytes + kWindowBytes, kLineBytes) | 1) * kLineBytes;
}

}  // namespace tilecast::cpu
