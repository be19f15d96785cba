// Python's number literals.
#pragma once

#include <string_view>

#include "tilecast/operand.h"

namespace tilecast::formula {

/// The value of `text`, or its negative: the least i64 has no positive twin. Throws ValueError for
/// what is not a literal, and for an integer outside i64.
Number read_literal(std::string_view text, bool negative);

}  // namespace tilecast::formula
