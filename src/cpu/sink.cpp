#include "cpu/sink.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace tilecast::cpu {
namespace {

std::size_t streamer_count(const Tiling& tiling) {
  constexpr std::int64_t kMost = 1024;
  const bool runs_follow_each_other =
      tiling.runs_per_tile * tiling.run_rows < tiling.extent[tiling.cut] + tiling.run_rows;
  return runs_follow_each_other ? 1
                                : std::bit_ceil<std::size_t>(std::min(tiling.runs_per_tile, kMost));
}

}  // namespace

Sink::Sink(const Call& call, const Tiling& tiling, Scratch& scratch)
    : moves_(moves()),
      stored_bytes_(size_of(call.stored_type(0))),
      convert_(find_conversion(call.dtype(), call.stored_type(0))) {
  if (tiling.access[0] != Access::dense) scattered_.emplace(call, tiling, 0);
  if (scattered_ || convert_ != nullptr)
    results_ = scratch.take(tiling.run() * size_of(call.dtype()));
  converted_ = convert_ != nullptr ? scratch.take(tiling.run() * stored_bytes_) : results_;
  copy_.kernel = moves_.copy;
  copy_.size_class = 0;
  copy_.input_count = 1;
  copy_.inputs.sources[0] = {converted_, 1, 0, 0};
  copy_.may_repeat = true;
  if (tiling.streaming) {
    const std::size_t count = streamer_count(tiling);
    streamers_ = {scratch.take<LineStreamer>(static_cast<std::int64_t>(count)), count};
    std::uninitialized_value_construct(streamers_.begin(), streamers_.end());
  }
}

void Sink::write(const Job& job, std::int64_t count, std::byte* out, std::int64_t run) {
  if (results_ == nullptr) {
    write_dense(job, count, out, run);
    return;
  }
  write_cached(job, count, results_);
  if (convert_ != nullptr) convert_(results_, count, converted_);
  if (scattered_) {
    scattered_->resize(count * stored_bytes_);
    scatter(scattered_->count - 1, converted_, out);
  } else {
    write_dense(copy_, count * stored_bytes_, out, run);
  }
}

void Sink::write_dense(const Job& job, std::int64_t count, std::byte* out, std::int64_t run) {
  if (streamers_.empty()) {
    write_cached(job, count, out);
  } else {
    streamers_[run & (streamers_.size() - 1)].write(job, count, out);
  }
}

void Sink::scatter(int level, const std::byte* from, std::byte* to) const {
  const RunLayout& layout = *scattered_;
  if (level <= 1) {
    moves_.spread[size_class(layout.piece)](from, layout.piece, layout.level(0), layout.level(1),
                                            to);
    return;
  }
  for (std::int64_t i = 0; i < layout.levels[level].size; ++i) {
    scatter(level - 1, from + i * layout.packed[level], to + i * layout.levels[level].stride);
  }
}

void Sink::finish() {
  for (LineStreamer& streamer : streamers_) streamer.flush();
  if (!streamers_.empty()) moves_.finish_streaming();
}

}  // namespace tilecast::cpu
