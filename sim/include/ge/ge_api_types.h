// The names of the options that mean something here.
#pragma once

#include "ge/ge_api_error_codes.h"
#include "graph/tensor.h"

namespace ge {

constexpr const char* OPTION_EXEC_DEVICE_ID = "ge.exec.deviceId";
constexpr const char* OPTION_GRAPH_RUN_MODE = "ge.graphRunMode";
constexpr const char* OPTION_EXEC_PROFILING_MODE = "ge.exec.profilingMode";
constexpr const char* OO_LEVEL = "ge.oo.level";

}  // namespace ge
