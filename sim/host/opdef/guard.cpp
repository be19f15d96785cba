#include "sim/host/opdef/guard.h"

#include <setjmp.h>
#include <signal.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "sim/device/machine/faults.h"
#include "sim/host/acl/call.h"
#include "sim/host/opdef/operator.h"
#include "tilecast_sim/host/report.h"

namespace tilecast_sim::host {
namespace {

struct Run {
  sigjmp_buf escape;
  const char* volatile crash = nullptr;
  std::optional<SourceLine> crashed_at;
  /// Kept here too, since the project may catch the exception.
  std::string mistake;
  std::string errors;
  std::string last_absent;
};

thread_local Run* current_run = nullptr;
struct sigaction actions_before[NSIG];

void on_crash(int signal, siginfo_t* info, void* context) {
  if (current_run != nullptr) {
    // An address outside the address space is reported as 0 too, but with another code.
    const bool null =
        info->si_code == SEGV_MAPERR && reinterpret_cast<uintptr_t>(info->si_addr) < 1 << 16;
    const char* access = null ? "it used a null pointer" : "it used a bad pointer";
    current_run->crash = signal == SIGFPE ? "it divided an integer by zero" : access;
    current_run->crashed_at = line_of_crash(context);
    siglongjmp(current_run->escape, 1);
  }
  const struct sigaction& before = actions_before[signal];
  if ((before.sa_flags & SA_SIGINFO) != 0) return before.sa_sigaction(signal, info, context);
  sigaction(signal, &before, nullptr);
  raise(signal);
}

bool catch_crashes() {
  struct sigaction action = {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE}) {
    sigaction(signal, &action, &actions_before[signal]);
  }
  return true;
}

/// Why the body failed, or nothing.
std::string attempt(Run& run, const std::function<uint32_t()>& body) {
  if (sigsetjmp(run.escape, 1) != 0) return run.crash;
  try {
    const uint32_t status = body();
    if (status == 0) return "";
    return "it returned " + (status == UINT32_MAX ? "GRAPH_FAILED" : std::to_string(status));
  } catch (const std::exception& error) {
    return std::string("it threw: ") + error.what();
  } catch (...) {
    return "it threw an exception";
  }
}

std::string formatted(const char* format, va_list values) {
  char text[1024];
  std::vsnprintf(text, sizeof text, format, values);
  return text;
}

bool prints(LogLevel level) {
  const char* print = std::getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
  const char* least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  return print != nullptr && *print == '1' && level >= (least != nullptr ? *least - '0' : kError);
}

}  // namespace

void guard(const std::string& what, const std::function<uint32_t()>& body) {
  [[maybe_unused]] static const bool installed = catch_crashes();
  Run run;
  Run* const outer = current_run;
  current_run = &run;
  std::string reason = attempt(run, body);
  current_run = outer;
  if (!run.mistake.empty()) reason = run.mistake;
  if (reason.empty()) return;
  std::string note = run.last_absent.empty() ? "" : "\n  note: " + run.last_absent;
  if (const auto& source = run.crashed_at)
    note += "\n  note: the crash is at " + source->file + ":" + std::to_string(source->line);
  throw opdef::Error(what + " failed: " + reason + run.errors + note);
}

bool logs(LogLevel level) { return level == kError || prints(level); }

void log(LogLevel level, const char* file, int line, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const std::string text = formatted(format, values);
  va_end(values);
  const char* slash = std::strrchr(file, '/');
  const std::string entry =
      (slash != nullptr ? slash + 1 : file) + (':' + std::to_string(line)) + ": " + text;
  constexpr const char* kLevels[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  if (prints(level)) std::printf("[%s] %s\n", kLevels[level], entry.c_str());
  if (level == kError && current_run != nullptr) current_run->errors += "\n  " + entry;
}

void log_refusal(const char* file, int line, const char* format, ...) {
  va_list values;
  va_start(values, format);
  const std::string text = formatted(format, values);
  va_end(values);
  log(kError, file, line, "%s", text.c_str());
  if (current_run != nullptr) return;
  const std::string place = fmt::format("{}:{}", file, line);
  std::fprintf(stderr, "tilecast: %s: %s\n", place.c_str(), text.c_str());
  acl::call("op_api", [&] { throw acl::Failure(ACL_ERROR_INVALID_PARAM, "{}", text); });
}

void mistake(const char* format, ...) {
  va_list values;
  va_start(values, format);
  const std::string text = formatted(format, values);
  va_end(values);
  if (current_run != nullptr && current_run->mistake.empty()) current_run->mistake = text;
  throw opdef::Error(text);
}

std::nullptr_t absent(const char* format, ...) {
  va_list values;
  va_start(values, format);
  if (current_run != nullptr) current_run->last_absent = formatted(format, values);
  va_end(values);
  return nullptr;
}

}  // namespace tilecast_sim::host
