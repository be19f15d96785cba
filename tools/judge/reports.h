// A verdict as text, JSON and JUnit XML.
#pragma once

#include "tools/judge/verdict.h"

namespace tilecast::judge {

struct Report {
  const Problem& problem;
  const Verdict& verdict;
  std::string submission;
  std::string command;  ///< With `--case` added, it replays a case.
};

std::string text_report(const Report& report);
std::string json_report(const Report& report);
std::string junit_report(const Report& report);

// What the formats share.
bool has_case(const Trial& trial);
std::size_t failed_count(const Verdict& verdict);
std::string replay_of(const Report& report, const Trial& trial);
/// Indented lines on a failed trial.
std::string details_of(const Report& report, const Trial& trial);

}  // namespace tilecast::judge
