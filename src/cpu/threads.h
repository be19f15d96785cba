// Threads, through OpenMP so that a process shares one pool with PyTorch.
#pragma once

#include <cstdint>
#include <functional>

namespace tilecast::cpu {

/// Less work than this is over before another thread has woken.
inline constexpr std::int64_t kLeastShareBytes = 160 << 10;

int thread_limit();
void set_thread_limit(int count);

/// How many threads are worth using on a job that handles `bytes`.
int threads_for(std::int64_t bytes);

/// Calls `body(thread, threads)` once on each of at most `wanted` threads and waits for them all.
/// OpenMP may grant fewer, as it does inside another parallel region. `body` must not throw.
void run_on_threads(int wanted, const std::function<void(int thread, int threads)>& body);

}  // namespace tilecast::cpu
