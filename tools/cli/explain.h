#pragma once

#include "api/call_options.h"

namespace tilecast::cli {

/// `tilecast explain`: prints the plan and the tiling of a call. Returns the exit status.
int explain_command(const CallOptions& call);

}  // namespace tilecast::cli
