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

}  // namespace tilecast::judge
