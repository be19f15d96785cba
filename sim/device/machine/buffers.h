// How a core's TPipe has dealt out UB.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "sim/arch/chip.h"
#include "sim/device/machine/events.h"
#include "tilecast_sim/queue.h"

namespace tilecast_sim {

struct Buffer {
  enum class State {
    plain,  ///< A TBuf's.
    free,
    held,  ///< Between AllocTensor or DeQue, and EnQue or FreeTensor.
    queued,
  };

  Local place;
  Site made;
  State state;
  int queue = kNoQueue;
  Site changed = {};  ///< Where it came into this state.
  /// The flag that is up for this buffer, if `event` is not negative.
  Route route = {};
  int event = -1;
  std::optional<std::int32_t> user_tag = {};
  int mutex = -1;  ///< Where queues take Mutex ids. It then serves as `event`.
};

struct Queue {
  Route route;
  int depth;
  int first_buffer;
  int buffers;
  int cursor = 0;
  std::deque<int> waiting = {};
};

/// Buffers and queues keep their numbers after their TPipe is gone, for the tensors that outlive
/// it.
struct Buffers {
  std::vector<Buffer> all;
  std::vector<Queue> queues;

  AscendC::TPipe* pipe = nullptr;
  Site pipe_made;
  std::size_t first_of_pipe = 0;
  std::size_t first_queue_of_pipe = 0;
  std::uint32_t next_address = 0;
  /// A bit for each event id in use, by the two ends of its route.
  std::array<std::array<unsigned, kPipes>, kPipes> events_taken{};

  /// The tensors placed by hand that gave out a pointer, while they are few.
  std::vector<Local> pointed_to;
  bool knows_all_pointed_to = true;

  void note_pointer_into(const Local& tensor) {
    constexpr std::size_t kMost = 64;
    if (tensor.buffer != Local::kByHand || !knows_all_pointed_to) return;
    for (const Local& known : pointed_to) {
      if (known.begin == tensor.begin && known.end == tensor.end) return;
    }
    pointed_to.push_back(tensor);
    knows_all_pointed_to = pointed_to.size() <= kMost;
    if (!knows_all_pointed_to) pointed_to.clear();
  }

  /// Of those that hold the address, the one that ends last. Null if there is none.
  const Local* pointed_to_at(std::uint64_t address) const {
    const Local* best = nullptr;
    for (const Local& known : pointed_to) {
      const bool holds = known.begin <= address && address < known.end;
      if (holds && (best == nullptr || known.end > best->end)) best = &known;
    }
    return best;
  }

  /// Null for a tensor placed by hand.
  const Buffer* of(const Local& tensor) const {
    return static_cast<std::size_t>(tensor.buffer) < all.size() ? &all[tensor.buffer] : nullptr;
  }

  /// The first of the present TPipe's buffers that has some of these bytes, or null.
  const Buffer* at(Range bytes) const {
    for (std::size_t i = first_of_pipe; i < all.size(); ++i) {
      if (bytes.meets({all[i].place.begin, all[i].place.end})) return &all[i];
    }
    return nullptr;
  }
};

}  // namespace tilecast_sim
