// Whether operands share memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/pass.h"

namespace tilecast {

/// The bytes from an operand's lowest element to the end of its highest.
struct Extent {
  const std::byte* begin;
  const std::byte* end;
};

Extent extent_of(const Pass& pass, int operand);

/// Exact: an output whose axes interleave without meeting does not overlap itself.
bool overlaps_itself(const Pass& pass, int output);

/// Exact for operands that have the same strides and element size. For others that interleave, it
/// errs towards yes.
bool may_overlap(const Pass& pass, int output, int other);

/// Whether each element of the input lies exactly where the result computed from it goes.
bool is_in_place(const Pass& pass, int output, int input);

/// A bit for each input, by its operand number, that might be overwritten before it has been read.
std::uint64_t clobbered_operands(const Pass& pass);

}  // namespace tilecast
