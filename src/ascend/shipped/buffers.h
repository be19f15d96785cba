// Gives each buffer a place in UB. Buffers that are never needed at the same time share one.
#pragma once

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
  bool is_cleared = false;
  Count bytes = 0;
  Count copies = 1;
  Count at = 0;

  void keep() {
    first = 0;
    last = INT32_MAX;
  }
  Count pitch() const { return round_up(bytes, 512); }
  Count end() const { return at + copies * pitch(); }

  Place place() const {
    return {{static_cast<std::uint16_t>(at / kBlockBytes),
             static_cast<std::uint16_t>((end() - pitch()) / kBlockBytes)},
            static_cast<std::uint16_t>(std::max(operand, 0))};
  }
};

/// Side 0 grows from the bottom of UB and side 1 from the top, half a row of banks out of step. So
/// they seldom meet in a bank. Gives the bytes that are needed, which may be more than `ub_bytes`.
inline Count place_buffers(std::vector<Buffer>& buffers, Count ub_bytes) {
  std::vector<Buffer*> order;
  order.reserve(buffers.size());
  for (Buffer& buffer : buffers) order.push_back(&buffer);
  std::stable_sort(order.begin(), order.end(), [](const Buffer* a, const Buffer* b) {
    return a->is_cleared != b->is_cleared ? a->is_cleared : a->bytes > b->bytes;
  });
  Count heights[2] = {};
  for (auto next = order.begin(); next != order.end(); ++next) {
    Buffer& it = **next;
    const auto is_in_the_way = [&it](const Buffer* other) {
      return other->side == it.side && other->first <= it.last && it.first <= other->last &&
             other->at < it.end() && it.at < other->end();
    };
    for (auto other = order.begin();
         (other = std::find_if(order.begin(), next, is_in_the_way)) != next;)
      it.at = (*other)->end();
    heights[it.side] = std::max(heights[it.side], it.end());
  }
  const Count top = (ub_bytes - 256) / 512 * 512 + 256;
  for (Buffer& buffer : buffers) {
    if (buffer.side == 1) buffer.at = top - buffer.end();
  }
  return heights[0] + heights[1] + ub_bytes - top;
}

}  // namespace ascend
}  // namespace tilecast
