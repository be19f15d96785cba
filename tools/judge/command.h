// `tilecast judge`: finds the cases on which a CANNJudge submission fails.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tools/judge/project.h"

namespace tilecast::judge {

struct JudgeOptions {
  std::string toolkit;  ///< The folder that holds bin/bisheng.
  std::vector<std::string> submissions;
  std::string submission;  ///< The one whose turn it is. `judge_command` sets it.
  ProjectOptions project;
  std::string op;
  std::string problem;
  std::string dtypes;
  bool no_broadcast = false;
  std::optional<int> max_rank;
  std::optional<std::int64_t> max_elements;
  std::optional<std::int64_t> max_last_axis;
  std::int64_t multiple_of = 1;
  std::string chip;
  int cores = 0;
  std::uint64_t seed = 0;
  std::vector<std::string> cases;
  bool all_cases = false;
  std::optional<int> time_limit;
  std::optional<int> memory_limit;
  bool strict = false;
  bool json = false;
  std::optional<std::string> junit;
  std::optional<std::string> keep;
};

int judge_command(const JudgeOptions& options);

}  // namespace tilecast::judge
