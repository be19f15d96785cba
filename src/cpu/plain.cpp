#include "cpu/plain.h"

#include <functional>

#include "core/float_mode.h"
#include "cpu/machine.h"
#include "cpu/threads.h"

namespace tilecast::cpu {
namespace {

constexpr std::int64_t kFewRows = 16;

/// Many rows that are shorter than this are quicker packed into runs.
constexpr std::int64_t kShortRowBytes = kLineBytes;

bool has_plain_rows(const Pass& pass) {
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    const std::int64_t stride = pass.stride(0, operand);
    if (stride != 0 && stride != 1) return false;
  }
  return true;
}

std::int64_t row_count(const Pass& pass) { return pass.rank() == 2 ? pass.size(1) : 1; }

const Loop& find_loop(const Job& job) {
  const Pass& pass = job.pass;
  LoopKind kind;
  for (int operand = pass.operand_count() - 1; operand >= pass.output_count(); --operand) {
    kind.held = kind.held << 1 | (pass.stride(0, operand) == 0 ? 1 : 0);
  }
  return *job.kernel.loop(kind);
}

void run_rows(const Job& job, const Loop& loop, std::int64_t first, std::int64_t end) {
  const Pass& pass = job.pass;
  Block block;
  block.count = pass.size(0);
  block.rows = end - first;
  block.uniforms = job.uniforms;
  for (int operand = 0; operand < pass.operand_count(); ++operand) {
    const std::int64_t step = pass.rank() == 2 ? pass.step(1, operand) : 0;
    block.streams[operand] = {const_cast<std::byte*>(pass.start(operand)) + first * step, step, 0};
  }
  loop.run(block);
}

}  // namespace

int plain_threads(const Job& job) {
  const Pass& pass = job.pass;
  if (pass.rank() > 2 || !has_plain_rows(pass)) return 0;
  const std::int64_t bytes = work_bytes(job);
  const std::int64_t rows = row_count(pass);
  if (bytes > cache_bytes() / 8 || job.parts > 1) return 0;
  if (rows > kFewRows && pass.size(0) * pass.element_bytes(0) < kShortRowBytes) return 0;
  const int threads = threads_for(bytes);
  // A few rows cannot be shared out evenly.
  return threads == 1 || rows >= kFewRows * threads ? threads : 0;
}

void run_plain(const Job& job, int threads) {
  const std::int64_t rows = row_count(job.pass);
  const Loop& loop = find_loop(job);
  if (threads == 1) {
    run_rows(job, loop, 0, rows);
    return;
  }
  const auto share = [&](int thread, int granted) {
    const IeeeMode ieee;
    run_rows(job, loop, rows * thread / granted, rows * (thread + 1) / granted);
  };
  run_on_threads(threads, std::cref(share));
}

}  // namespace tilecast::cpu
