// Shows what a launch has found and printed, when the process ends before the launch does.
#pragma once

namespace tilecast_sim {

/// How long an ending process may take to say its last words.
inline constexpr unsigned kSecondsToRescue = 10;

/// Call on each thread that runs a kernel. It covers `exit` and `quick_exit`.
void rescue_at_exit();

/// Starts a thread, once for each process. It covers the signals that ask a program to end, unless
/// the program handles them. Nothing can catch SIGKILL, so the thread also shows what a long launch
/// holds as it goes.
void watch_launches();

}  // namespace tilecast_sim
