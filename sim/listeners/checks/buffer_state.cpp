// queue-misuse: tensors that are used after FreeTensor, or never given back.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

class BufferStateCheck final : public CoreListener {
 public:
  explicit BufferStateCheck(Core& core) : core_(core) {}

  void on_instruction(const Instruction& instruction) override {
    for (const Access& access : instruction.accesses) {
      const Buffer* buffer = core_.buffers.of(access.tensor);
      if (buffer == nullptr || buffer->state != Buffer::State::free) continue;
      const std::string text = fmt::format("{} {} a buffer that is free, as {}", instruction.name,
                                           verb_for(access.mode), access.name);
      // The pipe that fills the queue's buffers reads this one before it fills it again.
      const bool is_in_order = instruction.pipe == core_.buffers.queues[buffer->queue].route.from;
      // A load into a register has no mask, so it may stray into a buffer that is not in use yet.
      // `uninitialized` follows those lanes.
      const bool strays = access.call != nullptr && buffer->changed == Site();
      const bool is_safe = !access.writes() && (is_in_order || strays);
      Notes notes = is_safe ? core_.warning(Check::queue_misuse, instruction.site, "{}", text)
                            : core_.error(Check::queue_misuse, instruction.site, "{}", text);
      if (buffer->changed != Site()) notes.note_at(buffer->changed, "it was freed");
      core_.note_memory(notes, access)
          .fix("call FreeTensor after the last use: it lets the next tile overwrite the buffer");
    }
  }

  void on_pipe_closed(Site /*site*/) override {
    const Buffers& buffers = core_.buffers;
    for (const Buffer& buffer : std::span(buffers.all).subspan(buffers.first_of_pipe)) {
      if (buffer.state != Buffer::State::held) continue;
      core_.warning(Check::queue_misuse, buffer.changed, "this tensor is never freed")
          .fix("call FreeTensor: with more tiles than buffers, the kernel would hang");
    }
  }

 private:
  Core& core_;
};

}  // namespace

std::unique_ptr<Listener> make_buffer_state_check() {
  return std::make_unique<OnEachCore<BufferStateCheck>>();
}

}  // namespace tilecast_sim
