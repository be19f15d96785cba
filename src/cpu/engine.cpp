#include "cpu/engine.h"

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
  Team(const Call& call, const Tiling& tiling, const KernelSet& kernels)
      : call_(call), tiling_(tiling), kernels_(kernels) {}

  void run() {
    run_on_threads(tiling_.threads, [this](int thread, int threads) {
      try {
        work(thread, threads);
      } catch (...) {  // Only the first use of scratch on a thread can fail.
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
        std::clamp<std::int64_t>(work_bytes(call_) / (threads * kTaskBytes), 1, kMostRounds);
    const std::int64_t tasks = threads * rounds;
    const auto first_tile = [this, tasks](std::int64_t task) {
      return tiling_.tiles / tasks * task + std::min(task, tiling_.tiles % tasks);
    };
    const IeeeMode ieee;
    Worker worker(call_, tiling_, kernels_);
    for (std::int64_t turn = thread; turn < tasks; turn = threads + taken_.fetch_add(1)) {
      // Tasks that run together lie far apart. In a transposed walk, neighbours slow each other.
      const std::int64_t task = turn % threads * rounds + turn / threads;
      worker.compute(first_tile(task), first_tile(task + 1));
    }
    worker.finish();
  }

  const Call& call_;
  const Tiling& tiling_;
  const KernelSet& kernels_;
  std::atomic<std::int64_t> taken_ = 0;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

/// A transposed operand has the shortest pieces, and gains most when the next tile carries them on.
/// But runs that end inside a cache line need the next tile to finish that line.
int leading_axis(const Call& call, const Tiling& tiling) {
  const Plan& plan = call.plan();
  auto starts = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(call.start(0)));
  for (int axis = tiling.cut; axis < plan.rank; ++axis) {
    starts |= plan.axes[axis].stride[0] * size_of(call.stored_type(0)) *
              (axis == tiling.cut ? tiling.run_rows : 1);
  }
  for (int operand = 1; operand < call.operand_count() && starts % kLineBytes == 0; ++operand) {
    if (tiling.access[operand] == Access::transposed)
      return std::max(dense_outer_axis(plan, operand), tiling.cut);
  }
  return tiling.cut;
}

[[gnu::noinline]] void run_tiled(const Call& call, const KernelSet& kernels) {
  Tiling tiling = make_tiling(call);
  // In place, every line has just been read into the cache, and streaming would save nothing.
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    if (is_in_place(call, operand)) tiling.streaming = false;
  }
  tiling.leading_axis = leading_axis(call, tiling);
  if (tiling.threads > 1) {
    Team(call, tiling, kernels).run();
    return;
  }
  Worker worker(call, tiling, kernels);
  worker.compute(0, tiling.tiles);
  worker.finish();
}

}  // namespace

void run(const Call& call, const KernelSet& kernels) {
  if (const int threads = plain_threads(call); threads > 0) {
    run_plain(call, kernels, threads);
  } else {
    run_tiled(call, kernels);
  }
}

}  // namespace tilecast::cpu
