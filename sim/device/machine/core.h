// One vector core, running one block.
//
// Instructions take effect at once and in program order. What the hardware might reorder is worked
// out beside that, from what the core announces to its listeners.
#pragma once

#include <array>
#include <csetjmp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/device/machine/buffers.h"
#include "sim/device/machine/listener.h"
#include "sim/device/machine/mutexes.h"
#include "sim/device/machine/pipe_order.h"
#include "sim/device/machine/polling.h"
#include "sim/device/machine/unified_buffer.h"
#include "sim/device/machine/validity.h"

namespace tilecast_sim {

class Attempt;
namespace reg {
class VectorFunction;
}

/// The call that gave a register its value.
struct Origin {
  const char* name = nullptr;  ///< Null while the register has what an earlier kernel left.
  Site site;
  bool is_leftover = false;  ///< The value is from the inside of a routine, and not the caller's.
  std::uint64_t lanes = 0;   ///< For a mask that was given as a number of lanes, that number.
};

/// Two loops around each copy in one direction, the inner one first. The strides count bytes.
struct CopyLoops {
  std::array<CopyAxis, 2> axes;
  Site site;  ///< Of the call that set them.
};

/// The state that instructions leave behind for later ones.
struct Registers {
  std::array<std::uint64_t, 2> mask = {~0ULL, ~0ULL};  ///< Lanes 0 to 63, then the rest.
  bool counter_mode = false;                           ///< Then `mask[0]` is a count.
  Atomic atomic = Atomic::none;
  Type atomic_type = Type::other;
  std::optional<std::uint64_t> pad_value;
  bool has_hardware_barrier = true;
  std::optional<std::uint64_t> sum;      ///< The bits of the last sum over whole repeats.
  std::optional<std::uint64_t> extreme;  ///< Those of the last maximum, under its 32-bit index.
  std::uint64_t system_workspace = 0;
  std::int64_t clock_readings = 0;
  bool saturates_floats = false;
  bool saturates_integers = false;
  bool saturates_casts = true;
  bool overrides_cast_traits = true;  ///< On Ascend 950, a cast's own SatMode is ignored.
  std::uint64_t other_control_bits = 0;
  std::optional<CopyLoops> load_loops;
  std::optional<CopyLoops> store_loops;
  std::int64_t append_offset = 0;  ///< AR, in bytes.
  std::optional<float> deq_scale;
  std::optional<std::array<std::uint64_t, 2>> compare_mask;

  Origin mask_origin;
  Origin mode_origin;
  Origin atomic_origin;
  Origin saturation_origin;

  void set_mask(std::array<std::uint64_t, 2> bits, const Origin& origin) {
    mask = bits;
    mask_origin = origin;
  }
  void set_mode(bool counts, const Origin& origin) {
    counter_mode = counts;
    mode_origin = origin;
  }
  /// What the calls that take a count, and most routines, leave behind.
  void reset_mask(const Origin& origin) {
    set_mask({~0ULL, ~0ULL}, origin);
    set_mode(false, origin);
  }
  /// The part of InitSocState that all architectures have.
  void reset_modes(const Origin& origin) {
    reset_mask(origin);
    atomic = Atomic::none;
    atomic_origin = origin;
  }
};

/// A result of `operator()` that has yet to be used.
struct Reference {
  std::uint64_t address = 0;
  Local tensor;
  Site site;
};

class Core {
 public:
  Core(Attempt& attempt, std::int64_t index);
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core();

  /// The core of this thread. Every call from a kernel starts with this, before it makes anything
  /// that has a destructor: if the block has been stopped, this jumps out of the kernel. Outside a
  /// kernel, it ends the process with an error.
  static Core& enter(Site site);

  /// Null outside a kernel.
  static Core* current();

  void run();

  /// The block ends at its next call. Use it after reporting what would hang the card.
  void stop() { stopped_ = true; }

  /// Ends the block now. No frame between here and the kernel may have a destructor to run.
  [[noreturn]] void leave();

  /// `bursts` must outlive the result. In UB, the tensor must start a block unless you say
  /// otherwise.
  Access access(const char* name, Mode mode, const Local& tensor,
                std::span<const Bursts> bursts) const;
  Access access(const char* name, Mode mode, const Global& tensor,
                std::span<const Bursts> bursts) const;

