// Runs a tool, and tells a fault of its input from a fault of this machine.
#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>
#include <stdexcept>

#include "base/process.h"
#include "base/temporary_folder.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/driver/unsupported.h"

namespace tilecast_sim::driver {
namespace {

/// A compiler gives status 1 for these too, so only its words tell them from an error in a source.
constexpr std::array kMachineTroubles = {"No space left on device",
                                         "Disk quota exceeded",
                                         "File size limit exceeded",
                                         ": File too large",
                                         "Read-only file system",
                                         "Input/output error",
                                         "Too many open files",
                                         "Cannot allocate memory",
                                         "memory exhausted",
                                         "out of memory",
                                         "signal terminated program",
                                         "terminated with signal",
                                         "failed due to signal",
                                         "unable to execute command",
                                         "error: cannot execute",
                                         "Could not find compiler",
                                         "error while loading shared libraries",
                                         "failed to map segment"};

/// The words of the user's source prove nothing.
bool quotes_source(const std::string& line) {
  return line.starts_with(' ') || line.find_first_of("\"#") != std::string::npos ||
         line.find("static assertion") != std::string::npos;
}

/// Clang repeats the words of `#error` without its name, and before version 17 it does not indent
/// the source that it quotes. Only the next line shows either.
bool follows_source(const std::string& line) {
  return line.find("#error") != std::string::npos || line.find("#warning") != std::string::npos ||
         (!line.empty() && line.find_first_not_of(" ~^") == std::string::npos);
}

/// The first line that blames the machine, or nothing.
std::string machine_trouble_in(const std::string& errors) {
  std::istringstream lines(errors);
  std::string trouble;
  for (std::string line; std::getline(lines, line);) {
    if (!trouble.empty() && !follows_source(line)) break;
    const auto is_there = [&](const char* words) { return line.find(words) != std::string::npos; };
    trouble = !quotes_source(line) && std::ranges::any_of(kMachineTroubles, is_there) ? line : "";
  }
  return trouble;
}

/// Our own programs end with their reason, which is then passed on and not said twice.
std::string take_own_reason(std::string& errors) {
  constexpr std::string_view kMark = "tilecast: error: ";
  const std::size_t at = errors.rfind(kMark);
  if (at == std::string::npos || !errors.ends_with('\n')) return "";
  std::string reason = errors.substr(at + kMark.size());
  reason.pop_back();
  errors.resize(at);
  return reason;
}

}  // namespace

void run(const Words& command, bool verbose, bool may_be_for_950,
         const std::function<bool()>& is_excused) {
  if (verbose) print_command(command);
  const tilecast::TemporaryFolder scratch;
  tilecast::Process tool(command,
                         {.output = tilecast::ProcessOptions::Output::errors_captured,
                          .variables = {"TMPDIR=" + scratch.path().string(), "LANGUAGE=en"}});
  const tilecast::Ending ending = tool.wait();
  std::string errors = tool.take_output(std::string::npos);
  const bool blames_input = ending.kind == tilecast::Ending::Kind::exit && ending.number == 1;
  if (blames_input) {
    if (is_excused && is_excused()) throw CommandFailed();
    if (const auto lack = lack_behind(errors, toolkit_folder(), may_be_for_950))
      throw SourceError(*lack);
  }
  const std::string reason = ending.is_success() || blames_input ? "" : take_own_reason(errors);
  std::fwrite(errors.data(), 1, errors.size(), stderr);
  if (ending.is_success()) return;
  if (!reason.empty()) throw std::runtime_error(reason);
  if (!blames_input) throw std::runtime_error("'" + command[0] + "' " + ending.message);
  const std::string trouble = machine_trouble_in(errors);
  if (trouble.empty()) throw CommandFailed();
  throw std::runtime_error("'" + command[0] + "' cannot work on this machine: " + trouble);
}

}  // namespace tilecast_sim::driver
