#include "cpu/tiling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/integers.h"
#include "cpu/machine.h"
#include "cpu/panel.h"
#include "cpu/threads.h"

namespace tilecast::cpu {
namespace {

/// A run's buffers stay in L1 together.
constexpr std::int64_t kRunBytes = 8 << 10;
constexpr std::int64_t kAllBufferBytes = 24 << 10;
/// A buffer that is filled again and again lies within one page.
constexpr std::int64_t kRefilledRunBytes = kPageBytes - 2 * kLineBytes;
/// A run that needs no buffer is limited only so that threads can share the work evenly.
constexpr std::int64_t kUnbufferedRunBytes = 128 << 10;
/// Shorter runs are stacked up to this much.
constexpr std::int64_t kStackBytes = 2 << 10;
/// Memory is read at full speed in pieces of about this length, and written likewise.
constexpr std::int64_t kPieceBytes = 1 << 10;
constexpr std::int64_t kLeastRuns = 8;
constexpr std::int64_t kMostKeptRuns = 32;

class Tiler {
 public:
  Tiler(const Job& job, Tiling& tiling)
      : job_(job),
        pass_(job.pass),
        tiling_(tiling),
        run_(tiling.run),
        widest_(widest_element(pass_)),
        first_input_(pass_.output_count()),
        traffic_(traffic()),
        resident_bytes_(second_level_bytes() / 4) {}

  void tile() {
    tiling_.threads = threads_for(work_bytes(job_));
    // Several tiles a thread, so that the uneven ones at the edges hardly matter.
    most_elements_ =
        tiling_.threads == 1 ? pass_.count() : divide_up(pass_.count(), 4 * tiling_.threads);
    // Working out a run's moves takes several times as long as making them.
    const std::int64_t worth_planning = std::max(pass_.count() / kLeastRuns * widest_, kPieceBytes);
    choose_run(std::min(kRunBytes, worth_planning));
    if (const std::int64_t buffers = gathered_count(); buffers > 0) {
      const std::int64_t most = refills_often() ? kRefilledRunBytes : kRunBytes;
      const std::int64_t bytes = std::min(kAllBufferBytes / buffers, most);
      if (bytes < run_bytes_) choose_run(bytes);
    }
    if (has_crossing_operand()) {
      span_crossing_axes();
      span_reuse_axis();
    } else if (!span_reuse_axis() && gathered_count() == 0) {
      lengthen_run();
    }
    count_tiles();
    for (int input = first_input_; input < pass_.operand_count(); ++input) complete_route(input);
    tiling_.stack = runs_to_stack();
    tiling_.streaming = is_large() && has_dense_outputs();
  }

 private:
  bool is_large() const { return traffic_ > cache_bytes() * 1; }

  std::int64_t distance(int axis, int operand) const { return std::abs(pass_.step(axis, operand)); }

  /// The operand's bytes along the axes below `end`, broadcast ones counted once.
  std::int64_t distinct_bytes(int operand, int end) const {
    std::int64_t bytes = pass_.element_bytes(operand);
    for (int axis = 0; axis < end; ++axis) {
      if (pass_.stride(axis, operand) != 0) bytes *= pass_.size(axis);
    }
    return bytes;
  }

  std::int64_t traffic() const {
    constexpr std::int64_t kPlenty = std::int64_t{1} << 40;
    std::int64_t bytes = 0;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      bytes += std::min(distinct_bytes(operand, pass_.rank()), kPlenty / job_.parts);
    }
    return bytes * job_.parts;
  }

  /// Makes each tile a single run of about `bytes`.
  void choose_run(std::int64_t bytes) {
    run_bytes_ = bytes;
    run_ = choose_run_shape(job_, std::clamp<std::int64_t>(bytes / widest_, 1, most_elements_),
                            is_large());
    for (int axis = 0; axis < pass_.rank(); ++axis) {
      tiling_.extent[axis] = axis < run_.cut ? pass_.size(axis) : 1;
    }
    tiling_.extent[run_.cut] = run_.steps;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      tiling_.routes[operand] = {Prefetch::none, false, access_of(pass_, run_, operand), 1};
    }
  }

  void lengthen_run() {
    const std::int64_t limit = std::min(kUnbufferedRunBytes / widest_, most_elements_) / run_.inner;
    if (limit <= run_.steps) return;
    run_.steps = even_piece(pass_.size(run_.cut), limit, kLineBytes);
    tiling_.extent[run_.cut] = run_.steps;
  }

  bool is_gathered(int operand) const { return tiling_.routes[operand].access == Access::gathered; }

