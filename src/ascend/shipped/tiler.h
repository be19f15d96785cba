// Chooses a tiling: tries the boxes that could suit the call, each as large as UB allows, and keeps
// the one with the best estimate.
#pragma once

#include <cmath>

#include "ascend/shipped/estimate.h"

namespace tilecast {
namespace ascend {

struct Candidate {
  Box box;
  double cycles;
};

/// Boxes that differ only in one side, which `box` has in full. A step of it has `elements`.
struct Family {
  Box box;
  Count Box::*side;
  Count elements;
  double cycles;  ///< Of its largest box.
};

class Tiler {
 public:
  explicit Tiler(const Problem& problem) : problem_(problem) {
    Count row = 1;
    for (int cut = 0; cut < std::min(problem.rank(), kTileAxes - 1) && row <= kMostElements;
         ++cut) {
      try_end_to_end(cut, row);
      row *= problem.axes[cut].size;
    }
    row = 1;
    for (int cut = 0; cut < std::min(problem.rank(), kTileAxes) - 1 && row <= kMostElements / 4;
         ++cut) {
      try_across(cut, row);
      row *= problem.axes[cut].size;
    }
    const auto end = families_.begin() + std::min<std::ptrdiff_t>(families_.size(), kRefined);
    std::partial_sort(families_.begin(), end, families_.end(),
                      [](const Family& a, const Family& b) { return a.cycles < b.cycles; });
    std::for_each(families_.begin(), end, [this](const Family& family) { refine(family); });
  }

  /// All that were tried and fit.
  const std::vector<Candidate>& candidates() const { return candidates_; }

  /// Null if nothing fits.
  const Box* best() const { return candidates_.empty() ? nullptr : &candidates_[best_].box; }

 private:
  enum : Count { kMostElements = 1 << 16, kRefined = 8 };

  void try_end_to_end(int cut, Count row) {
    const Count size = problem_.axes[cut].size;
    try_kept({cut, size, kNone, 1, false, false, false, true, 0}, &Box::piece, row);
    if (cut == 0) return;
    for (int way = 0; way < 2 && problem_.axes[0].size % 32 != 0; ++way)
      try_kept({cut, size, kNone, 1, false, true, way == 1, true, 0}, &Box::piece, row);
    for (Count lines = 8; lines <= 256 && lines < 2 * size;
         lines += std::max<Count>(lines / 2 / 8 * 8, 8)) {
      for (int way = 0; way < 3; ++way)
        try_kept({cut, divide_up(size, lines), cut, lines, true, way == 2, way == 1, true, 0},
                 &Box::piece, row * lines);
    }
  }

  /// Lines are worth taking along the next axis, the longest, or one along which an input is dense.
  void try_across(int cut, Count row) {
    const auto longest =
        std::max_element(problem_.axes.begin() + cut + 1, problem_.axes.end(),
                         [](const Dimension& a, const Dimension& b) { return a.size < b.size; });
    for (int across = cut + 1; across < problem_.rank(); ++across) {
      const Dimension& axis = problem_.axes[across];
      if (across != cut + 1 && &axis != &*longest &&
          std::count(axis.strides.begin(), axis.strides.end(), 1) == 0)
        continue;
      Count tried = 0;
      for (Count length = 128; length <= kMostElements / 8; length *= 2) {
        const Count piece = even_step(problem_.axes[cut].size, length / row, row);
        if (piece == tried || (piece == 1 && cut > 0)) continue;
        tried = piece;
        for (int way = 0; way < 3; ++way)
          try_kept({cut, piece, across, axis.size, way != 0, false, way == 2, true, 0}, &Box::lines,
                   row * piece);
      }
    }
  }

  /// An input is worth keeping if some wheel leaves it alone, and no earlier input has the same.
  void try_kept(Box box, Count Box::*side, Count elements) {
    std::vector<std::uint64_t> tried;
    for (box.kept = 0; box.kept < problem_.operands(); ++box.kept) {
      std::uint64_t moves = 0;
      for (int axis = box.cut; axis < problem_.rank(); ++axis)
        moves |= std::uint64_t{problem_.axes[axis].strides[box.kept] != 0} << (axis - box.cut);
      // If it moves only with the outer wheels, their usual order keeps it.
      if (!tried.empty() && (moves == 0 || (moves | (moves - 1)) == tried[0])) continue;
      if (std::count(tried.begin(), tried.end(), moves) != 0) continue;
      tried.push_back(moves);
      Family family = {box, side, elements, kImpossible};
      try_largest(family);
      if (family.cycles < kImpossible) families_.push_back(family);
    }
  }

  Count stride_of(const Family& it) const {
    return it.side == &Box::lines ? 1 : problem_.axes[it.box.cut].strides[0];
  }

  /// Gives the side and the number of tiles, or zeros if nothing fits.
  std::pair<Count, Count> try_largest(Family& it) {
    const Count size = it.box.*it.side;
    Box box = it.box;
    Count& side = box.*it.side;
    for (Count most = std::min(size, kMostElements / it.elements); most > 0;) {
      side = even_step(size, most, stride_of(it), box.is_turned);
      const Draft draft(problem_, box);
      if (draft.ub_bytes() <= problem_.platform.ub_bytes) {
        it.cycles = consider(draft, box);
        return {side, draft.wheels().tiles()};
      }
      most = std::min(side - 1,
                      std::max<Count>(side * problem_.platform.ub_bytes / draft.ub_bytes(), 1));
    }
    return {0, 0};
  }

