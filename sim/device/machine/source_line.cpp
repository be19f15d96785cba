#include "sim/device/machine/source_line.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>

#include "base/process.h"

namespace tilecast_sim {
namespace {

bool is_library_header(const std::string& file) {
  return file.find("/tilecast_sim/") != std::string::npos || file.starts_with("/usr/");
}

/// Debug information has absolute paths, and compilers' messages have them as they were typed.
std::string shortened(const std::string& file) {
  std::array<char, 4096> folder{};
  if (getcwd(folder.data(), folder.size()) == nullptr) return file;
  const std::string prefix = std::string(folder.data()) + "/";
  if (!file.starts_with(prefix)) return file;
  const std::string rest = file.substr(prefix.size());
  return rest.starts_with("./") ? rest.substr(2) : rest;
}

/// Empty if addr2line is not installed.
std::string addr2line_output(const std::string& binary, std::uintptr_t offset) {
  try {
    tilecast::Process tool({"addr2line", "-i", "-e", binary, fmt::format("{:#x}", offset)},
                           {.output = tilecast::ProcessOptions::Output::captured_quietly});
    tool.wait();
    return tool.take_output(std::string::npos);
  } catch (const std::runtime_error&) {
    return "";
  }
}

/// Of the functions inlined at that address, the innermost that the user wrote.
SourceLine ask_addr2line(const std::string& binary, std::uintptr_t offset) {
  std::istringstream answer(addr2line_output(binary, offset));
  SourceLine found;
  for (std::string text; std::getline(answer, text);) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string::npos || (found.line != 0 && !is_library_header(found.file))) continue;
    const int line = std::atoi(text.c_str() + colon + 1);
    if (line != 0) found = {text.substr(0, colon), line};
  }
  return {shortened(found.file), found.line};
}

SourceLine look_up(std::uintptr_t return_address) {
  Dl_info symbol{};
  void* extra = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (dladdr1(reinterpret_cast<void*>(return_address), &symbol, &extra, RTLD_DL_LINKMAP) == 0)
    return {"?", 0};
  const auto* module = static_cast<const link_map*>(extra);
  const std::uintptr_t offset = return_address - 1 - module->l_addr;  // Within the call itself.
  const bool is_program = module->l_name[0] == '\0';
  SourceLine found =
      ask_addr2line(is_program ? fmt::format("/proc/{}/exe", getpid()) : module->l_name, offset);
  if (found.line == 0) found.file = fmt::format("{}+{:#x}", symbol.dli_fname, offset);
  return found;
}

}  // namespace

SourceLine line_of(Site site) {
  if (site.file() != nullptr) {
    // `-include` puts this before a relative name, and Clang 14 has no flag that takes it off.
    const std::string_view file = site.file();
    return {std::string(file.substr(file.starts_with("./") ? 2 : 0)),
            static_cast<int>(site.position())};
  }
  static std::mutex mutex;
  static auto& known = *new std::map<std::uintptr_t, SourceLine>;  // Also needed during exit.
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(site.position());
  if (is_new) entry->second = look_up(site.position());
  return entry->second;
}

std::optional<SourceLine> first_user_line(std::span<void* const> frames) {
  Dl_info simulator{};
  dladdr(reinterpret_cast<void*>(&look_up), &simulator);
  for (void* frame : frames) {
    Dl_info module{};
    if (dladdr(frame, &module) == 0 || module.dli_fbase == simulator.dli_fbase) continue;
    const std::string_view binary = module.dli_fname;
    if (binary.starts_with("/lib") || binary.starts_with("/usr/lib")) continue;
    const SourceLine source = line_of(Site::returning_to(frame));
    if (source.line != 0 && !is_library_header(source.file)) return source;
  }
  return std::nullopt;
}

std::string to_string(Site site) {
  const SourceLine source = line_of(site);
  return fmt::format("{}:{}", source.file, source.line);
}

}  // namespace tilecast_sim