  std::int64_t gathered_count() const {
    std::int64_t count = 0;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      count += is_gathered(operand) ? 1 : 0;
    }
    return count;
  }

  bool has_dense_outputs() const {
    for (int output = 0; output < first_input_; ++output) {
      if (!is_dense(pass_, output, run_.cut + 1)) return false;
    }
    return true;
  }

  /// Whether some buffer is used only a few times for each filling.
  bool refills_often() const {
    constexpr std::int64_t kFewUses = 4;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      if (is_gathered(operand) && runs_alike(pass_, run_, operand) <= kFewUses) return true;
    }
    return false;
  }

  /// Whether the operand steps by less than `piece` along `axis`, and by more along an inner one.
  /// Walking in the output's order would then leave each piece of it long before using it all.
  bool crosses(int axis, int operand, std::int64_t piece) const {
    const std::int64_t step = distance(axis, operand);
    if (step == 0 || step >= piece) return false;
    for (int inner = 0; inner < axis; ++inner) {
      if (distance(inner, operand) > step) return true;
    }
    return false;
  }

  bool is_crossing(int operand, int first_axis = 0) const {
    for (int axis = first_axis; axis < pass_.rank(); ++axis) {
      if (crosses(axis, operand, kPieceBytes)) return true;
    }
    return false;
  }

  bool has_crossing_operand() const {
    for (int operand = 1; operand < pass_.operand_count(); ++operand) {
      if (is_crossing(operand, run_.cut)) return true;
    }
    return false;
  }

  /// Grows tiles until they hold long pieces of every operand, as far as the cache allows.
  void span_crossing_axes() {
    const std::int64_t longest_run = run_bytes_;
    for (std::int64_t piece = kPieceBytes; piece > 1; piece /= 2) {
      // A run with several buffers to fill takes longer to start.
      const std::int64_t shortest_run =
          std::min((gathered_count() > 1 ? 8 : 2) * piece, longest_run);
      for (std::int64_t run = longest_run; run >= shortest_run;
           run = std::bit_floor<std::uint64_t>(run - 1)) {
        choose_run(run);
        span_pieces(piece);
        if (tile_fits()) return;
      }
    }
    choose_run(longest_run);
  }

  void span_pieces(std::int64_t piece) {
    for (int operand = 1; operand < pass_.operand_count(); ++operand) {
      for (int axis = run_.cut; axis < pass_.rank(); ++axis) {
        if (!crosses(axis, operand, piece)) continue;
        const std::int64_t steps = divide_up(piece, distance(axis, operand));
        const std::int64_t unit =
            axis == run_.cut ? run_.steps : divide_up(kLineBytes, distance(axis, operand));
        if (steps > tiling_.extent[axis]) {
          tiling_.extent[axis] = even_piece(pass_.size(axis), round_up(steps, unit), unit);
        }
      }
    }
  }

  /// The operand's distinct bytes in one tile.
  std::int64_t tile_bytes(int operand) const {
    std::int64_t bytes = pass_.element_bytes(operand);
    for (int axis = 0; axis < pass_.rank(); ++axis) {
      if (distance(axis, operand) != 0) bytes *= tiling_.extent[axis];
    }
    return bytes;
  }

  /// A tile of a permuted operand must stay in L2, beside all that streams past it.
  bool tile_fits() const {
    std::int64_t room = second_level_bytes() * 9 / 32;
    for (int operand = 0; operand < pass_.operand_count() && room >= 0; ++operand) {
      if (is_crossing(operand)) room -= tile_bytes(operand);
    }
    return room >= 0 &&
           tile_bytes(0) / pass_.element_bytes(0) <= std::max(most_elements_, run_.count());
  }

  /// Where an operand repeats along an outer axis but would be gone by then, from the cache or from
  /// its buffers, tiles take several steps along that axis.
  bool span_reuse_axis() {
    for (int axis = run_.cut + 1; axis < pass_.rank(); ++axis) {
      for (int input = first_input_; input < pass_.operand_count(); ++input) {
        if (distance(axis, input) != 0 || !is_lost_before(axis, input)) continue;
        const std::int64_t least = tiling_.extent[axis];
        for (std::int64_t steps = kMostReuses; steps > least; steps /= 2) {
          tiling_.extent[axis] = even_piece(pass_.size(axis), steps, 1);
          if (tile_fits()) break;
          tiling_.extent[axis] = least;
        }
        return true;
      }
    }
    return false;
  }

  /// Whether the walk loses the input before its first chance to use it again, along `axis`.
  bool is_lost_before(int axis, int input) const {
    if (is_crossing(input)) return true;
    for (int inner = run_.cut + 1; inner < axis; ++inner) {
      if (distance(inner, input) == 0) return false;
    }
    if (is_gathered(input)) return distinct_runs(input, axis) > most_kept_runs();
    return distinct_bytes(input, axis) > resident_bytes_;
  }

  /// How many different runs of the input the axes below `end` hold.
  std::int64_t distinct_runs(int input, int end) const {
    std::int64_t runs = 1;
    for (int axis = run_.cut; axis < end; ++axis) {
      if (distance(axis, input) != 0) runs *= divide_up(pass_.size(axis), tiling_.extent[axis]);
    }
    return runs;
  }

  std::int64_t most_kept_runs() const {
    return std::min(kMostKeptRuns,
                    2 * resident_bytes_ / (gathered_count() * run_.count() * widest_));
  }

  /// As many runs as it takes to reach the outermost repetition of the walk that fits.
  int runs_to_keep(int input) const {
    std::int64_t distinct = 1;
    std::int64_t kept = 1;
    const auto turn = [&](int axis, std::int64_t positions) {
      if (distance(axis, input) != 0) distinct *= positions;
      if (distance(axis, input) == 0 && positions > 1 && distinct <= most_kept_runs()) {
        kept = distinct;
      }
    };
    for (int axis = run_.cut; axis < pass_.rank(); ++axis) {
      turn(axis, divide_up(tiling_.extent[axis], axis == run_.cut ? run_.steps : 1));
    }
    for (int axis = run_.cut; axis < pass_.rank(); ++axis) {
      // A panel holds only one tile.
      const std::int64_t tiles = divide_up(pass_.size(axis), tiling_.extent[axis]);
      if (tiling_.routes[input].has_panel && distance(axis, input) != 0 && tiles > 1) break;
      turn(axis, tiles);
    }
    return static_cast<int>(kept);
  }

  void count_tiles() {
    tiling_.tiles = 1;
    tiling_.runs_per_tile = divide_up(tiling_.extent[run_.cut], run_.steps);
    for (int axis = run_.cut; axis < pass_.rank(); ++axis) {
      tiling_.tiles *= divide_up(pass_.size(axis), tiling_.extent[axis]);
      if (axis > run_.cut) tiling_.runs_per_tile *= tiling_.extent[axis];
    }
    tiling_.threads = static_cast<int>(std::min<std::int64_t>(tiling_.threads, tiling_.tiles));
  }

  void complete_route(int input) {
    Route& route = tiling_.routes[input];
    route.has_panel = is_gathered(input) && tile_bytes(input) <= second_level_bytes() / 2 &&
                      is_worth_a_panel(pass_, tiling_, input);
    if (route.has_panel && !is_broadcast_in_row(input)) route.access = Access::dense;
    if (is_gathered(input)) route.kept_runs = runs_to_keep(input);
    if (traffic_ <= cache_bytes() / 8 || distinct_bytes(input, pass_.rank()) <= resident_bytes_) {
      return;
    }
    if (!route.has_panel && route.access == Access::dense && follows_rows(input)) {
      route.prefetch = Prefetch::in_loop;
    } else if (is_crossing(input) && tile_bytes(input) <= second_level_bytes() / 2) {
      route.prefetch = Prefetch::next_tile;
    }
  }

  std::int64_t runs_to_stack() const {
    if (run_.by_rows || tiling_.extent[run_.cut] > run_.steps || tiling_.runs_per_tile == 1)
      return 1;
    int axis = run_.cut + 1;
    while (tiling_.extent[axis] == 1) ++axis;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      if (is_gathered(operand) && distance(axis, operand) != 0) return 1;
    }
    return std::max<std::int64_t>(kStackBytes / (run_.count() * widest_), 1);
  }

  /// Whether the loop reads each line of a dense input once, and in order.
  bool follows_rows(int input) const {
    return is_dense(pass_, input, run_.cut + 1) ||
           run_.inner * pass_.element_bytes(input) >= kPieceBytes;
  }

  bool is_broadcast_in_row(int input) const {
    for (int axis = 0; axis < run_.row_axes(); ++axis) {
      if (distance(axis, input) == 0) return true;
    }
    return false;
  }

  const Job& job_;
  const Pass& pass_;
  Tiling& tiling_;
  RunShape& run_;
  int widest_;
  int first_input_;
  std::int64_t traffic_;
  /// A broadcast operand larger than this is gone from L2 before it is needed again.
  std::int64_t resident_bytes_;
  std::int64_t most_elements_ = 0;
  std::int64_t run_bytes_ = 0;
};

}  // namespace

Tiling make_tiling(const Job& job) {
  Tiling tiling;
  Tiler(job, tiling).tile();
  return tiling;
}

}  // namespace tilecast::cpu
