// TPipe: its life, and how it deals out UB.
#include "sim/device/instructions/buffer_list.h"
#include "sim/device/instructions/control.h"
#include "sim/device/instructions/event_ids.h"

namespace tilecast_sim {
namespace {

constexpr std::size_t kMostBuffers = 64;

bool has_pipe(Core& core, Site site) {
  if (core.buffers.pipe != nullptr) return true;
  core.error(Check::queue_misuse, site,
             "there is no TPipe: it has not been made yet, or has been destroyed")
      .fix("keep one TPipe alive for as long as its queues and buffers are in use");
  core.stop();
  return false;
}

void forget_buffers(Core& core, const char* name, Site site) {
  Buffers& buffers = core.buffers;
  for (std::size_t i = buffers.first_of_pipe; i < buffers.all.size(); ++i)
    retire(core, buffers.all[i], name, site);
  for (MutexState& mutex : core.mutexes) mutex.owner = MutexState::Owner::nobody;
  core.announce(&CoreListener::on_pipe_closed, site);
  buffers.first_of_pipe = buffers.all.size();
  buffers.first_queue_of_pipe = buffers.queues.size();
  buffers.next_address = 0;
  buffers.events_taken = {};
}

/// A TBufPool's buffers do not count. They lie inside what the TPipe dealt out before them.
std::size_t own_buffers(const Buffers& buffers) {
  std::size_t count = 0;
  std::uint32_t end = 0;
  for (std::size_t i = buffers.first_of_pipe; i < buffers.all.size(); ++i) {
    if (buffers.all[i].place.begin < end) continue;
    end = buffers.all[i].place.end;
    ++count;
  }
  return count;
}

/// False if they do not fit, and then the block stops.
bool add_buffers(Core& core, std::uint32_t count, std::uint32_t bytes, int queue, Site site) {
  if (!has_pipe(core, site)) return false;
  Buffers& buffers = core.buffers;
  const std::uint64_t each = round_up(bytes, kBlockBytes);
  if (buffers.next_address + count * each > core.ub().size()) {
    const Notes notes =
        core.error(Check::ub_overflow, site,
                   "InitBuffer asks for {} x {} bytes, but only {} of UB's {} are left", count,
                   each, core.ub().size() - buffers.next_address, core.ub().size());
    list_buffers(notes, buffers)
        .fix(
            "use smaller tiles or fewer buffers; InitBuffer takes the bytes of one buffer, not of "
            "all");
    core.stop();
    return false;
  }
  if (own_buffers(buffers) + count > kMostBuffers) {
    core.error(Check::queue_misuse, site, "a TPipe has at most {} buffers", kMostBuffers)
        .fix("cut several tensors from one TBuf with GetWithOffset");
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t begin = buffers.next_address;
    buffers.next_address += each;
    const Local place = {begin, begin, buffers.next_address,
                         static_cast<std::int32_t>(buffers.all.size())};
    buffers.all.push_back(
        {place, site, queue == kNoQueue ? Buffer::State::plain : Buffer::State::free, queue});
    give_mutex(core, buffers.all.back(), site);
  }
  return true;
}

}  // namespace

void open_pipe(AscendC::TPipe* pipe, Site site) {
  Core& core = Core::enter(site);
  Buffers& buffers = core.buffers;
  if (buffers.pipe != nullptr && buffers.pipe != pipe && buffers.next_address != 0) {
    core.error(Check::queue_misuse, site,
               "a second TPipe is made while the first has buffers, so both deal out the same UB")
        .note_at(buffers.pipe_made, "the first was made")
        .fix("share one TPipe, or call Destroy on the first");
  }
  forget_buffers(core, "TPipe", site);
  buffers.pipe = pipe;
  buffers.pipe_made = site;
}

void close_pipe(AscendC::TPipe* pipe, Site site) {
  Core& core = Core::enter(site);
  if (core.buffers.pipe != pipe) return;  // Destroy has been called.
  forget_buffers(core, "~TPipe", site);
  core.buffers.pipe = nullptr;
  core.drain("~TPipe", site);
}

void reset_pipe(Site site) {
  Core& core = Core::enter(site);
  forget_buffers(core, "Reset", site);
  init_soc_state(core, {"Reset", site});
}

AscendC::TPipe* current_pipe(Site site) {
  Core& core = Core::enter(site);
  if (!has_pipe(core, site)) core.leave();
  return core.buffers.pipe;
}

Local make_buffer(uint32_t bytes, Site site) {
  Core& core = Core::enter(site);
  return add_buffers(core, 1, bytes, kNoQueue, site) ? core.buffers.all.back().place : Local{};
}

Local part_of(const Local& buffer, uint64_t offset, uint64_t bytes, Site site) {
  Core& core = Core::enter(site);
  if (buffer.buffer == Local::kUnset) {
    core.error(Check::queue_misuse, site, "this TBuf has no memory")
        .fix("call pipe.InitBuffer(buffer, bytes) first");
    core.stop();
  } else if (offset + bytes > buffer.end - buffer.begin) {
    // Only using the excess does harm, and that is checked where it happens.
    core.warning(Check::out_of_bounds, site,
                 "this asks for {} bytes from byte {} of a {}-byte TBuf", bytes, offset,
                 buffer.end - buffer.begin)
        .fix("Get counts elements, and InitBuffer counts bytes");
  }
  Local part = buffer;
  part.address += offset;
  return part;
}

int32_t make_queue(Route route, int32_t depth, int32_t buffers, uint32_t bytes, Site site) {
  Core& core = Core::enter(site);
  const auto number = static_cast<int>(core.buffers.queues.size());
  const auto first = static_cast<int>(core.buffers.all.size());
  if (!add_buffers(core, buffers, bytes, number, site)) return kNoQueue;
  core.buffers.queues.push_back({route, depth, first, buffers});
  return number;
}

}  // namespace tilecast_sim
