#include "cpu/plain.h"

#include <algorithm>
#include <array>
#include <functional>

#include "core/float_mode.h"
#include "cpu/line_writer.h"
#include "cpu/machine.h"
#include "cpu/moves.h"
#include "cpu/threads.h"
#include "cpu/tiling.h"

namespace tilecast::cpu {
namespace {

constexpr std::int64_t kFewRows = 16;

/// An input that has one value in each row is spread over a line for this many rows at a time.
constexpr std::int64_t kBatchRows = 32;
using Lines = std::array<std::byte, kBatchRows * kLineBytes>;

bool has_plain_rows(const Call& call) {
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    const std::int64_t stride = call.plan().axes[0].stride[operand];
    if (stride != 0 && stride != 1) return false;
    if (call.stored_type(operand) != call.formula_type(operand)) return false;
  }
  return true;
}

/// Many shorter rows are quicker packed into runs, above all if each ends in part of a line.
bool has_long_rows(const Call& call) {
  const std::int64_t bytes = call.plan().axes[0].size * size_of(call.dtype());
  return bytes >= (bytes % kLineBytes == 0 ? 4 : 16) * kLineBytes;
}

std::int64_t row_count(const Plan& plan) { return plan.rank == 2 ? plan.axes[1].size : 1; }

/// In bytes.
std::int64_t row_step(const Call& call, int operand) {
  const Plan& plan = call.plan();
  return plan.rank == 2 ? plan.axes[1].stride[operand] * size_of(call.stored_type(operand)) : 0;
}

/// Computes at most kBatchRows rows.
void run_batch(const Call& call, const KernelSet& kernels, std::int64_t first, std::int64_t rows) {
  alignas(kLineBytes) std::array<Lines, kMaxInputs> lines;
  Job job;
  auto& sources = job.inputs.sources;
  for (int i = 0; i + 1 < call.operand_count(); ++i) {
    const int bytes = size_of(call.stored_type(i + 1));
    const std::int64_t step = row_step(call, i + 1);
    sources[i] = {call.start(i + 1) + first * step, bytes, 0, step};
    if (call.plan().axes[0].stride[i + 1] == 1) continue;
    fill_lines(sources[i].data, {step == 0 ? 1 : rows, step}, bytes, lines[i].data());
    sources[i] = {lines[i].data(), 0, 0, step == 0 ? 0 : kLineBytes};
  }
  complete_job(call, kernels, job);
  job.inputs.rows = rows;
  job.inputs.output_row_step = row_step(call, 0);
  write_rows(job, call.plan().axes[0].size,
             const_cast<std::byte*>(call.start(0)) + first * job.inputs.output_row_step);
}

void run_rows(const Call& call, const KernelSet& kernels, std::int64_t first, std::int64_t end) {
  for (; first < end; first += kBatchRows)
    run_batch(call, kernels, first, std::min(kBatchRows, end - first));
}

}  // namespace

int plain_threads(const Call& call) {
  const Plan& plan = call.plan();
  if (plan.rank > 2 || !has_plain_rows(call)) return 0;
  const std::int64_t bytes = work_bytes(call);
  const std::int64_t rows = row_count(plan);
  if (bytes > cache_bytes() / 8 || (rows > kFewRows && !has_long_rows(call))) return 0;
  const int threads = threads_for(bytes);
  // A few rows cannot be shared out evenly.
  return threads == 1 || rows >= kFewRows * threads ? threads : 0;
}

void run_plain(const Call& call, const KernelSet& kernels, int threads) {
  const std::int64_t rows = row_count(call.plan());
  if (threads == 1) {
    run_rows(call, kernels, 0, rows);
    return;
  }
  const auto share = [&](int thread, int granted) {
    const IeeeMode ieee;
    run_rows(call, kernels, rows * thread / granted, rows * (thread + 1) / granted);
  };
  run_on_threads(threads, std::cref(share));
}

}  // namespace tilecast::cpu
