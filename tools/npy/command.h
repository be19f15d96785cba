#pragma once

#include <string>
#include <vector>

#include "api/call_options.h"

namespace tilecast::npy {

struct RunOptions {
  CallOptions call;
  std::vector<std::string> outputs;
};

/// `tilecast run`: applies an operator or a formula to files and numbers. Returns the exit status.
int run_command(const RunOptions& options);

}  // namespace tilecast::npy
