#include "sim/device/machine/rescue.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <system_error>
#include <thread>

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

constexpr int kMostBlocksAtOnce = 256;
constexpr std::chrono::milliseconds kLongLaunch(1000);
constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

std::atomic<pid_t> watched_process = 0;
std::atomic<int> ending_signal = 0;
sem_t signal_came;

void release_and_fail() {
  if (!Announcer::get().release()) return;
  std::fflush(nullptr);
  std::_Exit(1);
}

/// Several blocks may call `exit` at once, and only one of them would run a handler from `atexit`
/// while another ends the process. But each destroys its own thread's objects first.
struct ExitGuard {
  ~ExitGuard() {
    if (Core::current() != nullptr) release_and_fail();
  }
};

/// The interrupted code may hold any lock, so the watching thread does the work. `timeout` sends
/// its signal twice, so the handler stays until that is done, and an alarm ends a process that
/// cannot print.
void on_ending_signal(int signal) {
  // A forked child has no such thread.
  if (watched_process != getpid() || !Announcer::get().is_running()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  if (ending_signal.exchange(signal) != 0) return;
  alarm(kSecondsToRescue);
  sem_post(&signal_came);
}

void watch() {
  constexpr long kSecond = 1'000'000'000;
  while (ending_signal == 0) {
    Announcer::get().release(kLongLaunch);
    timespec until{};
    clock_gettime(CLOCK_REALTIME, &until);
    const long nanoseconds = until.tv_nsec + kSecond / 5;
    until = {until.tv_sec + nanoseconds / kSecond, nanoseconds % kSecond};
    sem_timedwait(&signal_came, &until);
  }
  Announcer::get().release();
  std::signal(ending_signal, SIG_DFL);
  kill(getpid(), ending_signal);
}

/// The thread takes none of the program's signals.
bool start_watching() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool has_started = true;
  try {
    std::thread(watch).detach();
  } catch (const std::system_error&) {
    has_started = false;  // The launch may still be able to run.
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return has_started;
}

}  // namespace

void rescue_at_exit() {
  static thread_local const ExitGuard guard;
  static std::once_flag registered;
  std::call_once(registered, [] {
    std::atexit(release_and_fail);
    // Each block that calls `quick_exit` takes a handler off the list. One that found the list
    // empty would end the process before the others had printed.
    for (int i = 0; i < kMostBlocksAtOnce; ++i) std::at_quick_exit(release_and_fail);
  });
}

void watch_launches() {
  if (watched_process == getpid()) return;
  sem_init(&signal_came, 0, 0);
  if (!start_watching()) return;
  watched_process = getpid();
  struct sigaction action = {};
  action.sa_handler = on_ending_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : kEndingSignals) {
    struct sigaction earlier = {};
    sigaction(signal, nullptr, &earlier);
    if (earlier.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
  }
}

}  // namespace tilecast_sim
