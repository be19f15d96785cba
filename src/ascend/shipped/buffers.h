// Gives each buffer a place in UB. Buffers that are never needed at the same time share one.
#pragma once

#include <tuple>

#include "ascend/shipped/box.h"

namespace tilecast {
namespace ascend {

struct Buffer {
  int slot;
  int side;
  int wheel;        ///< That makes it change.
  int stage;        ///< In which it is written.
  int first, last;  ///< The times of its first and last use in a tile.
  int operand = kNone;
  bool is_pinned = false;  ///< To its side.
  Count bytes = 0;
  Count copies = 1;
  Count at = 0;
  std::uint32_t users = 0, writers = 0;  ///< The bits of these steps.

  void keep() {
    first = 0;
    last = INT32_MAX;
  }
  bool is_kept() const { return last == INT32_MAX; }
  bool lives_with(const Buffer& other) const { return first <= other.last && other.first <= last; }
  Count pitch() const { return round_up(bytes, 512); }
  Count end() const { return at + copies * pitch(); }
  bool overlaps(const Buffer& other) const { return other.at < end() && at < other.end(); }

  Place place() const {
    return {static_cast<std::uint16_t>(at / kBlockBytes),
            static_cast<std::uint16_t>((end() - pitch()) / kBlockBytes),
            operand == kNone ? 0 : 1U << operand};
  }
};

/// Puts the two on different sides, unless earlier wishes have fixed both.
inline void set_apart(Buffer& a, Buffer& b) {
  if (a.side == b.side && &a != &b && !(a.is_pinned && b.is_pinned))
    (b.is_pinned ? a : b).side ^= 1;
  a.is_pinned = b.is_pinned = true;
}

/// Side 0 grows from the bottom of UB and side 1 from the top, half a row of banks out of step. So
/// they seldom meet in a bank. Gives the bytes that are needed, which may be more than `ub_bytes`.
inline Count place_buffers(std::vector<Buffer>& buffers, Count ub_bytes) {
  std::vector<Buffer*> order;
  order.reserve(buffers.size());
  for (Buffer& buffer : buffers) order.push_back(&buffer);
  // The ends of UB are in different rows of banks, so they go to the buffers that calls read most:
  // the small sources of sweeps, and then what is not an operand.
  const auto rank = [](const Buffer* it) {
    return std::make_tuple(it->bytes > 2048, it->operand != kNone, !it->is_kept(), -it->bytes, it);
  };
  std::sort(order.begin(), order.end(),
            [&](const Buffer* a, const Buffer* b) { return rank(a) < rank(b); });
  Count needed = 0;
  for (auto next = order.begin(); next != order.end(); ++next) {
    Buffer& it = **next;
    const auto is_in_the_way = [&it](const Buffer* other) {
      return other->side == it.side && other->lives_with(it) && other->overlaps(it);
    };
    for (auto other = next; (other = std::find_if(order.begin(), next, is_in_the_way)) != next;)
      it.at = (*other)->end();
    needed = std::max(needed, it.end());
    for (auto other = order.begin(); other != next; ++other) {
      if ((*other)->side != it.side && (*other)->lives_with(it))
        needed = std::max(needed, it.end() + (*other)->end());
    }
  }
  const Count top = (ub_bytes - 256) / 512 * 512 + 256;
  for (Buffer& buffer : buffers) {
    if (buffer.side == 1) buffer.at = top - buffer.end();
  }
  return needed + ub_bytes - top;
}

}  // namespace ascend
}  // namespace tilecast
