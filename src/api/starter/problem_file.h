#pragma once

#include <string>

#include "api/starter/starter.h"

namespace tilecast::starter {

/// The text of problem.py, whose reference is the formula in NumPy.
std::string problem_file(const Starter& starter);

}  // namespace tilecast::starter
