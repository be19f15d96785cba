// Turns a crash inside a kernel into a finding.
#pragma once

namespace tilecast_sim {

/// Installs the signal handlers, once. Signals from outside kernels go to the earlier handlers.
void catch_kernel_faults();

/// Gives this thread a stack for the handlers, if they are installed, as its own may be used up.
void prepare_thread_for_faults();

}  // namespace tilecast_sim
