// A *run* is what one call of a loop computes: the innermost axes of the plan whole, and a piece of
// the next, the `cut` axis.
#pragma once

#include <cstdint>

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// How an operand lies within one row of a loop.
enum class Access : std::uint8_t {
  dense,     ///< Used where it is.
  held,      ///< One value.
  gathered,  ///< Packed into a buffer first, or for an output scattered from one.
};

/// Using a gathered run this many times makes the cost of gathering it small.
inline constexpr std::int64_t kMostReuses = 16;

struct RunShape {
  int cut;
  /// Whether the loop takes each step along the cut axis as a row. Otherwise a run is one row.
  bool by_rows;
  std::int64_t inner;  ///< Elements in one step along the cut axis.
  std::int64_t steps;  ///< Steps along the cut axis in one run.

  std::int64_t count() const { return inner * steps; }

  /// How many axes make up a row of the loop.
  int row_axes() const { return by_rows ? cut : cut + 1; }
};

/// Whether the operand is dense over the axes below `end`.
bool is_dense(const Pass& pass, int operand, int end);

Access access_of(const Pass& pass, const RunShape& shape, int operand);

/// How many runs have the same elements of the operand.
std::int64_t runs_alike(const Pass& pass, const RunShape& shape, int operand);

/// Of the shapes with at most `limit` elements, the one that should take the least time.
RunShape choose_run_shape(const Job& job, std::int64_t limit, bool streaming);

/// Cuts `size` into nearly equal pieces of at most `limit`, in multiples of `unit` if it can.
std::int64_t even_piece(std::int64_t size, std::int64_t limit, std::int64_t unit);

int widest_element(const Pass& pass);

}  // namespace tilecast::cpu
