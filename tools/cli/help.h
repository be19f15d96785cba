// The parts of --help that come from the operator and dtype tables.
#pragma once

#include <string>

namespace tilecast::cli {

/// Each operator with its operands, factors and formula.
std::string operators_help();

/// The same, for a command that also takes a formula.
std::string callees_help();

/// The operands that `run` takes.
std::string file_operands_help();

/// The operands that stand for a tensor without data.
std::string spec_operands_help();

}  // namespace tilecast::cli
