// For one box: which stages are flat, and how far rows are padded.
#pragma once

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

class StageForms {
 public:
  StageForms(const Recipe& recipe, const Box& box, const Grid& grid)
      : recipe_(recipe), box_(box), grid_(grid), is_flat_(find_flat_stages()) {}

  bool is_flat(int stage) const { return is_flat_[stage]; }

  bool is_like_output(int operand) const { return grid_.strides(operand) == grid_.strides(0); }

  unsigned axes_of(std::uint32_t inputs) const {
    unsigned axes = 0;
    for (int input = 0; input < recipe_.inputs; ++input) {
      for (int axis = 0; (inputs >> input & 1) != 0 && axis < grid_.rank(); ++axis)
        axes |= grid_.stride(recipe_.outputs + input, axis) != 0 ? 1U << axis : 0;
    }
    return axes;
  }

  /// Rows are padded so that they start a block in every type that is moved, or that is flat too.
  Count choose_unit(bool with_flat) const {
    with_flat = with_flat || (!box_.is_turned && !box_.is_packed);
    Count unit = 8;
    for (const EdgeInfo& edge : recipe_.edges) {
      const SlotInfo& slot = recipe_.slots[edge.slot];
      const bool is_input = slot.stage == kNone;
      const bool is_full = is_input && is_like_output(recipe_.outputs + edge.slot);
      const bool is_flat =
          is_input ? is_full && (box_.stays_flat || box_.is_packed) : is_flat_[slot.stage];
      const bool stays = is_input && edge.stage != kNone &&
                         recipe_.stages[edge.stage].placing == Placing::as_loaded;
      if (is_flat || (stays && is_full) ? with_flat : !stays)
        unit = std::max<Count>(unit, 8 * kBlockBytes / slot.bits);
    }
    return unit;
  }

 private:
  /// These work in the layout of the outputs, since what they load or store cannot leave it.
  std::vector<bool> find_flat_stages() const {
    const unsigned all_axes = axes_of(~0U);
    std::vector<bool> is_flat;
    for (const StageInfo& stage : recipe_.stages) {
      bool reads_flat = false;
      for (int input = 0; input < recipe_.inputs; ++input)
        reads_flat |= (stage.inputs >> input & 1) != 0 && is_like_output(recipe_.outputs + input);
      const bool is_full = stage.placing == Placing::anywhere && axes_of(stage.inputs) == all_axes;
      is_flat.push_back(stage.placing == Placing::as_stored ||
                        (box_.stays_flat ? reads_flat || is_full : reads_flat && box_.is_packed));
    }
    for (bool has_grown = box_.is_turned || box_.is_packed; has_grown;) {
      has_grown = false;
      for (const EdgeInfo& edge : recipe_.edges) {
        const SlotInfo& slot = recipe_.slots[edge.slot];
        if (edge.stage == kNone || slot.stage == kNone ||
            is_flat[slot.stage] == is_flat[edge.stage])
          continue;
        if (is_flat[slot.stage] ||
            (slot.is_tied && axes_of(recipe_.stages[slot.stage].inputs) != 0))
          has_grown = is_flat[slot.stage] = is_flat[edge.stage] = true;
      }
    }
    return is_flat;
  }

  const Recipe& recipe_;
  const Box& box_;
  const Grid& grid_;
  std::vector<bool> is_flat_;
};

}  // namespace ascend
}  // namespace tilecast
