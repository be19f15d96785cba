// How the host code of an operator project reports what goes wrong.
#pragma once

namespace tilecast_sim {
namespace host {

enum LogLevel { kDebug, kInfo, kWarning, kError };

bool logs(LogLevel level);
void log(LogLevel level, const char* file, int line, const char* format, ...);
/// Logs an error. That of an op_api layer is printed too, and kept for aclGetRecentErrMsg.
void log_refusal(const char* file, int line, const char* format, ...);

/// Ends the host function with an error.
[[noreturn]] void mistake(const char* format, ...) __attribute__((format(printf, 1, 2)));

/// Host code may probe for what is absent, so this is only told if the function goes on to fail.
decltype(nullptr) absent(const char* format, ...) __attribute__((format(printf, 1, 2)));

}  // namespace host
}  // namespace tilecast_sim
