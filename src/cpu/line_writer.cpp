#include "cpu/line_writer.h"

#include <cstring>

#include "cpu/moves.h"

// A partial line at either end of a run is computed as the whole line of the run's first or last
// results, into a temporary, and only the wanted part is kept. That reads nothing outside the run,
// and in place the part computed from overwritten inputs is the part thrown away.

namespace tilecast::cpu {
namespace {

using Line = std::array<std::byte, kLineBytes>;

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

}  // namespace

void write_cached(const Job& job, std::int64_t count, std::byte* out) {
  // Stores that straddle lines are slower, which on a long run outweighs the cost of a head.
  constexpr std::int64_t kLeastAlignedBytes = 16 * kLineBytes;
  const std::int64_t bytes = count << job.size_class;
  if (bytes < kLineBytes) {
    write_short(job, count, out);
    return;
  }
  const std::int64_t head = bytes >= kLeastAlignedBytes ? bytes_to_next_line(out) : 0;
  const std::int64_t tail = (bytes - head) % kLineBytes;
  Line line;
  if (head != 0) {
    job.kernel.cached(job.inputs, 0, 1, line.data());
    std::memcpy(out, line.data(), head);
  }
  job.kernel.cached(job.inputs, head >> job.size_class, (bytes - head) / kLineBytes, out + head);
  if (tail != 0) {
    job.kernel.cached(job.inputs, (bytes - kLineBytes) >> job.size_class, 1, line.data());
    std::memcpy(out + bytes - tail, line.data() + kLineBytes - tail, tail);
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
      KernelInputs joined{};
      joined.sources[0] = {reinterpret_cast<const std::byte*>(&seam), 1, 0};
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
