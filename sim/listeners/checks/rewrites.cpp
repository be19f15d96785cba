#include "sim/listeners/checks/rewrites.h"

#include <algorithm>

#include "sim/device/machine/mapping.h"

namespace tilecast_sim {

void Rewrites::note(std::int64_t block, const Instruction& instruction) {
  settle();
  for (const Access& access : instruction.accesses) {
    if (access.space != Space::gm || !access.writes()) continue;
    access.for_each_range([&](Range bytes) {
      // A scalar store may reach GM much later, and what an atomic copy gives depends on the order.
      if (instruction.pipe == Pipe::scalar || access.mode == Mode::atomic) {
        changed_.assign(bytes, true);
      } else {
        note_write(block, bytes);
      }
    });
  }
}

void Rewrites::note_write(std::int64_t block, Range bytes) {
  const std::size_t first = unsettled_.size();
  writers_.for_each(bytes, [&](Range part, std::int64_t writer) {
    if (writer != block)
      unsettled_.push_back({part, {pointer_to(part.begin), pointer_to(part.end)}});
  });
  writers_.assign(bytes, block);
  for (std::size_t i = first; i < unsettled_.size(); ++i)
    writers_.assign(unsettled_[i].place, kSeveralBlocks);
}

void Rewrites::settle() {
  for (const auto& [place, values] : unsettled_) {
    if (!std::equal(values.begin(), values.end(), pointer_to(place.begin)))
      changed_.assign(place, true);
  }
  unsettled_.clear();
}

}  // namespace tilecast_sim
