#include "cpu/line_writer.h"

#include <cstring>
#include <span>
#include <utility>

#include "cpu/moves.h"

// A partial line at either end of a run is computed as the whole line of the run's first or last
// results, which reads nothing outside the run. In place it goes into a temporary, and the part
// computed from overwritten inputs is thrown away.

namespace tilecast::cpu {
namespace {

using Line = std::array<std::byte, kLineBytes>;

/// Stores that straddle lines are slower, which on a long run outweighs the cost of a head.
constexpr std::int64_t kLeastAlignedBytes = 16 * kLineBytes;

std::int64_t bytes_to_next_line(const std::byte* address) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(address) % kLineBytes);
}

/// For a run shorter than a line, whose inputs are padded first.
void write_short(const Job& job, std::int64_t count, std::byte* out) {
  std::array<Line, kMaxInputs> padded;
  KernelInputs inputs = job.inputs;
  for (int i = 0; i < job.input_count; ++i) {
    Source& source = inputs.sources[i];
    if (source.stride == 0) continue;
    padded[i] = {};
    std::memcpy(padded[i].data(), source.data, count * source.stride);
    source.data = padded[i].data();
  }
  Line results;
  job.kernel.cached(inputs, 0, 1, results.data());
  std::memcpy(out, results.data(), count << job.size_class);
}

/// Writes at least bytes `begin` to `end` of the line of results that starts at byte `at`.
void write_part(const Job& job, std::int64_t at, std::int64_t begin, std::int64_t end,
                std::byte* out) {
  Line line;
  job.kernel.cached(job.inputs, at >> job.size_class, 1, job.may_repeat ? out + at : line.data());
  if (!job.may_repeat) std::memcpy(out + at + begin, line.data() + begin, end - begin);
}

}  // namespace

void complete_job(const Call& call, const KernelSet& kernels, Job& job) {
  job.kernel = kernels[0];
  job.size_class = size_class(size_of(call.dtype()));
  job.input_count = call.operand_count() - 1;
  job.inputs.factors = call.factors();
  job.may_repeat = true;
  for (int i = job.input_count - 1; i >= 0; --i) {
    if (call.start(i + 1) == call.start(0)) job.may_repeat = false;
    if (job.inputs.sources[i].stride == 0 && kernels[i + 1].cached != nullptr)
      job.kernel = kernels[i + 1];
  }
}

void write_cached(const Job& job, std::int64_t count, std::byte* out) {
  const std::int64_t bytes = count << job.size_class;
  if (bytes < kLineBytes) {
    write_short(job, count, out);
    return;
  }
  const std::int64_t head = bytes >= kLeastAlignedBytes ? bytes_to_next_line(out) : 0;
  const std::int64_t tail = (bytes - head) % kLineBytes;
  if (head != 0) write_part(job, 0, 0, head, out);
  job.kernel.cached(job.inputs, head >> job.size_class, (bytes - head) / kLineBytes, out + head);
  if (tail != 0) write_part(job, bytes - kLineBytes, kLineBytes - tail, kLineBytes, out);
}

void write_rows(Job& job, std::int64_t count, std::byte* out) {
  const std::int64_t bytes = count << job.size_class;
  const bool has_whole_lines =
      bytes % kLineBytes == 0 && (bytes < kLeastAlignedBytes || bytes_to_next_line(out) == 0);
  if (job.inputs.rows == 1 || has_whole_lines || (job.may_repeat && bytes >= kLineBytes)) {
    write_cached(job, count, out);
    return;
  }
  // A temporary has room for only one row's part.
  for (std::int64_t rows = std::exchange(job.inputs.rows, 1); rows > 0; --rows) {
    write_cached(job, count, out);
    if (rows == 1) return;
    out += job.inputs.output_row_step;
    for (Source& source : std::span(job.inputs.sources.data(), job.input_count))
      source.data += source.row_step;
  }
}

void LineStreamer::write(const Job& job, std::int64_t count, std::byte* out) {
  const std::int64_t bytes = count << job.size_class;
  if (out != end_ || bytes < kLineBytes) flush();
  if (bytes < kLineBytes) {
    write_short(job, count, out);
    return;
  }
  const std::int64_t head = bytes_to_next_line(out);
  // The last results of the run before, then the first of this one.
  alignas(kLineBytes) std::array<Line, 2> seam;
  if (head != 0) {
    seam[0] = last_results_;
    job.kernel.cached(job.inputs, 0, 1, seam[1].data());
    if (waiting_ == 0) {
      std::memcpy(out, seam[1].data(), head);
    } else {
      KernelInputs joined;
      joined.sources[0] = {reinterpret_cast<const std::byte*>(&seam), 1, 0, 0};
      moves().copy.streaming(joined, head, 1, out - waiting_);
    }
  }
  job.kernel.streaming(job.inputs, head >> job.size_class, (bytes - head) / kLineBytes, out + head);
  end_ = out + bytes;
  waiting_ = (bytes - head) % kLineBytes;
  if (waiting_ != 0) {
    job.kernel.cached(job.inputs, (bytes - kLineBytes) >> job.size_class, 1, last_results_.data());
  }
}

void LineStreamer::flush() {
  if (waiting_ == 0) return;
  std::memcpy(end_ - waiting_, last_results_.data() + kLineBytes - waiting_, waiting_);
  waiting_ = 0;
}

}  // namespace tilecast::cpu
