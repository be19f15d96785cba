#include "cpu/feed.h"

namespace tilecast::cpu {

Feed::Feed(const Call& call, const Tiling& tiling, int operand, Scratch& scratch)
    : access_(tiling.access[operand]),
      stored_bytes_(size_of(call.stored_type(operand))),
      seen_bytes_(size_of(call.formula_type(operand))),
      convert_(find_conversion(call.stored_type(operand), call.formula_type(operand))) {
  if (access_ == Access::constant) {
    ready_ = scratch.take(kLineBytes);
    return;
  }
  if (access_ == Access::strided) {
    gather_.emplace(call, tiling, operand);
    packed_ = scratch.take(tiling.run() * stored_bytes_ + kOverrunBytes);
  }
  ready_ = convert_ != nullptr ? scratch.take(tiling.run() * seen_bytes_) : packed_;
}

void Feed::prepare(const std::byte* from, std::int64_t count) {
  held_from_ = from;
  held_count_ = count;
  if (access_ == Access::constant) {
    Element converted;
    if (convert_ != nullptr) convert_(from, 1, converted.bytes.data());
    fill_line(convert_ != nullptr ? converted.bytes.data() : from, seen_bytes_, ready_);
    return;
  }
  if (gather_) gather_->pack(from, count * stored_bytes_, packed_);
  if (convert_ != nullptr) convert_(gather_ ? packed_ : from, count, ready_);
}

}  // namespace tilecast::cpu
