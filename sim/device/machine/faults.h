// Turns a crash inside a kernel into a finding, and gives the line of any other crash.
#pragma once

#include <optional>

#include "sim/device/machine/source_line.h"

namespace tilecast_sim {

/// Installs the signal handlers, once. Signals from outside kernels go to the earlier handlers.
void catch_kernel_faults();

/// Whether it has been called, as it is by a program that `tilecast cc` built.
bool catches_kernel_faults();

/// For a signal handler, with its third argument: the innermost line of the user's that was
/// running.
std::optional<SourceLine> line_of_crash(void* context);

/// Gives this thread a stack for the handlers, if they are installed, as its own may be used up.
void prepare_thread_for_faults();

}  // namespace tilecast_sim
