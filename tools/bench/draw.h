// Random large cases, which nobody has tuned for.
#pragma once

#include <cstdint>
#include <vector>

#include "tools/bench/cases.h"

namespace tilecast::bench {

/// Sixty calls of named operators, with outputs of about 48 MiB and inputs that broadcast at
/// random. In every third, the largest input has its axes in a random order. A seed gives the same
/// cases on every platform.
std::vector<Case> draw_cases(std::uint64_t seed);

}  // namespace tilecast::bench
