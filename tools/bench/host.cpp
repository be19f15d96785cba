#include "tools/bench/host.h"

#include <sys/utsname.h>

#include <algorithm>
#include <fstream>
#include <string_view>

namespace tilecast::bench {
namespace {

/// The value on the first line that reads "key: value".
std::optional<std::string> field(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(": \t", key.size()), line.size()));
  }
  return std::nullopt;
}

}  // namespace

std::string cpu_name() {
  utsname system{};
  uname(&system);
  return field("/proc/cpuinfo", "model name").value_or(system.machine);
}

std::optional<std::int64_t> peak_memory() {
  // Not getrusage: its peak starts from that of the program which launched this one.
  const auto kibibytes = field("/proc/self/status", "VmHWM");
  if (!kibibytes) return std::nullopt;
  return std::stoll(*kibibytes) * 1024;
}

}  // namespace tilecast::bench
