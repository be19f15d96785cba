#include "base/interruption.h"

#include <array>
#include <csignal>
#include <stdexcept>

namespace tilecast::judge {
namespace {

using SignalHandler = void (*)(int);

constexpr std::array kInterruptions = {SIGINT, SIGTERM, SIGHUP};

int delays = 0;
std::array<SignalHandler, kInterruptions.size()> earlier_handlers;
volatile std::sig_atomic_t delayed_signal = 0;

void delay_signal(int number) { delayed_signal = number; }

}  // namespace

InterruptionDelay::InterruptionDelay() {
  if (delays++ > 0) return;
  for (std::size_t i = 0; i < kInterruptions.size(); ++i) {
    earlier_handlers[i] = std::signal(kInterruptions[i], delay_signal);
    if (earlier_handlers[i] == SIG_IGN) std::signal(kInterruptions[i], SIG_IGN);  // As under nohup.
  }
}

InterruptionDelay::~InterruptionDelay() {
  if (--delays > 0) return;
  for (std::size_t i = 0; i < kInterruptions.size(); ++i) {
    std::signal(kInterruptions[i], earlier_handlers[i]);
  }
  const int number = delayed_signal;
  delayed_signal = 0;
  if (number != 0) std::raise(number);
}

void unwind_if_interrupted() {
  if (delayed_signal != 0) throw std::runtime_error("interrupted");
}

}  // namespace tilecast::judge
