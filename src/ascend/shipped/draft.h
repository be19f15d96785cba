// All that follows from one choice of box: each stage's shape, the moves, and the places in UB.
#pragma once

#include "ascend/shipped/joins.h"
#include "ascend/shipped/stage_forms.h"
#include "ascend/shipped/transfers.h"

namespace tilecast {
namespace ascend {

class Draft {
 public:
  Draft(const Problem& problem, const Box& box)
      : problem_(problem),
        recipe_(problem.recipe),
        box_(box),
        grid_(problem, box_),
        wheels_(problem, box_),
        forms_(recipe_, box_, grid_),
        unit_(forms_.choose_unit(false)),
        mover_(recipe_, grid_, wheels_, unit_),
        lines_(grid_.in_own_order(0, forms_.choose_unit(!box.is_packed))),
        flat_(lines_),
        slots_(recipe_.slots.size()),
        edges_(recipe_.edges.size()),
        slot_bytes_(slots_.size()),
        edge_bytes_(edges_.size()),
        joins_(recipe_.joins.size()),
        transfers_(problem.operands()),
        operand_buffers_(problem.operands()) {
    if (box.is_packed) {
      flat_ = {Arrangement::packed, grid_.strides(0), 1, 1};
      for (int axis = 0; axis < grid_.rank(); ++axis) flat_.count *= grid_.size(axis);
    }
    for (int input = 0; input < recipe_.inputs; ++input) load(input);
    for (; mover_.stage < static_cast<int>(recipe_.stages.size()); ++mover_.stage)
      add_stage(mover_.stage);
    starts_.push_back(mover_.first.vector);
    for (int output = 0; output < recipe_.outputs; ++output) store(output);
    stages_.push_back({0, static_cast<std::uint16_t>(mover_.moves.size()), {0, UINT8_MAX}});
    ub_bytes_ = place_buffers(mover_.buffers, problem.platform.ub_bytes);
    if (ub_bytes_ > problem.platform.ub_bytes) return;
    mover_.place_barriers();
    mover_.keep_lists();
  }

  Draft(const Draft&) = delete;

  /// Whether the kernel can do it, given enough UB.
  bool is_possible() const {
    return is_possible_ && mover_.first.vector < kImpossible && wheels_.size() <= kMostWheels &&
           wheels_.tiles() <= UINT32_MAX &&
           static_cast<int>(mover_.moves.size()) <= most_moves(static_cast<int>(edges_.size()));
  }

  Count ub_bytes() const { return ub_bytes_; }
  const Box& box() const { return box_; }
  const Wheels& wheels() const { return wheels_; }
  const Mover& mover() const { return mover_; }
  const Transfer& transfer(int operand) const { return transfers_[operand]; }

  /// The vector cycles from the start of the first stage that writes an output, to the tile's end.
  double writing() const { return mover_.first.vector - starts_[first_writer()]; }

  template <class Tiling>
  void fill(Tiling& tiling, const Shares& shares) const {
    const auto place_of = [this](int buffer) { return mover_.buffers[buffer].place(); };
    fill_outline(tiling.outline, shares);
    for (int operand = 0; operand < problem_.operands(); ++operand) {
      for (int i = 0; i < wheels_.size(); ++i) tiling.jumps[i][operand] = wheels_.jump(i, operand);
      tiling.transfers[operand] = transfers_[operand];
      tiling.transfers[operand].place = place_of(operand_buffers_[operand]);
    }
    std::copy(stages_.begin(), stages_.end(), tiling.stages);
    std::copy(joins_.begin(), joins_.end(), tiling.joins);
    for (std::size_t i = 0; i < slots_.size(); ++i) tiling.slots[i] = place_of(slots_[i].buffer);
    for (std::size_t i = 0; i < edges_.size(); ++i) tiling.edges[i] = place_of(edges_[i].buffer);
    std::transform(mover_.moves.begin(), mover_.moves.end(), tiling.moves, [&](Move move) {
      move.to = place_of(move.to.operand);
      move.from = place_of(move.from.operand);
      return move;
    });
  }

 private:
  void add_transfer(int operand, const Held& held) {
    Transfer& transfer = transfers_[operand];
    is_possible_ &= TransferFitter(problem_, box_, operand, held.layout.strides).fit(transfer);
    Buffer& buffer = mover_.buffers[held.buffer];
    buffer.operand = operand;
    if (wheels_.turns(buffer.wheel) > 0)
      buffer.copies = operand < recipe_.outputs ? box_.output_buffers : 2;
    buffer.keep();
    operand_buffers_[operand] = held.buffer;
    mover_.use(held, held.layout.count * problem_.bytes[operand], buffer.wheel);
  }

