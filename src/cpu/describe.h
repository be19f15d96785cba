#pragma once

#include <span>
#include <string>

#include "cpu/kernel.h"

namespace tilecast::cpu {

/// How the engine would run a job that is not empty, in lines of text for people. An operand with
/// an empty name is left out.
std::string describe(const Job& job, std::span<const std::string> names);

}  // namespace tilecast::cpu
