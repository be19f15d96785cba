#include "api/instruction_set.h"

#include "cpu/targets.h"

#include <hwy/targets.h>

#include "cpu/moves.h"

namespace tilecast {

std::string instruction_set() { return hwy::TargetName(cpu::moves().target); }

std::vector<std::int64_t> runnable_targets() { return hwy::SupportedAndGeneratedTargets(); }

}  // namespace tilecast
