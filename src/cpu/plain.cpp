#include "cpu/plain.h"

#include <functional>

#include "core/float_mode.h"
#include "cpu/machine.h"
#include "cpu/threads.h"

namespace tilecast::cpu {
namespace {

/// Rough costs in cycles.
constexpr std::int64_t kPlainRowCycles = 5;
constexpr std::int64_t kCallCycles = 40;
constexpr std::int64_t kTilingCycles = 2000;
constexpr std::int64_t kBytesGatheredInACycle = 12;

/// Fewer rows than this for each thread cannot be shared out evenly.
constexpr std::int64_t kFewRows = 16;

bool has_plain_rows(const Pass& pass) {
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    const std::int64_t stride = pass.stride(0, operand);
    if (stride != 0 && stride != 1) return false;
  }
  return true;
}

/// The rows of one matrix: the two innermost axes.
std::int64_t matrix_rows(const Pass& pass) { return pass.rank() > 1 ? pass.size(1) : 1; }

std::int64_t matrix_count(const Pass& pass) {
  std::int64_t count = 1;
  for (int axis = 2; axis < pass.rank(); ++axis) count *= pass.size(axis);
  return count;
}

const Loop& find_loop(const Job& job) {
  const Pass& pass = job.pass;
  LoopKind kind;
  for (int operand = pass.operand_count() - 1; operand >= pass.output_count(); --operand) {
    kind.held = kind.held << 1 | (pass.stride(0, operand) == 0 ? 1 : 0);
  }
  return *job.kernel.loop(kind);
}

/// One thread's part of a job: some positions along its outermost axis.
class Part {
 public:
  Part(const Job& job, const Loop& loop) : pass_(job.pass), loop_(loop) {
    block_.count = pass_.size(0);
    block_.rows = matrix_rows(pass_);
    block_.uniforms = job.uniforms;
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      block_.streams[operand] = {const_cast<std::byte*>(pass_.start(operand)),
                                 pass_.rank() > 1 ? pass_.step(1, operand) : 0, 0};
    }
  }

  void run_all() {
    if (pass_.rank() <= 2) {
      loop_.run(block_);
    } else {
      run_along(pass_.rank() - 1, pass_.size(pass_.rank() - 1));
    }
  }

  void run_between(std::int64_t first, std::int64_t end) {
    move(pass_.rank() - 1, first);
    run_along(pass_.rank() - 1, end - first);
  }

 private:
  void move(int axis, std::int64_t steps) {
    for (int operand = 0; operand < pass_.operand_count(); ++operand) {
      block_.streams[operand].data += steps * pass_.step(axis, operand);
    }
  }

  void run_along(int axis, std::int64_t steps) {
    if (axis == 1) {
      block_.rows = steps;
      loop_.run(block_);
      return;
    }
    for (std::int64_t i = 0; i < steps; ++i) {
      if (i > 0) move(axis, 1);
      run_along(axis - 1, pass_.size(axis - 1));
    }
    move(axis, 1 - steps);
  }

  const Pass& pass_;
  const Loop& loop_;
  Block block_;
};

}  // namespace

int plain_threads(const Job& job) {
  const Pass& pass = job.pass;
  if (!has_plain_rows(pass)) return 0;
  const std::int64_t bytes = work_bytes(job);
  if (bytes > cache_bytes() / 8 || job.parts > 1) return 0;
  const std::int64_t overhead =
      matrix_count(pass) * (kCallCycles + matrix_rows(pass) * kPlainRowCycles);
  if (overhead > kTilingCycles + pass.count() * pass.element_bytes(0) / kBytesGatheredInACycle) {
    return 0;
  }
  const int threads = threads_for(bytes);
  if (threads == 1) return 1;
  return pass.rank() > 1 && pass.size(pass.rank() - 1) >= kFewRows * threads ? threads : 0;
}

void run_plain(const Job& job, int threads) {
  const Loop& loop = find_loop(job);
  if (threads == 1) {
    Part(job, loop).run_all();
    return;
  }
  const std::int64_t size = job.pass.size(job.pass.rank() - 1);
  const auto share = [&](int thread, int granted) {
    const IeeeMode ieee;
    Part(job, loop).run_between(size * thread / granted, size * (thread + 1) / granted);
  };
  run_on_threads(threads, std::cref(share));
}

}  // namespace tilecast::cpu