  void load(int input) {
    const int operand = recipe_.outputs + input;
    const Count bytes = problem_.bytes[operand];
    if (bytes == 0) return;
    const Arrangement layout =
        forms_.is_like_output(operand)
            ? flat_
            : grid_.in_own_order(operand, std::max(unit_, kBlockBytes / bytes));
    slots_[input] =
        mover_.make(input, layout, wheels_.first_to_move(operand), recipe_.slots[input].side);
    add_transfer(operand, slots_[input]);
    // Short bursts leave the rest of their lines for the next tiles.
    transfers_[operand].bypasses_l2 =
        wheels_.sharing(operand) == 1 && transfers_[operand].extents[0].block_len >= 512;
  }

  void add_stage(int index) {
    starts_.push_back(mover_.first.vector);
    const StageInfo& info = recipe_.stages[index];
    Arrangement layout =
        forms_.is_flat(index) ? flat_ : grid_.in_blocks(forms_.axes_of(info.inputs), unit_);
    int wheel = wheels_.size();
    for (int input = 0; input < recipe_.inputs; ++input) {
      if ((info.inputs >> input & 1) == 0) continue;
      wheel = std::min(wheel, wheels_.first_to_move(recipe_.outputs + input));
      if (info.placing == Placing::as_loaded) layout = slots_[input].layout;
    }
    const Count count = round_up(layout.count, recipe_.granule);
    for (int join = 0; join < static_cast<int>(joins_.size()); ++join) {
      if (recipe_.joins[join].stage == index && !is_test(recipe_.joins[join]))
        add_join(join, layout, wheel);
    }
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (recipe_.edges[edge].stage != index || edges_[edge].layout.count != 0) continue;
      edges_[edge] = mover_.arrange(slots_[recipe_.edges[edge].slot], layout, lines_);
      edge_bytes_[edge] = std::max(edge_bytes_[edge], count * mover_.bytes_of(edges_[edge]));
    }
    const Step step = mover_.start_step(wheel);
    for (std::size_t edge = 0; edge < edges_.size(); ++edge) {
      if (recipe_.edges[edge].stage == index) mover_.use(edges_[edge], edge_bytes_[edge], wheel);
    }
    for (int slot = 0; slot < static_cast<int>(slots_.size()); ++slot) {
      if (recipe_.slots[slot].stage != index) continue;
      slots_[slot] = make_slot(slot, layout, wheel);
      const Count bytes = divide_up(count * recipe_.slots[slot].bits, 8);
      mover_.overwrite(slots_[slot], std::max(bytes, slot_bytes_[slot]), wheel);
    }
    for (const JoinInfo& join : recipe_.joins) {
      if (join.stage == index && !is_test(join)) choose_sides(join, layout);
    }
    mover_.charge(wheel, {static_cast<double>(count) * info.cycles + info.barriers * kBarrierCycles,
                          info.calls * kCountedCallWork});
    stages_.push_back(
        {static_cast<std::uint32_t>(count), static_cast<std::uint16_t>(mover_.moves.size()), step});
  }

  Held make_slot(int slot, const Arrangement& layout, int wheel) {
    const SlotInfo& info = recipe_.slots[slot];
    if (info.replaces != kNone && edges_[info.replaces].layout.serves_as(layout)) {
      const int old = edges_[info.replaces].buffer;
      const Buffer& buffer = mover_.buffers[old];
      if (!buffer.is_kept() && buffer.wheel == wheel) return {slot, old, layout};
    }
    const Held made = mover_.make(slot, layout, wheel, info.side);
    // The sides in a stage of several calls have been chosen to suit each other.
    mover_.buffers.back().is_pinned = recipe_.stages[info.stage].barriers > 1;
    return made;
  }

  /// Two dense sources must be apart. One that is read by strides must be apart from the result.
  void choose_sides(const JoinInfo& join, const Arrangement& layout) {
    const auto is_dense = [&](int edge) {
      return edge == kNone || edges_[edge].layout.serves_as(layout);
    };
    const auto buffer = [&](int edge) -> Buffer& {
      return mover_.buffers[edge == kNone ? slots_[join.slot].buffer : edges_[edge].buffer];
    };
    if (is_dense(join.edges[0]) && is_dense(join.edges[1]))
      set_apart(buffer(join.edges[0]), buffer(join.edges[1]));
    for (const int edge : join.edges) {
      if (!is_dense(edge)) set_apart(buffer(kNone), buffer(edge));
    }
  }

  bool is_test(const JoinInfo& join) const { return recipe_.slots[join.slot].bits < 8; }

  Compact compact_form(int edge, const Arrangement& layout, double blocks, int wheel) {
    if (edge == kNone || !recipe_.edges[edge].may_stride) return {};
    const Held& source = slots_[recipe_.edges[edge].slot];
    if (source.layout.serves_as(layout) ||
        (layout.form != Arrangement::blocks && source.layout.axes() != 0))
      return {};
    const Held held = mover_.in_blocks(source);
    if (held.layout.serves_as(layout)) return {};
    const double copying = mover_.fit_copy(source, held.layout, layout).cost.both();
    // It also takes UB, which makes tiles smaller and so more.
    return {held, (1 + wheels_.turns(mover_.buffers[source.buffer].wheel)) *
                          (std::min(copying, blocks / 2) + 2 * kBarrierCycles) +
                      (1 + wheels_.turns(wheel)) * blocks * (box_.saves_ub ? 0.5 : 0.04)};
  }

