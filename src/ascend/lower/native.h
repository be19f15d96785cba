// The steps that the registers of Ascend 950 do in fewer calls than Atlas A2 can.
//
// Each element has a slot of the same width in every register, and lies in its low bits. So a
// narrower integer is only another view, and the rest of the lowering holds here too.
#pragma once

#include <optional>
#include <span>

#include "ascend/lower/held.h"

namespace tilecast::ascend::lowering {

/// Nothing if the step is done as on A2. `earlier` has the values of the steps before it.
std::optional<Held> native_step(Builder& builder, std::span<const formula::Step> steps,
                                std::span<const Held> earlier);

/// Gives bytes their own lane, and stores a mask without going through f16.
Held in_native_form(Held held);

}  // namespace tilecast::ascend::lowering
