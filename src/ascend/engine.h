// Runs a schedule on the device, in one launch.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ascend/schedule.h"
#include "core/number.h"
#include "core/pass.h"

namespace tilecast::ascend {

struct Box;

/// The pass is not empty. It has the schedule's outputs and inputs, in the types that were lowered.
struct Job {
  const char* who;  ///< For messages.
  const Schedule& schedule;
  const Pass& pass;
  const Element* uniforms;
  const Box* box = nullptr;  ///< One of the tiler's candidates, to run in place of its choice.
};

/// Copies the inputs to the device, runs the kernel and copies the results back. Since the inputs
/// are copied first, they may overlap the outputs.
void run(const Job& job);

/// The mean seconds that the kernel alone takes, launched over and over, by the device's clock.
double time_kernel(const Job& job);

/// The kernel and its tiling, in lines of text. `names` are the operands'.
std::string describe(const Job& job, std::string_view backend, std::span<const std::string> names);

}  // namespace tilecast::ascend
