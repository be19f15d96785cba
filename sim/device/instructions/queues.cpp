// TQue. Its calls move no data: each sets or waits for one flag.
#include "sim/device/instructions/event_ids.h"

namespace tilecast_sim {
namespace {

using State = Buffer::State;

/// Null if the queue has no buffers, and then the block stops.
Queue* find_queue(Core& core, int number, const char* name, Site site) {
  ++core.scalar_work.queue_calls;
  const auto index = static_cast<std::size_t>(number);
  if (index >= core.buffers.queues.size()) {
    core.error(Check::queue_misuse, site, "{} is called on a queue that has no buffers", name)
        .fix("call pipe.InitBuffer(queue, buffers, bytes) first");
  } else if (index < core.buffers.first_queue_of_pipe) {
    core.error(Check::queue_misuse, site,
               "{} is called on a queue whose TPipe has been destroyed or reset", name)
        .fix("keep the TPipe alive, or call InitBuffer again");
  } else {
    return &core.buffers.queues[index];
  }
  core.stop();
  return nullptr;
}

/// The buffer of a tensor that the caller should be holding. Null if it cannot go on with it.
Buffer* find_held(Core& core, int queue, const Local& tensor, const char* name, Site site) {
  const Buffer* known = core.buffers.of(tensor);
  if (known == nullptr || known->queue == kNoQueue) {
    core.error(Check::queue_misuse, site, "{} is given a tensor that did not come from a queue",
               name)
        .fix("pass what this queue's AllocTensor or DeQue returned");
    core.stop();
    return nullptr;
  }
  Buffer& buffer = core.buffers.all[tensor.buffer];
  if (buffer.queue != queue) {
    core.error(Check::queue_misuse, site, "{} is given a tensor of another queue", name)
        .note_at(buffer.made, "its queue got its buffers")
        .fix("give each tensor back to the queue that it came from");
  } else if (buffer.state == State::free) {
    core.error(Check::queue_misuse, site, "{} is given a tensor that has been freed", name)
        .note_at(buffer.changed, "it was freed")
        .fix("free a tensor once, after its last use");
  } else if (buffer.state == State::queued) {
    core.error(Check::queue_misuse, site, "{} is given a tensor that is still in the queue", name)
        .note_at(buffer.changed, "it was enqueued")
        .fix("call DeQue first");
  }
  // Going on as the author must have meant keeps one mistake from causing many findings.
  std::erase(core.buffers.queues[buffer.queue].waiting, tensor.buffer);
  wait_for(core, buffer, name, site);
  return &buffer;
}

Local change(Buffer& buffer, State state, Site site) {
  buffer.state = state;
  buffer.changed = site;
  return buffer.place;
}

std::span<Buffer> buffers_of(Core& core, const Queue& queue) {
  return std::span(core.buffers.all).subspan(queue.first_buffer, queue.buffers);
}

}  // namespace

Local allocate(int32_t number, Site site) {
  Core& core = Core::enter(site);
  Queue* queue = find_queue(core, number, "AllocTensor", site);
  if (queue == nullptr) return {};
  for (int tried = 0; tried < queue->buffers; ++tried) {
    Buffer& buffer = buffers_of(core, *queue)[queue->cursor];
    queue->cursor = (queue->cursor + 1) % queue->buffers;
    if (buffer.state != State::free) continue;
    wait_for(core, buffer, "AllocTensor", site);
    return change(buffer, State::held, site);
  }
  Notes notes =
      core.error(Check::queue_misuse, site,
                 "AllocTensor finds no free buffer among the queue's {}, which would hang the card",
                 queue->buffers);
  for (const Buffer& buffer : buffers_of(core, *queue)) {
    notes.note_at(
        buffer.changed, "one was {}",
        buffer.state == State::held ? "taken and not freed" : "enqueued and not dequeued");
  }
  notes.fix("call FreeTensor after a tensor's last use, or give the queue more buffers");
  core.stop();
  return {};
}

void enqueue(int32_t number, const Local& tensor, Route route, Site site) {
  Core& core = Core::enter(site);
  Queue* queue = find_queue(core, number, "EnQue", site);
  Buffer* buffer = queue != nullptr ? find_held(core, number, tensor, "EnQue", site) : nullptr;
  if (buffer == nullptr) return;
  if (queue->depth != 0 && std::ssize(queue->waiting) >= queue->depth) {
    core.error(Check::queue_misuse, site, "EnQue finds the queue full: its depth is {}",
               queue->depth)
        .fix("call DeQue first, or raise the depth in TQue<position, depth>");
  }
  queue->waiting.push_back(tensor.buffer);
  signal_for(core, *buffer, route, "EnQue", site, /*enqueues=*/true);
  change(*buffer, State::queued, site);
}

Local dequeue(int32_t number, const Local* wanted, Route route, Site site) {
  Core& core = Core::enter(site);
  Queue* queue = find_queue(core, number, "DeQue", site);
  if (queue == nullptr) return {};
  const auto next = wanted == nullptr
                        ? queue->waiting.begin()
                        : std::find(queue->waiting.begin(), queue->waiting.end(), wanted->buffer);
  if (next == queue->waiting.end()) {
    core.error(Check::queue_misuse, site, "DeQue finds {}",
               wanted == nullptr ? "the queue empty" : "that the tensor is not in the queue")
        .fix("match each DeQue with an earlier EnQue on the same queue");
    core.stop();
    return {};
  }
  Buffer& buffer = core.buffers.all[*next];
  queue->waiting.erase(next);
  if (core.architecture().mutex_ids != 0) {
    buffer.route.to = route.to;  // Any pipe can wait for a Mutex.
  } else if (buffer.route.from != route.from || buffer.route.to != route.to) {
    core.error(Check::queue_misuse, site,
               "DeQue waits for {}, but EnQue set {}, which would hang the card", name_of(route),
               name_of(buffer.route))
        .note_at(buffer.changed, "it was enqueued")
        .fix("name the same positions in both");
  }
  wait_for(core, buffer, "DeQue", site);
  return change(buffer, State::held, site);
}

void release(int32_t number, const Local& tensor, Site site) {
  Core& core = Core::enter(site);
  const Queue* queue = find_queue(core, number, "FreeTensor", site);
  Buffer* buffer = queue != nullptr ? find_held(core, number, tensor, "FreeTensor", site) : nullptr;
  if (buffer == nullptr) return;
  const Route route = core.buffers.queues[buffer->queue].route;
  signal_for(core, *buffer, {route.to, route.from}, "FreeTensor", site, /*enqueues=*/false);
  change(*buffer, State::free, site);
}

void release_events(int32_t number, Site site) {
  Core& core = Core::enter(site);
  const Queue* queue = find_queue(core, number, "FreeAllEvent", site);
  if (queue == nullptr) return;
  for (Buffer& buffer : buffers_of(core, *queue)) {
    if (buffer.state == State::free) wait_for(core, buffer, "FreeAllEvent", site);
  }
}

QueueState state_of(int32_t number, Site site) {
  Core& core = Core::enter(site);
  const Queue* queue = find_queue(core, number, "a query", site);
  if (queue == nullptr) return {};
  QueueState state = {static_cast<std::int32_t>(queue->waiting.size()), false};
  for (const Buffer& buffer : buffers_of(core, *queue))
    state.has_idle_buffer |= buffer.state == State::free;
  return state;
}

}  // namespace tilecast_sim