  /// Announces the instruction. If this is true, its accesses in UB are safe to make, and those in
  /// GM are as far as `allowed`. Otherwise, make none.
  [[nodiscard]] bool issue(const Instruction& instruction);

  /// Reports a call that the architecture lacks. `issue` does this for every instruction.
  void require_call(std::string_view name, Site site);

  /// Inserts what auto-sync would put before the instruction, and neither checks nor announces it.
  void sync_automatically(const Instruction& instruction);
  /// The kernel may write these bytes without a word. Keeps that from reaching another block's UB,
  /// or another attempt at the launch.
  void expose(const Access& access);
  void expose_ub(Range bytes) { ub_.note_write(bytes); }

  void set_flag(Route route, int id, const char* name, Site site, bool enqueues = false);
  void wait_flag(Route route, int id, const char* name, Site site);
  void barrier(Pipe pipe, const char* name, Site site);
  /// The order that a Lock and an Unlock give. The id must be one of the architecture's.
  void await_mutex(Pipe pipe, int id, const char* name, Site site);
  void pass_mutex(Pipe pipe, int id, const char* name, Site site);
  void drain(const char* name, Site site);

  /// Waits until `blocks` blocks are here.
  void meet(std::int64_t blocks, Site site);

  /// Null if the block must stop. Call it before each `promise` or `wait`.
  Signals* reach_signals();
  /// What a signal tells other cores, if `pipe` sends it now.
  Progress promise(Pipe pipe);
  /// Lets the other blocks run meanwhile. False if the block must stop.
  [[nodiscard]] bool wait(const Wait& wait);
  /// Orders all that follows after what another core has promised.
  void rely_on(const Progress& promise) { block_.known.learn(promise); }

  void flush_cache(Range bytes, Site site);

  template <class... Args>
  Notes error(Check check, Site site, fmt::format_string<Args...> format, Args&&... args) {
    return block_.findings.error(check, site, format, std::forward<Args>(args)...);
  }

  template <class... Args>
  Notes warning(Check check, Site site, fmt::format_string<Args...> format, Args&&... args) {
    return block_.findings.warning(check, site, format, std::forward<Args>(args)...);
  }

  /// As in "bytes 0 to 31 of a 512-byte buffer".
  static std::string describe(const Access& access, Range bytes);

  /// Says where the access's buffer or allocation was made.
  Notes note_memory(Notes notes, const Access& access) const;

  /// Text for standard output. The Announcer says when it appears.
  void print(std::string_view text) const;

  template <class Hook, class... Args>
  void announce(Hook hook, const Args&... args) {
    for (const auto& listener : listeners_) ((*listener).*hook)(args...);
  }

  std::int64_t index() const { return index_; }
  const Launch& launch() const;
  const Settings& settings() const;
  const Architecture& architecture() const { return *launch().architecture; }
  std::byte* ub(std::uint64_t address) const { return ub_.at(address); }
  const UnifiedBuffer& ub() const { return ub_; }
  PipeOrder& pipe_order() { return order_; }
  Findings& findings() { return block_.findings; }

  Registers registers;
  ScalarWork scalar_work;
  Buffers buffers;
  Mutexes mutexes;
  reg::VectorFunction* vector_function = nullptr;  ///< While one runs.
  Validity* validity = nullptr;         ///< A listener that follows undefined values sets this.
  bool records_steps = false;           ///< One that wants the steps of vector functions sets this.
  std::array<Reference, 8> references;  ///< The newest first.

 private:
  void order_after_earlier(const Instruction& instruction, const Access& access,
                           bool reports = true);
  void prepare_gm(const Instruction& instruction, const Access& access);
  void watch_for_polling(const Instruction& instruction, const Access& access);
  std::optional<PipeOrder::Clock>& flag(Route route, int id);

  Attempt& attempt_;
  std::int64_t index_;
  Block& block_;
  UnifiedBuffer ub_;
  PipeOrder order_;
  std::array<std::optional<PipeOrder::Clock>, kPipes * kPipes * kEventIds> flags_;
  Polling polling_;
  std::vector<std::unique_ptr<CoreListener>> listeners_;
  bool stopped_ = false;
  std::jmp_buf exit_;
};

}  // namespace tilecast_sim
