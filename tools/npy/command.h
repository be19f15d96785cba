#pragma once

#include <string>

#include "api/call_options.h"

namespace tilecast::npy {

struct RunOptions {
  CallOptions call;
  std::string output;
};

/// `tilecast run`: applies an operator to files and numbers. Returns the exit status.
int run_command(const RunOptions& options);

}  // namespace tilecast::npy
