// The instruction sets that the CPU engine was compiled for, as Highway names them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tilecast {

/// The one that calls use now, such as "AVX2".
std::string instruction_set();

/// Those that this machine can run, best first, as Highway target bits. Tests pass each in turn to
/// `hwy::SetSupportedTargetsForTest`.
std::vector<std::int64_t> runnable_targets();

}  // namespace tilecast
