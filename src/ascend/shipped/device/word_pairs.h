// i64 on a vector unit that has no 64-bit arithmetic.
//
// An element is moved and broadcast as two words, like any others. To be computed on, a tile is
// split into two *planes*: all its low words, and then all its high words.
#pragma once

#include "ascend/shipped/device/expand.h"

namespace tilecast {
namespace ascend {

class WordPairLanes {
 public:
  using Stored = int32_t;
  using Value = int32_t;
  using Tensor = LocalTensor<int32_t>;
  static constexpr bool kHasPlanes = true;

  TILECAST_DEVICE void start(const Tiling& tiling, const Bytes& work) {
    plane_ = tiling.plane;
    factor_ = view<int32_t>(work, tiling.temporaries_at);
    spares_ = view<int32_t>(work, tiling.spares_at);
    joining_ = view<uint32_t>(work, tiling.joining_at);
    // Word i of a tile is word i / 2 of the first plane or, if i is odd, of the second.
    const auto apart = static_cast<int32_t>(plane_ * 4);
    const auto line_bytes = static_cast<int32_t>(tiling.pitch / 2 * 4);
    const Table table = {
        {{1.0F, apart}, {0.5F, 4 - 2 * apart}}, 2, 0, line_bytes, tiling.joining_at};
    make_table(tiling, table, tiling.lines, tiling.pitch, work);
  }

  TILECAST_DEVICE void split(const Tensor& to, const Tensor& from) const {
    constexpr uint8_t kEvenElements = 1;
    constexpr uint8_t kOddElements = 2;
    const AscendC::GatherMaskParams whole(
        1, static_cast<uint16_t>(2 * plane_ * sizeof(int32_t) / kRepeatBytes), 8, 0);
    uint64_t kept = 0;
    AscendC::GatherMask(to, from, kEvenElements, false, 0, whole, kept);
    AscendC::GatherMask(to[plane_], from, kOddElements, false, 0, whole, kept);
    settle();
  }

  static TILECAST_DEVICE void widen(const Tensor& to, const Tensor& from, uint32_t count) {
    copy_blocks(to, from, count);
  }

  TILECAST_DEVICE void narrow(const Tensor& to, const Tensor& from, const Tensor& /*spare*/,
                              uint32_t count) const {
    AscendC::Gather(to, from, joining_, 0U, count);
    settle();
  }

  /// Overwrites the first temporary.
  TILECAST_DEVICE void scale(const Tensor& values, const Factor& factor, uint32_t count) const {
    AscendC::Duplicate(factor_, static_cast<int32_t>(factor.integer), plane_);
    AscendC::Duplicate(factor_[plane_], static_cast<int32_t>(factor.integer >> 32), plane_);
    settle();
    multiply(values, values, factor_, count);
  }

  /// The carry is the top bit of the low words' mean, (a & b) + (a ^ b) / 2, which cannot overflow.
  TILECAST_DEVICE void add(const Tensor& to, const Tensor& a, const Tensor& b,
                           uint32_t /*count*/) const {
    const Tensor carry = spare(0);
    const Tensor differing = spare(1);
    AscendC::And(as<uint16_t>(carry), as<uint16_t>(a), as<uint16_t>(b), 2 * plane_);
    AscendC::Or(as<uint16_t>(differing), as<uint16_t>(a), as<uint16_t>(b), 2 * plane_);
    settle();
    AscendC::Sub(differing, differing, carry, plane_);
    AscendC::Add(to, a, b, 2 * plane_);
    settle();
    shift_down(differing, differing, 1);
    accumulate(carry, differing);
    shift_down(carry, carry, 31);
    accumulate(to[plane_], carry);
  }

  TILECAST_DEVICE void multiply(const Tensor& to, const Tensor& a, const Tensor& b,
                                uint32_t /*count*/) const {
    const Tensor high = overflow_of_product(a, b);
    const Tensor cross = spare(1);
    product(cross, a, b[plane_]);
    accumulate(high, cross);
    product(to[plane_], a[plane_], b);
    accumulate(to[plane_], high);
    product(to, a, b);
  }

 private:
  template <class T>
  static TILECAST_DEVICE LocalTensor<T> as(const Tensor& words) {
    return words.ReinterpretCast<T>();
  }

  TILECAST_DEVICE Tensor spare(uint32_t number) const { return spares_[number * plane_]; }

  /// The upper 32 bits of the product of two planes of unsigned words, in spare 0. It is long
  /// multiplication with two digits of 16 bits.
  TILECAST_DEVICE Tensor overflow_of_product(const Tensor& a, const Tensor& b) const {
    const Tensor a1 = spare(0);
    const Tensor a0 = spare(1);
    const Tensor b1 = spare(2);
    const Tensor b0 = spare(3);
    const Tensor carry = spare(4);
    take_digits(a1, a0, a);
    take_digits(b1, b0, b);
    product(carry, a0, b0);
    shift_down(carry, carry, 16);
    // From here on, each product replaces a digit that is no longer needed.
    product(b0, a1, b0);
    product(a0, a0, b1);
    product(a1, a1, b1);
    accumulate(b0, carry);
    take_digits(carry, b0, b0);
    accumulate(a1, carry);
    accumulate(a0, b0);
    shift_down(a0, a0, 16);
    accumulate(a1, a0);
    return a1;
  }

  /// `lower` may be `words`.
  TILECAST_DEVICE void take_digits(const Tensor& upper, const Tensor& lower,
                                   const Tensor& words) const {
    shift_down(upper, words, 16);
    AscendC::ShiftLeft(as<uint32_t>(lower), as<uint32_t>(words), 16U, plane_);
    settle();
    shift_down(lower, lower, 16);
  }

  TILECAST_DEVICE void shift_down(const Tensor& to, const Tensor& from, uint32_t bits) const {
    AscendC::ShiftRight(as<uint32_t>(to), as<uint32_t>(from), bits, plane_);
    settle();
  }

  TILECAST_DEVICE void accumulate(const Tensor& sum, const Tensor& more) const {
    AscendC::Add(sum, sum, more, plane_);
    settle();
  }

  TILECAST_DEVICE void product(const Tensor& to, const Tensor& a, const Tensor& b) const {
    AscendC::Mul(to, a, b, plane_);
    settle();
  }

  uint32_t plane_ = 0;
  Tensor factor_;
  Tensor spares_;
  LocalTensor<uint32_t> joining_;
};

}  // namespace ascend
}  // namespace tilecast
