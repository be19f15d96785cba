// Whether operands share memory.
#pragma once

#include <cstddef>

#include "core/call.h"
#include "core/plan.h"

namespace tilecast {

/// The bytes from an operand's lowest element to the end of its highest.
struct Extent {
  const std::byte* begin;
  const std::byte* end;
};

Extent extent_of(const Call& call, int operand);

/// Exact: an output whose axes interleave without meeting does not overlap itself.
bool output_overlaps_itself(const Plan& plan);

/// Whether each element of the input lies exactly where the result computed from it goes.
bool is_in_place(const Call& call, int operand);

/// Whether writing the output might change the input before it has been read. This errs towards
/// yes, since a needless copy costs only time.
bool may_be_clobbered(const Call& call, int operand);

}  // namespace tilecast
