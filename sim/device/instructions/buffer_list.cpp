#include "sim/device/instructions/buffer_list.h"

namespace tilecast_sim {

Notes list_buffers(Notes notes, const Buffers& buffers) {
  const std::vector<Buffer>& all = buffers.all;
  for (std::size_t first = buffers.first_of_pipe, end = first; first < all.size(); first = end) {
    const Buffer& buffer = all[first];
    ++end;
    while (end < all.size() && buffer.queue != kNoQueue && all[end].queue == buffer.queue) ++end;
    notes.note_at(buffer.made, "{} has {} x {} bytes from byte {}, and was made",
                  buffer.queue == kNoQueue ? "a TBuf" : "a queue", end - first,
                  buffer.place.end - buffer.place.begin, buffer.place.begin);
  }
  return notes;
}

}  // namespace tilecast_sim
