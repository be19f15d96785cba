// `judge --keep`: leaves one case as a program of its own, for a debugger.
#pragma once

#include "tools/judge/command.h"
#include "tools/judge/verdict.h"

namespace tilecast::judge {

/// Throws ValueError if a file in the folder would be lost, other than those of an earlier case.
void check_keep_folder(const std::string& folder, const std::string& toolkit);

/// Keeps the first fault's case, or else the one case that was asked for. Gives lines that say what
/// it has done, or why it could not.
std::string keep_case(const JudgeOptions& options, Problem& problem, Subject& subject,
                      const Plan& plan, const Verdict& verdict);

}  // namespace tilecast::judge
