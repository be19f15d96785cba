// Runs a kernel, which knows only whole lines, over any number of elements at any address.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/call.h"
#include "cpu/kernel.h"

namespace tilecast::cpu {

/// A kernel with its inputs.
struct Job {
  Kernel kernel;
  int size_class;  ///< Of a result.
  int input_count;
  KernelInputs inputs;
  bool may_repeat = false;  ///< Results can be computed twice, since they replace no input.
};

/// Fills in all but the sources, and picks the best kernel for their strides.
void complete_job(const Call& call, const KernelSet& kernels, Job& job);

/// Writes `count` results through the cache. Nothing beyond them is read or written.
void write_cached(const Job& job, std::int64_t count, std::byte* out);

/// The same for a job of any number of rows, each of `count` results.
void write_rows(Job& job, std::int64_t count, std::byte* out);

/// Streams runs of results to memory.
///
/// An ordinary store to a line would first fetch it, and stall everything behind it meanwhile. So
/// when a run ends inside a line, that part waits here for the run that completes the line.
class LineStreamer {
 public:
  void write(const Job& job, std::int64_t count, std::byte* out);

  /// Stores what is waiting.
  void flush();

 private:
  std::array<std::byte, kLineBytes> last_results_;
  std::byte* end_ = nullptr;  ///< Where the last run ended.
  std::int64_t waiting_ = 0;  ///< The bytes before `end_` that are not stored yet.
};

}  // namespace tilecast::cpu