  void add_join(int index, const Arrangement& layout, int wheel) {
    const JoinInfo& join = recipe_.joins[index];
    const int calls = join.test == kNone ? 1 : 2;
    const int edges[] = {join.edges[0], join.edges[1],
                         calls == 1 ? kNone : recipe_.joins[join.test].edges[0]};
    const auto blocks = static_cast<double>(divide_up(layout.count * join.bytes, kBlockBytes));
    std::vector<Compact> compact(calls + 1);
    for (int i = 0; i <= calls; ++i) compact[i] = compact_form(edges[i], layout, blocks, wheel);
    const FittedJoin chosen =
        fit_join(grid_, join.bytes, layout, compact, 1 + wheels_.turns(wheel));
    const Fitted& best = chosen.fitted;
    // The stage is charged for its calls as if they took a count.
    mover_.charge(wheel, {best.cost.vector - calls * blocks / kRepeatBlocks,
                          best.cost.scalar - calls * kCountedCallWork});
    joins_[index] = best.sweeps;
    for (int i = 0; i <= calls; ++i) {
      if ((chosen.strided >> i & 1) != 0) edges_[edges[i]] = compact[i].held;
      if (edges[i] != kNone)
        edge_bytes_[edges[i]] = std::max(edge_bytes_[edges[i]], best.reach[i + 1] * kBlockBytes);
    }
    if (join.test == kNone) return;
    joins_[join.test] = best.test;
    Count& bits = slot_bytes_[recipe_.joins[join.test].slot];
    bits = std::max(bits, best.test_bytes);
  }

  /// A value that is made anew for each tile is made in the output's buffer.
  void store(int output) {
    const std::size_t edge = edges_.size() - recipe_.outputs + output;
    Held& held = edges_[edge] = mover_.arrange(slots_[recipe_.edges[edge].slot], flat_, lines_);
    const Buffer buffer = mover_.buffers[held.buffer];
    if (buffer.operand != kNone || buffer.wheel != 0) held = mover_.copy(held, flat_, 0);
    add_transfer(output, held);
  }

  int first_writer() const {
    int stage = INT32_MAX;
    for (int output = 0; output < recipe_.outputs; ++output)
      stage = std::min(stage, mover_.buffers[operand_buffers_[output]].stage);
    return stage;
  }

  void fill_outline(Outline& it, const Shares& shares) const {
    it = {static_cast<std::uint32_t>(wheels_.tiles()),
          static_cast<std::uint32_t>(wheels_.cores()),
          shares,
          static_cast<std::uint32_t>(problem_.platform.ub_bytes),
          mover_.clears_all,
          static_cast<std::uint8_t>(box_.output_buffers),
          static_cast<std::uint8_t>(recipe_.outputs),
          static_cast<std::uint8_t>(problem_.operands()),
          static_cast<std::uint8_t>(wheels_.size()),
          {UINT8_MAX, UINT8_MAX},
          static_cast<std::uint16_t>(recipe_.stages.size()),
          static_cast<std::uint16_t>(first_writer()),
          {},
          {},
          {}};
    std::copy(mover_.rivals.begin(), mover_.rivals.end(), it.rivals);
    for (int i = 0; i < wheels_.size(); ++i) {
      it.steps[i] = static_cast<std::uint32_t>(wheels_[i].steps);
      if (wheels_[i].axis == box_.cut || wheels_[i].axis == box_.across)
        it.cut_wheels[wheels_[i].axis == box_.cut ? 0 : 1] = static_cast<std::uint8_t>(i);
    }
    for (const Buffer& buffer : mover_.buffers) {
      if (buffer.operand == kNone) continue;
      for (int i = buffer.wheel; i <= kMostWheels; ++i) it.due[i] |= 1U << buffer.operand;
    }
  }

  const Problem& problem_;
  const Recipe& recipe_;
  Box box_;
  Grid grid_;
  Wheels wheels_;
  StageForms forms_;
  Count unit_;
  Mover mover_;
  Arrangement lines_;  ///< The outputs in their own order, padded.
  Arrangement flat_;   ///< The outputs as they are stored: that, or packed.
  std::vector<Held> slots_;
  std::vector<Held> edges_;
  std::vector<Count> slot_bytes_, edge_bytes_;  ///< That the calls reach.
  std::vector<Sweeps> joins_;
  std::vector<Transfer> transfers_;
  std::vector<int> operand_buffers_;
  std::vector<Stage> stages_;
  std::vector<double> starts_;  ///< The vector cycles before each stage.
  Count ub_bytes_ = 0;
  bool is_possible_ = true;
};

}  // namespace ascend
}  // namespace tilecast
