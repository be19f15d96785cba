// TBufPool: parts of UB that are dealt out, taken back and dealt out again.
#include "sim/device/instructions/buffer_list.h"
#include "sim/device/instructions/event_ids.h"

namespace tilecast_sim {
namespace {

/// The address of the bytes. If the pool lacks them, the block ends.
std::uint32_t take(Core& core, Pool& pool, std::uint64_t bytes, Site site) {
  if (bytes > pool.end - pool.next) {
    list_buffers(core.error(Check::ub_overflow, site,
                            "this asks for {} bytes, but only {} of the TBufPool's {} are left",
                            bytes, pool.end - pool.next, pool.end - pool.begin),
                 core.buffers)
        .fix("give InitBufPool more bytes, or call Reset before using the pool again");
    core.stop();
    core.leave();
  }
  pool.next += bytes;
  return pool.next - bytes;
}

void add_buffer(Core& core, Pool& pool, std::uint32_t most, std::uint32_t bytes, int queue,
                Site site) {
  const std::uint32_t begin = take(core, pool, round_up(bytes, kBlockBytes), site);
  if (++pool.buffers > most) {
    core.error(Check::queue_misuse, site, "this TBufPool has at most {} buffers", most)
        .fix("raise its second template argument");
  }
  const Local place = {begin, begin, pool.next, static_cast<std::int32_t>(core.buffers.all.size())};
  core.buffers.all.push_back(
      {place, site, queue == kNoQueue ? Buffer::State::plain : Buffer::State::free, queue});
  give_mutex(core, core.buffers.all.back(), site);
}

}  // namespace

Pool make_pool(Pool* parent, uint32_t bytes, const Pool* shared, Site site) {
  Core& core = Core::enter(site);
  Pool source;
  if (shared != nullptr) {
    source = {shared->begin, shared->begin, shared->end};
  } else if (parent == nullptr) {
    const Local whole = make_buffer(bytes, site);
    source = {whole.begin, whole.begin, whole.end};
  }
  const std::uint64_t size = round_up(bytes, kBlockBytes);
  const std::uint32_t begin =
      take(core, shared == nullptr && parent != nullptr ? *parent : source, size, site);
  return {begin, begin, static_cast<std::uint32_t>(begin + size)};
}

Local make_buffer(Pool& pool, uint32_t most_buffers, uint32_t bytes, Site site) {
  Core& core = Core::enter(site);
  add_buffer(core, pool, most_buffers, bytes, kNoQueue, site);
  return core.buffers.all.back().place;
}

int32_t make_queue(Pool& pool, uint32_t most_buffers, Route route, int32_t depth, int32_t buffers,
                   uint32_t bytes, Site site) {
  Core& core = Core::enter(site);
  const auto number = static_cast<int>(core.buffers.queues.size());
  const auto first = static_cast<int>(core.buffers.all.size());
  for (int i = 0; i < buffers; ++i) add_buffer(core, pool, most_buffers, bytes, number, site);
  core.buffers.queues.push_back({route, depth, first, buffers});
  return number;
}

void reset_pool(Pool& pool, Site site) {
  Core& core = Core::enter(site);
  for (std::size_t i = core.buffers.first_of_pipe; i < core.buffers.all.size(); ++i) {
    Buffer& buffer = core.buffers.all[i];
    const bool is_inside = buffer.place.begin >= pool.begin && buffer.place.end <= pool.next;
    if (is_inside) retire(core, buffer, "Reset", site);
  }
  pool.next = pool.begin;
  pool.buffers = 0;
}

}  // namespace tilecast_sim
