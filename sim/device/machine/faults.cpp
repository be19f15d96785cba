#include "sim/device/machine/faults.h"

#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/core.h"
#include "sim/device/machine/rescue.h"

namespace tilecast_sim {
namespace {

std::array<struct sigaction, NSIG> earlier_actions;
std::atomic<bool> is_installed = false;

class SignalStack {
 public:
  SignalStack() {
    constexpr std::size_t kBytes = 256 << 10;
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    stack = {};
    stack.ss_sp = memory_ = std::malloc(kBytes);
    stack.ss_size = kBytes;
    if (memory_ != nullptr) sigaltstack(&stack, nullptr);
  }

  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

  ~SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) == 0 && stack.ss_sp == memory_) {
      stack.ss_flags = SS_DISABLE;
      sigaltstack(&stack, nullptr);
    }
    std::free(memory_);
  }

 private:
  void* memory_ = nullptr;
};

struct Position {
  std::uint64_t code = 0;
  std::uint64_t stack = 0;
};

Position position_in(void* context) {
  [[maybe_unused]] const mcontext_t& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  return {static_cast<std::uint64_t>(registers.gregs[REG_RIP]),
          static_cast<std::uint64_t>(registers.gregs[REG_RSP])};
#elif defined(__aarch64__)
  return {registers.pc, registers.sp};
#else
  return {};
#endif
}

constexpr std::uint64_t kNear = 64 << 10;

bool is_at_stack_top(std::uint64_t address, Position position) {
  return address - position.stack + kNear < 2 * kNear;
}

void report(Core& core, int signal, std::uint64_t address, Position position) {
  Site site = Site::returning_to(pointer_to(position.code + 1));
  if (line_of(site).line == 0) site = core.launch().site;
  if (signal == SIGFPE) {
    core.error(Check::bad_parameter, site, "an integer division is by zero, or overflows")
        .fix("check the divisor, which may come from tiling data that was never set");
  } else if (core.ub().surrounds(address)) {
    core.error(Check::out_of_bounds, site, "a pointer reaches byte {} of UB, which has {}",
               address - core.ub().base(), core.ub().size())
        .fix("keep the index within the buffer");
  } else if (is_at_stack_top(address, position)) {
    core.error(Check::out_of_bounds, site, "the kernel overflows its stack")
        .fix("avoid recursion, and keep large arrays in UB");
  } else {
    core.error(Check::out_of_bounds, site, "the kernel uses {} pointer",
               address < kNear ? "a null" : "an invalid")
        .fix("pass the kernel memory from aclrtMalloc, and keep offsets within it");
  }
}

const char* describe_crash(const siginfo_t& info, Position position) {
  if (info.si_signo == SIGABRT) return "aborts";
  if (info.si_signo == SIGFPE) return "divides an integer by zero";
  if (info.si_signo == SIGILL) return "reaches a trap, or the end of a function with no return";
  const auto address = reinterpret_cast<std::uint64_t>(info.si_addr);
  if (is_at_stack_top(address, position)) return "overflows its stack";
  // An address outside the address space is reported as 0 too, but with another code.
  return address < kNear && info.si_code == SEGV_MAPERR ? "uses a null pointer"
                                                        : "uses an invalid pointer";
}

/// The process is about to end. The crashed code may hold a lock that this needs, so an alarm ends
/// it in any case.
void explain_crash(const siginfo_t& info, void* context) {
  [[gnu::tls_model("initial-exec")]] static thread_local bool has_begun = false;
  if (std::exchange(has_begun, true)) return;
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSecondsToRescue);
  Announcer::get().release();
  std::fflush(stdout);
  if (info.si_code <= 0 && info.si_signo != SIGABRT)
    return;  // It was sent, so no line is to blame.
  if (const auto source = line_of_crash(context)) {
    std::fprintf(stderr, "%s:%d: %s %s\n", source->file.c_str(), source->line,
                 Core::current() != nullptr ? "the kernel" : "host code",
                 describe_crash(info, position_in(context)));
  }
}

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction& earlier = earlier_actions[signal];
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    explain_crash(*info, context);
    // A fault comes again when we return. A signal that was sent does not.
    sigaction(signal, &earlier, nullptr);
    if (info->si_code <= 0) std::raise(signal);
  } else if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

// Reporting allocates, which a handler may not do in general. But this one interrupts a kernel, at
// the kernel's own instruction, and device code holds no locks.
void on_signal(int signal, siginfo_t* info, void* context) {
  [[gnu::tls_model("initial-exec")]] static thread_local bool is_reporting = false;
  Core* core = Core::current();
  if (core == nullptr || info->si_code <= 0 || signal == SIGILL || is_reporting) {
    pass_on(signal, info, context);
    return;
  }
  is_reporting = true;
  report(*core, signal, reinterpret_cast<std::uint64_t>(info->si_addr), position_in(context));
  is_reporting = false;
  core->stop();
  core->leave();
}

}  // namespace

void catch_kernel_faults() {
  if (is_installed.exchange(true)) return;
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  // The handler jumps out, so nothing would unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, &earlier_actions[signal]);
  prepare_thread_for_faults();
}

std::optional<SourceLine> line_of_crash(void* context) {
  const std::uint64_t code = position_in(context).code;
  std::array<void*, 32> frames{};
  void** const end = frames.data() + backtrace(frames.data(), frames.size());
  void** const crashed = std::find(frames.data(), end, pointer_to(code));
  if (crashed == end) return std::nullopt;
  *crashed = pointer_to(code + 1);  // As if it were a return address.
  return first_user_line({crashed, end});
}

bool catches_kernel_faults() { return is_installed; }

void prepare_thread_for_faults() {
  if (!is_installed) return;
  static thread_local const SignalStack stack;
}

}  // namespace tilecast_sim
