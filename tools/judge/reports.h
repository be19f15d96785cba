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

/// As one word for a shell.
std::string shell_word(const std::string& text);

}  // namespace tilecast::judge
