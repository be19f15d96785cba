// `tilecast profile`: the modelled time of an operator call, a CANNJudge kernel or a program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/judge/project.h"

namespace tilecast::profile {

struct ProfileOptions {
  std::string toolkit;  ///< The folder that holds bin/bisheng.
  std::string op;
  std::vector<std::string> operands;
  std::optional<std::string> alpha;
  std::optional<std::string> beta;
  std::optional<std::string> kernel;
  std::optional<std::string> problem;
  std::optional<std::string> problem_case;
  judge::ProjectOptions project;
  std::vector<std::string> program;  ///< With its arguments.
  std::string chip;
  int cores = 0;
  bool json = false;
  bool strict = false;
  std::optional<std::string> baseline;
  std::optional<std::string> html;
  std::optional<std::string> trace;
};

int profile_command(const ProfileOptions& options);

}  // namespace tilecast::profile
