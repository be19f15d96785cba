#pragma once

namespace tilecast::judge {

/// While one exists, Ctrl-C, SIGTERM and SIGHUP are put off, so that children can be stopped and
/// temporary files removed. The signal ends the program when the last one is destroyed.
class InterruptionDelay {
 public:
  InterruptionDelay();
  InterruptionDelay(const InterruptionDelay&) = delete;
  InterruptionDelay& operator=(const InterruptionDelay&) = delete;
  ~InterruptionDelay();
};

/// Throws if a signal has been put off.
void unwind_if_interrupted();

}  // namespace tilecast::judge
