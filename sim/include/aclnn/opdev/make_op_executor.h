// How a hand-written op_api/ layer adds launches to its executor.
#pragma once

#include "aclnn/opdev/op_executor.h"
#include "tilecast_sim/host/launch_arguments.h"

// CANN's header does this, and layers rely on it.
using namespace std;

#define CREATE_EXECUTOR() UniqueExecutor(__func__)

#define OP_INPUT(...) ::tilecast_sim::opdev::inputs(__VA_ARGS__)
#define OP_OUTPUT(...) ::tilecast_sim::opdev::outputs(__VA_ARGS__)
#define OP_ATTR(...) ::tilecast_sim::opdev::attributes(__VA_ARGS__)
#define OP_WORKSPACE(...) ::tilecast_sim::opdev::not_simulated("OP_WORKSPACE")
#define OP_OUTSHAPE(...) ::tilecast_sim::opdev::not_simulated("OP_OUTSHAPE")
#define OP_EMPTY_ARG ::tilecast_sim::opdev::Arguments()
// These choose among binaries of one kernel. Here it is compiled from its source.
#define OP_OPTION(...) OP_EMPTY_ARG
#define OP_MODE(...) OP_EMPTY_ARG

#define INFER_SHAPE(type, ...) ::tilecast_sim::opdev::infer_shape(#type, {__VA_ARGS__})
#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...) \
  ::tilecast_sim::opdev::add_launch(executor, #type, op::AI_CORE, {__VA_ARGS__})
#define ADD_TO_LAUNCHER_LIST_DSA(type, ...) \
  ADD_TO_LAUNCHER_LIST_AICORE(type, ::tilecast_sim::opdev::not_simulated("the DSA unit"))
