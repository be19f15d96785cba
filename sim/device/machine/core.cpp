#include "sim/device/machine/core.h"

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/attempt.h"
#include "sim/device/machine/float_mode.h"

// For tilecast_gdb.py, which must find them without debug information and without making a call.
extern "C" {
thread_local std::int64_t tilecast_gdb_core = -1;
thread_local std::uint64_t tilecast_gdb_ub = 0;
}

namespace tilecast_sim {
namespace {

// Every instrumented load and store looks at this, so it must not cost a call.
[[gnu::tls_model("initial-exec")]] thread_local Core* running_core = nullptr;

constexpr std::array kAllPipes = {Pipe::scalar, Pipe::vector, Pipe::mte2, Pipe::mte3};

[[gnu::always_inline]] inline Access bare_access(const char* name, Space space, Mode mode,
                                                 std::span<const Bursts> bursts) {
  Access access = {name, space, mode, bursts, {}, {}, {}};
  for (const Bursts& some : bursts) {
    // An address that wraps around is as wrong as any, and must not look empty.
    access.hull = access.hull | (some.hull().empty() ? Range{~0ULL - 1, ~0ULL} : some.hull());
  }
  return access;
}

/// What the compiler's auto-sync orders. It sees tensors, not pointers.
bool is_automatic(const Hazard& hazard) {
  const Pipe pipe = hazard.instruction->pipe;
  if (hazard.instruction->escapes_auto_sync) return false;
  if (hazard.instruction->through_pointer || hazard.earlier_through_pointer) return false;
  return pipe == Pipe::scalar || hazard.earlier_pipe == Pipe::scalar ||
         (pipe == Pipe::vector && hazard.earlier_pipe == Pipe::vector);
}

/// Whether the hazard is between two copies to GM, of which the later has the earlier's values.
bool changes_nothing(const Hazard& hazard, const UnifiedBuffer& ub) {
  const Instruction& it = *hazard.instruction;
  const Access& to = *hazard.access;
  if (it.pipe != Pipe::mte3 || hazard.earlier_pipe != Pipe::mte3 || to.space != Space::gm ||
      to.mode != Mode::write || it.accesses.size() != 2)
    return false;
  const Access& from = it.accesses[&to == it.accesses.data() ? 1 : 0];
  const auto is_one_range = [](const Access& access) {
    return access.bursts.size() == 1 && access.bursts[0].count == 1 &&
           access.allowed.holds(access.hull);
  };
  return is_one_range(to) && is_one_range(from) && from.hull.size() >= to.hull.size() &&
         std::equal(pointer_to(to.hull.begin), pointer_to(to.hull.end), ub.at(from.hull.begin));
}

bool is_of_tbuf(const Local& tensor, const Buffers& buffers) {
  const Buffer* buffer = buffers.of(tensor);
  return buffer != nullptr && buffer->state == Buffer::State::plain;
}

}  // namespace

Core::Core(Attempt& attempt, std::int64_t index)
    : attempt_(attempt),
      index_(index),
      block_(attempt.block(index)),
      ub_(attempt.launch().architecture->ub_bytes + attempt.launch().released_ub_bytes) {
  block_.findings.blame(launch().kernel, index);
  for (Listener* listener : attempt.listeners()) {
    if (auto made = listener->listen_to(*this)) listeners_.push_back(std::move(made));
  }
}

Core::~Core() = default;

Core* Core::current() { return running_core; }

Core& Core::enter(Site site) {
  Core* core = running_core;
  if (core == nullptr) {
    Findings findings;
    findings.error(Check::bad_parameter, site, "host code calls a function that only a kernel can")
        .fix("launch the kernel with <<<blocks, nullptr, stream>>> rather than calling it");
    std::fflush(nullptr);
    std::fputs(to_text(findings.list().front()).c_str(), stderr);
    std::_Exit(1);
  }
  if (core->stopped_ || core->attempt_.is_over()) core->leave();
  return *core;
}

// Not an exception: kernels may be built without them, and the hooks for pointers cannot throw.
// Device code owns nothing that would leak.
void Core::leave() { _longjmp(exit_, 1); }

void Core::run() {
  const DefaultFloatMode float_mode;
  running_core = this;
  tilecast_gdb_core = index_;
  tilecast_gdb_ub = ub_.base();
  if (_setjmp(exit_) == 0) {
    try {
      launch().body();
    } catch (const std::bad_alloc&) {
      running_core = nullptr;
      throw;  // Device code allocates nothing, so it is the simulator that has run out.
    } catch (const std::exception& thrown) {
      error(Check::bad_parameter, launch().site, "an exception left the kernel: {}", thrown.what());
      stop();
    } catch (...) {
      error(Check::bad_parameter, launch().site, "an exception left the kernel");
      stop();
    }
    if (!stopped_) announce(&CoreListener::on_return);
  }
  running_core = nullptr;
  tilecast_gdb_core = -1;
}

void Core::print(std::string_view text) const { Announcer::get().hold(index_, text); }

const Launch& Core::launch() const { return attempt_.launch(); }
const Settings& Core::settings() const { return attempt_.settings(); }

Access Core::access(const char* name, Mode mode, const Local& tensor,
                    std::span<const Bursts> bursts) const {
  Access access = bare_access(name, Space::ub, mode, bursts);
  access.tensor = tensor;
  // Ascend 950 keeps nothing of its own in the UB after the last buffer, so a tile that was cut
  // from too small a TBuf works there, and so does a store that runs over the last TBuf.
  const bool starts_past = tensor.address >= tensor.end && tensor.address >= buffers.next_address;
  const bool may_run_past = access.writes() && tensor.end >= buffers.next_address;
  const bool is_in_unused_ub = (starts_past || may_run_past) &&
                               architecture().has_vector_registers && is_of_tbuf(tensor, buffers);
  access.allowed =
      Range{tensor.begin, is_in_unused_ub ? ub_.size() : tensor.end} & Range{0, ub_.size()};
  access.alignment = kBlockBytes;
  access.ub_bytes = ub_.size();
  return access;
}

Access Core::access(const char* name, Mode mode, const Global& tensor,
                    std::span<const Bursts> bursts) const {
  Access access = bare_access(name, Space::gm, mode, bursts);
  access.allocation = attempt_.memory().near(tensor.address);
  if (access.allocation != nullptr && access.allocation->kind != Allocation::Kind::host) {
    access.allowed = access.allocation->padded;
  }
  access.bypass_l2 = tensor.bypass_l2;
  return access;
}

void Core::require_call(std::string_view name, Site site) {
  const Listing<const char*>& lacking = architecture().lacking_calls;
  if (std::find(lacking.begin(), lacking.end(), name) == lacking.end()) return;
  error(Check::bad_parameter, site, "{} has no {}", architecture().products, name)
      .fix("use other calls, or build for a chip that has it");
}

void add_work(int operations) {
  if (running_core != nullptr) running_core->scalar_work.operations += operations;
}

void report_lack(const char* words, Site site) {
  Core::enter(site).error(Check::bad_parameter, site, "{}", words);
}

bool Core::issue(const Instruction& instruction) {
  require_call(instruction.name, instruction.site);
  bool is_safe = true;
  for (const Access& access : instruction.accesses) {
    if (access.space == Space::ub) {
      is_safe = is_safe && access.hull.end <= ub_.size() && access.tensor.buffer != Local::kUnset;
      if (access.writes()) ub_.note_write(access.hull);
    }
    if (access.allowed.empty()) continue;
    if (access.space == Space::gm) prepare_gm(instruction, access);
    order_after_earlier(instruction, access);
  }
  if (stopped_) return false;
  announce(&CoreListener::on_instruction, instruction);
  for (const Access& access : instruction.accesses) {
    // A scalar load is over before the next instruction is issued, and a scalar store to GM only
    // reaches the cache.
    const bool lingers =
        instruction.pipe != Pipe::scalar || (access.writes() && access.space == Space::ub);
    if (lingers && !access.allowed.empty()) order_.record(instruction, access);
  }
  if (instruction.pipe == Pipe::vector ||
      (instruction.pipe == Pipe::scalar && instruction.accesses[0].writes())) {
    polling_.note_work();
  }
  return is_safe;
}

void Core::expose(const Access& access) {
  if (access.space == Space::ub) {
    ub_.note_write(access.hull);
  } else if (!attempt_.prepare_write(access)) {
    stop();
  }
}

void Core::sync_automatically(const Instruction& instruction) {
  for (const Access& access : instruction.accesses) order_after_earlier(instruction, access, false);
}

void Core::order_after_earlier(const Instruction& instruction, const Access& access, bool reports) {
  const bool is_scalar = instruction.pipe == Pipe::scalar;
  // Such a store meets a pending copy to GM by whole lines, which the check of the cache follows.
  const bool is_cached =
      is_scalar && access.space == Space::gm && access.writes() && !access.is_uncached;
  const bool is_in_turn = instruction.pipe == Pipe::vector && architecture().has_vector_registers;
  for (const Pipe earlier : kAllPipes) {
    if (is_scalar && earlier == Pipe::scalar) continue;
    if (is_in_turn && earlier == Pipe::vector) continue;
    if (is_cached && earlier != Pipe::mte2) continue;
    if (!order_.may_be_busy(earlier, instruction.pipe)) continue;
    std::optional<Hazard> hazard = order_.find_hazard(instruction, access, earlier);
    if (!hazard) continue;
    hazard->changes_nothing = architecture().has_vector_registers && changes_nothing(*hazard, ub_);
    const Route route = {earlier, instruction.pipe};
    if (launch().auto_sync && settings().allows_auto_sync && is_automatic(*hazard)) {
      announce(&CoreListener::on_sync,
               Sync{Sync::Kind::inserted, route, 0, instruction.name, instruction.site});
    } else if (reports) {
      announce(&CoreListener::on_hazard, *hazard);
    } else {
      continue;
    }
    // After a race too: going on as if it were mended gives one finding for one missing flag.
    if (!hazard->changes_nothing) order_.order(route);
  }
}

void Core::prepare_gm(const Instruction& instruction, const Access& access) {
  if (access.writes()) {
    polling_.note_work();
    if (!attempt_.prepare_write(access)) stop();
    block_.traffic.record(instruction, access, order_.period(instruction.pipe));
  } else {
    watch_for_polling(instruction, access);
  }
}

void Core::watch_for_polling(const Instruction& instruction, const Access& access) {
  if (access.is_uncached) polling_.note_flush(access.hull);
  const auto [is_fresh, is_waiting, hangs] =
      polling_.note_read(access.hull, instruction.pipe == Pipe::scalar);
  if (is_waiting) {
    block_.traffic.forget_reads(*access.allocation, polling_.watched());
    if (!attempt_.let_others_run(*this)) stop();
  }
  if ((is_fresh || is_waiting) && !stopped_ && attempt_.take_as_signal(*this, access)) {
    warning(Check::core_race, instruction.site,
            "{} reads what another core wrote, with no barrier between", instruction.name)
        .note(
            "this looks like a hand-made signal, so races between what came before it and after it "
            "are not checked")
        .fix("use SyncAll");
  }
  block_.traffic.record(instruction, access, order_.period(instruction.pipe));
  if (hangs) {
    error(Check::flag_misuse, instruction.site,
          "this loop waits for a value that no core writes, and would hang the card")
        .fix("have some core write the value, or use SyncAll");
    stop();
  }
}

std::optional<PipeOrder::Clock>& Core::flag(Route route, int id) {
  return flags_[(index_of(route.from) * kPipes + index_of(route.to)) * kEventIds + id];
}

void Core::set_flag(Route route, int id, const char* name, Site site, bool enqueues) {
  announce(&CoreListener::on_sync, Sync{Sync::Kind::set, route, id, name, site, enqueues});
  if (flag(route, id)) stop();  // What the card would do next is undefined.
  flag(route, id) = order_.signal(route.from);
}

void Core::wait_flag(Route route, int id, const char* name, Site site) {
  announce(&CoreListener::on_sync, Sync{Sync::Kind::wait, route, id, name, site});
  std::optional<PipeOrder::Clock>& promise = flag(route, id);
  if (promise) {
    order_.receive(route.to, *promise);
    promise.reset();
  } else {
    stop();
  }
}

void Core::barrier(Pipe pipe, const char* name, Site site) {
  announce(&CoreListener::on_sync, Sync{Sync::Kind::barrier, {pipe, pipe}, 0, name, site});
  order_.order({pipe, pipe});
}

void Core::await_mutex(Pipe pipe, int id, const char* name, Site site) {
  const MutexState& mutex = mutexes[id];
  const Pipe earlier = mutex.promise ? mutex.passer : pipe;
  announce(&CoreListener::on_sync, Sync{Sync::Kind::lock, {earlier, pipe}, id, name, site});
  // Two sections on one pipe may overlap.
  if (mutex.promise && earlier != pipe) order_.receive(pipe, *mutex.promise);
}

void Core::pass_mutex(Pipe pipe, int id, const char* name, Site site) {
  announce(&CoreListener::on_sync, Sync{Sync::Kind::unlock, {pipe, pipe}, id, name, site});
  mutexes[id].passer = pipe;
  mutexes[id].promise = order_.signal(pipe);
}

void Core::drain(const char* name, Site site) {
  announce(&CoreListener::on_sync, Sync{Sync::Kind::drain, {}, 0, name, site});
  for (const Pipe pipe : kAllPipes) order_.order({pipe, Pipe::scalar});
}

void Core::meet(std::int64_t blocks, Site site) {
  drain("SyncAll", site);
  announce(&CoreListener::on_arrival, site);
  polling_ = {};
  if (!attempt_.meet(*this, blocks, site)) stop();
}

Signals* Core::reach_signals() {
  polling_ = {};
  Signals* signals = attempt_.reach_signals();
  if (signals == nullptr) stop();
  return signals;
}

Progress Core::promise(Pipe pipe) {
  Progress promise = block_.known;
  promise.learn(index_, order_.signal(Pipe::scalar));
  promise.learn(index_, order_.signal(pipe));
  return promise;
}

bool Core::wait(const Wait& wait) {
  if (!attempt_.wait(*this, wait)) stop();
  return !stopped_;
}

void Core::flush_cache(Range bytes, Site site) {
  announce(&CoreListener::on_flush, bytes, site);
  polling_.note_flush(bytes);
}

}  // namespace tilecast_sim
