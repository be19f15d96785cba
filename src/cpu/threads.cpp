#include "cpu/threads.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>
#include <thread>

namespace tilecast::cpu {
namespace {

/// More than any machine has. OpenMP ends the process if it cannot start the threads asked for.
constexpr int kMostThreads = 1024;

std::atomic<int> chosen_limit = 0;

/// Whether this process was forked, and has not run `exec`, before the library was loaded.
bool began_as_fork() {
  constexpr unsigned kForkedWithoutExec = 0x40;  // PF_FORKNOEXEC in the kernel's task flags.
  std::ifstream file("/proc/self/stat");
  std::string line;
  std::getline(file, line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int i = 0; i < 6; ++i) fields >> skipped;
  unsigned flags = 0;
  fields >> flags;
  return (flags & kForkedWithoutExec) != 0;
}

std::atomic<bool> forked = began_as_fork();

[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

void run_team(int wanted, const std::function<void(int, int)>& body) {
#pragma omp parallel num_threads(wanted)
  body(omp_get_thread_num(), omp_get_num_threads());
}

/// After a fork, GNU OpenMP waits for ever on the pool that the forking thread had. Pools belong to
/// threads, so a new thread gets a sound one.
void run_team_from_new_thread(int wanted, const std::function<void(int, int)>& body) {
  try {
    std::thread([&] { run_team(wanted, body); }).join();
  } catch (const std::system_error&) {
    body(0, 1);
  }
}

}  // namespace

int thread_limit() {
  const int limit = chosen_limit.load(std::memory_order_relaxed);
  return limit > 0 ? limit : omp_get_max_threads();
}

void set_thread_limit(int count) { chosen_limit = count; }

int threads_for(std::int64_t bytes) {
  // After a fork, threads have to be started and not just woken.
  const std::int64_t least_share =
      forked.load(std::memory_order_relaxed) ? 4 << 20 : kLeastShareBytes;
  if (bytes < 2 * least_share || omp_in_parallel() != 0) return 1;
  return static_cast<int>(
      std::min<std::int64_t>({bytes / least_share, thread_limit(), kMostThreads}));
}

void run_on_threads(int wanted, const std::function<void(int, int)>& body) {
  if (wanted <= 1) {
    body(0, 1);
  } else if (forked) {
    run_team_from_new_thread(wanted, body);
  } else {
    run_team(wanted, body);
  }
}

}  // namespace tilecast::cpu
