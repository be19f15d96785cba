// Gives each value a slot of UB, and each slot a side.
#pragma once

#include <vector>

#include "ascend/schedule/stages.h"

namespace tilecast::ascend::scheduling {

struct Allocation {
  std::vector<SlotInfo> slots;
  std::vector<int> slot_of;  ///< Each value.
};

Allocation allocate_slots(const Staged& staged);

}  // namespace tilecast::ascend::scheduling
