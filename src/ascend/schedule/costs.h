// What a vector call asks of the chip. The rates are those of the simulator's table for Atlas
// A2/A3.
#pragma once

#include "ascend/calls.h"

namespace tilecast::ascend::scheduling {

/// Of the two neighbouring sources that may conflict in a bank, the first. None without such a
/// pair.
int first_rival(Opcode opcode);

/// Cycles of the vector unit for each element of the formula.
float cycles_of(const Action& action, bool has_conflict);

/// The least number of elements whose multiples the call can take.
int granule_of(const Action& action);

}  // namespace tilecast::ascend::scheduling
