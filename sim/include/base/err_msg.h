// Errors for the vendor's error manager. Here they join those that the function logged.
#pragma once

#include "tilecast_sim/host/report.h"

#define REPORT_INNER_ERR_MSG(code, ...) \
  ::tilecast_sim::host::log(::tilecast_sim::host::kError, __FILE__, __LINE__, __VA_ARGS__)
