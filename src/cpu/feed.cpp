#include "cpu/feed.h"

namespace tilecast::cpu {

Feed::Feed(const Call& call, const Tiling& tiling, int operand, Scratch& scratch)
    : access_(tiling.access[operand]),
      stored_bytes_(size_of(call.stored_type(operand))),
      seen_bytes_(size_of(call.formula_type(operand))),
      convert_(find_conversion(call.stored_type(operand), call.formula_type(operand))) {
  if (access_ == Access::strided) {
    gather_.emplace(call, tiling, operand);
    if (convert_ != nullptr)
      unconverted_ = scratch.take(tiling.run() * stored_bytes_ + kOverrunBytes);
  }
  const bool constant = access_ == Access::constant;
  if (!constant && !gather_ && convert_ == nullptr) return;
  const int count = tiling.kept_runs[operand];
  buffers_ = {scratch.take<Buffer>(count), static_cast<std::size_t>(count)};
  for (Buffer& buffer : buffers_) {
    buffer = {scratch.take(constant ? kLineBytes : tiling.run() * seen_bytes_ + kOverrunBytes),
              nullptr, 0};
  }
}

const std::byte* Feed::replace_oldest(const std::byte* from, std::int64_t count) {
  Buffer& buffer = buffers_[oldest_];
  oldest_ = oldest_ + 1 == buffers_.size() ? 0 : oldest_ + 1;
  buffer.from = from;
  buffer.count = count;
  prepare(from, count, buffer.data);
  return buffer.data;
}

void Feed::prepare(const std::byte* from, std::int64_t count, std::byte* to) {
  if (access_ == Access::constant) {
    Element converted;
    if (convert_ != nullptr) convert_(from, 1, converted.bytes.data());
    fill_lines(convert_ != nullptr ? converted.bytes.data() : from, {1, 0}, seen_bytes_, to);
    return;
  }
  if (gather_) gather_->pack(from, count * stored_bytes_, convert_ != nullptr ? unconverted_ : to);
  if (convert_ != nullptr) convert_(gather_ ? unconverted_ : from, count, to);
}

}  // namespace tilecast::cpu
