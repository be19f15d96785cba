#include "cpu/sweep.h"

#include <algorithm>
#include <atomic>
#include <exception>

#include "core/float_mode.h"
#include "core/overlap.h"
#include "cpu/plain.h"
#include "cpu/threads.h"
#include "cpu/worker.h"

namespace tilecast::cpu {
namespace {

/// Tiles are dealt out in tasks. A thread's first task is fixed, so a job of one task a thread
/// finds its data in the same core's cache every time. Larger jobs have more, taken as threads come
/// free, so that a slow or busy core does not hold up the rest.
class Team {
 public:
  Team(const Job& job, const Tiling& tiling, const Loops& loops)
      : job_(job), tiling_(tiling), loops_(loops) {}

  void run() {
    run_on_threads(tiling_.threads, [this](int thread, int threads) {
      try {
        work(thread, threads);
      } catch (...) {  // Only taking scratch can fail.
        if (!failed_.test_and_set()) failure_ = std::current_exception();
      }
    });
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work(int thread, int threads) {
    constexpr std::int64_t kTaskBytes = 4 << 20;
    constexpr std::int64_t kMostRounds = 32;
    const std::int64_t rounds =
        std::clamp<std::int64_t>(work_bytes(job_) / (threads * kTaskBytes), 1, kMostRounds);
    const std::int64_t tasks = threads * rounds;
    const auto first_tile = [this, tasks](std::int64_t task) {
      return tiling_.tiles / tasks * task + std::min(task, tiling_.tiles % tasks);
    };
    const IeeeMode ieee;
    Worker worker(job_, tiling_, loops_);
    for (std::int64_t turn = thread; turn < tasks; turn = threads + taken_.fetch_add(1)) {
      // Tasks that run together lie far apart. In a transposed walk, neighbours slow each other.
      const std::int64_t task = turn % threads * rounds + turn / threads;
      worker.compute(first_tile(task), first_tile(task + 1));
    }
    worker.finish();
  }

  const Job& job_;
  const Tiling& tiling_;
  const Loops& loops_;
  std::atomic<std::int64_t> taken_ = 0;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

/// A line that has just been read is in the cache, and streaming to it would save nothing.
bool works_in_place(const Pass& pass) {
  for (int output = 0; output < pass.output_count(); ++output) {
    for (int input = pass.output_count(); input < pass.operand_count(); ++input) {
      if (is_in_place(pass, output, input)) return true;
    }
  }
  return false;
}

Loops find_loops(const Job& job, const Tiling& tiling) {
  LoopKind kind;
  for (int operand = job.pass.output_count(); operand < job.pass.operand_count(); ++operand) {
    const std::uint64_t bit = std::uint64_t{1} << (operand - job.pass.output_count());
    const Route& route = tiling.routes[operand];
    if (route.access == Access::held) kind.held |= bit;
    if (route.prefetch == Prefetch::in_loop) kind.prefetched |= bit;
  }
  Loops loops = {job.kernel.loop(kind), nullptr};
  kind.streaming = true;
  if (tiling.streaming) loops.streaming = job.kernel.loop(kind);
  return loops;
}

[[gnu::noinline]] void run_tiled(const Job& job) {
  Tiling tiling = make_tiling(job);
  if (tiling.streaming && works_in_place(job.pass)) tiling.streaming = false;
  const Loops loops = find_loops(job, tiling);
  if (tiling.threads > 1) {
    Team(job, tiling, loops).run();
    return;
  }
  Worker worker(job, tiling, loops);
  worker.compute(0, tiling.tiles);
  worker.finish();
}

}  // namespace

void sweep(const Job& job) {
  if (const int threads = plain_threads(job); threads > 0) {
    run_plain(job, threads);
  } else {
    run_tiled(job);
  }
}

}  // namespace tilecast::cpu
