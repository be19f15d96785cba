#pragma once

namespace tilecast {

/// While one exists, the signals that ask a program to end (SIGINT, SIGTERM, SIGHUP, SIGQUIT and
/// SIGPIPE) are put off, so that children can be stopped and temporary files removed. The signal
/// takes its course when the last one is destroyed. Any thread may hold one.
class InterruptionDelay {
 public:
  InterruptionDelay();
  InterruptionDelay(const InterruptionDelay&) = delete;
  InterruptionDelay& operator=(const InterruptionDelay&) = delete;
  ~InterruptionDelay();
};

/// Throws std::runtime_error if a signal has been put off. Whatever waits must call it.
void unwind_if_interrupted();

}  // namespace tilecast
