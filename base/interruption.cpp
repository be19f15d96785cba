#include "base/interruption.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <stdexcept>

namespace tilecast {
namespace {

constexpr std::array kInterruptions = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

std::mutex delays_mutex;
int delays = 0;
std::array<struct sigaction, kInterruptions.size()> earlier_actions;
std::atomic<int> delayed_signal = 0;

void delay_signal(int number) { delayed_signal = number; }

}  // namespace

InterruptionDelay::InterruptionDelay() {
  const std::lock_guard lock(delays_mutex);
  if (delays++ > 0) return;
  struct sigaction delay = {};  // Without SA_RESTART, so that a blocked call returns.
  delay.sa_handler = delay_signal;
  for (std::size_t i = 0; i < kInterruptions.size(); ++i) {
    sigaction(kInterruptions[i], nullptr, &earlier_actions[i]);
    const bool is_ignored = earlier_actions[i].sa_handler == SIG_IGN;  // As under nohup.
    if (!is_ignored) sigaction(kInterruptions[i], &delay, nullptr);
  }
}

InterruptionDelay::~InterruptionDelay() {
  std::unique_lock lock(delays_mutex);
  if (--delays > 0) return;
  for (std::size_t i = 0; i < kInterruptions.size(); ++i) {
    sigaction(kInterruptions[i], &earlier_actions[i], nullptr);
  }
  const int number = delayed_signal.exchange(0);
  lock.unlock();
  if (number != 0) std::raise(number);
}

void unwind_if_interrupted() {
  if (delayed_signal != 0) throw std::runtime_error("interrupted");
}

}  // namespace tilecast