  /// Smaller tiles can give every core the same number, and start the pipes sooner.
  void refine(Family it) {
    const Count size = it.box.*it.side;
    const Count cores = problem_.platform.cores;
    for (int way = 0; way < (it.box.is_turned || it.box.is_packed ? 4 : 2); ++way) {
      it.box.saves_ub = way % 2 == 0;
      it.box.output_buffers = 2 - way / 2;
      const std::pair<Count, Count> largest = try_largest(it);
      if (largest.first == 0) continue;
      const Count rounds = divide_up(largest.second, cores);
      const Count others = largest.second / divide_up(size, largest.first);
      Box box = it.box;
      box.*it.side = largest.first;
      for (const Count more : {rounds, rounds + 1, rounds + 2, 2 * rounds + 2}) {
        const Count step = divide_up(size, std::max<Count>(more * cores / others, 1));
        const Count even = round_up(step, unit_for(stride_of(it), step, box.is_turned));
        if (even >= box.*it.side) continue;
        box.*it.side = even;
        consider(Draft(problem_, box), box);
      }
    }
  }

  /// The steps of `stride` that make 512 bytes, or a block in a turned line, or as much of that as
  /// `most` allows. More make the smaller inputs end with a block too.
  Count unit_for(Count stride, Count most, bool is_turned) const {
    const Count boundary = !is_turned ? 512 / problem_.bytes[0] : problem_.bytes[0] == 1 ? 32 : 16;
    Count unit = 1;
    while ((is_turned ? 2 : 6) * unit <= most &&
           (stride * unit % boundary != 0 || (unit < 32 && 8 * unit <= most)))
      unit *= 2;
    return unit;
  }

  /// Cuts `size` into nearly equal steps of at most `most`.
  Count even_step(Count size, Count most, Count stride, bool is_turned = false) const {
    if (size <= most && !is_turned) return size;
    if (most <= 1) return 1;
    const Count unit = unit_for(stride, most, is_turned);
    return std::min(round_up(divide_up(size, divide_up(size, most / unit * unit)), unit), size);
  }

  double consider(const Draft& draft, const Box& box) {
    if (!draft.is_possible() || draft.ub_bytes() > problem_.platform.ub_bytes) return kImpossible;
    candidates_.push_back({box, estimate(problem_, draft).cycles});
    if (candidates_.back().cycles < candidates_[best_].cycles) best_ = candidates_.size() - 1;
    return candidates_.back().cycles;
  }

  const Problem& problem_;
  std::vector<Family> families_;
  std::vector<Candidate> candidates_;
  std::size_t best_ = 0;
};

/// `plan` has a rank, a count, and axes that each have a size and strides.
template <class Plan>
Problem make_problem(const Recipe& recipe, const Plan& plan, Platform platform) {
  const Count reserved = recipe.selects ? 8 << 10 : 0;  // Select uses the top of UB.
  Problem it = {recipe, {}, std::vector<Count>(recipe.outputs + recipe.inputs), platform};
  for (std::size_t i = 0, output = 0; i < recipe.edges.size(); ++i) {
    const EdgeInfo& edge = recipe.edges[i];
    if (edge.slot < recipe.inputs)
      it.bytes[recipe.outputs + edge.slot] = recipe.slots[edge.slot].bits / 8;
    if (edge.stage == kNone) it.bytes[output++] = recipe.slots[edge.slot].bits / 8;
  }
  for (int i = 0; i < plan.rank; ++i) {
    it.axes.push_back({plan.axes[i].size, {}});
    for (int operand = 0; operand < it.operands(); ++operand)
      it.axes[i].strides[operand] = it.bytes[operand] != 0 ? plan.axes[i].stride[operand] : 0;
  }
  // One more core must save more time than it takes to start.
  double cycles = static_cast<double>(it.bytes[0]) * it.operands() / kCoreBytes;
  for (const StageInfo& stage : recipe.stages) cycles += stage.cycles;
  const double worth = std::sqrt(cycles * static_cast<double>(plan.count) / kCoreStartCycles);
  it.platform = {std::max<Count>(std::min(platform.cores, static_cast<Count>(worth)), 1),
                 (platform.ub_bytes - reserved) / kBlockBytes * kBlockBytes};
  return it;
}

template <class Tiling>
void fill_tiling(const Problem& problem, const Box& box, Tiling& tiling) {
  const Draft draft(problem, box);
  draft.fill(tiling, estimate(problem, draft).shares);
}

/// The plan must not be empty or have a negative stride, and the outputs must be dense in its
/// order. Fills in all but the uniforms. False if UB is too small, or the output far too large.
template <class Tiling, class Plan>
bool make_tiling(const Recipe& recipe, const Plan& plan, const Platform& platform, Tiling& tiling) {
  const Problem problem = make_problem(recipe, plan, platform);
  const Tiler tiler(problem);
  if (tiler.best() != nullptr) fill_tiling(problem, *tiler.best(), tiling);
  return tiler.best() != nullptr;
}

}  // namespace ascend
}  // namespace tilecast
