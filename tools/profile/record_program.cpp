#include <fcntl.h>
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "base/files.h"
#include "base/process.h"
#include "sim/listeners/timing/profile_file.h"
#include "tilecast/error.h"
#include "tools/profile/recording.h"

namespace tilecast::profile {
namespace {

/// On disk if it can be, since it grows with each launch.
Descriptor unnamed_file() {
  std::error_code ignored;
  Descriptor file(open(std::filesystem::temp_directory_path(ignored).c_str(),
                       O_TMPFILE | O_RDWR | O_CLOEXEC, 0600));
  return file.is_open() ? std::move(file) : memory_file();
}

/// A name that also works in the program's own children, and leaves nothing behind.
std::string path_of(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

void read_findings(const std::string& path, const std::string& copy, Recording& recording) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    // Quotes within a message are escaped, so this can only be the key.
    if (line.find(R"("severity": "error")") != std::string::npos) {
      recording.failure = kSimulatorError;
    }
    if (!copy.empty()) std::ofstream(copy, std::ios::app) << line << '\n';
    recording.findings.push_back(line);
  }
}

}  // namespace

void record_program(const ProfileOptions& options, const tilecast_sim::Settings& settings,
                    Recording& recording) {
  const Descriptor profiles = unnamed_file();
  const Descriptor findings = memory_file();
  const std::string detail =
      recording.detail == tilecast_sim::Detail::timeline ? "timeline" : "advice";
  using Output = ProcessOptions::Output;
  const ProcessOptions recorded = {.output = options.json ? Output::to_errors : Output::shared,
                                   .variables = {"TILECAST_SIM_PROFILE=" + path_of(profiles),
                                                 "TILECAST_SIM_PROFILE_DETAIL=" + detail,
                                                 "TILECAST_SIM_FINDINGS=" + path_of(findings)}};
  const Ending ending = Process(options.program, recorded).wait();

  for (const std::string& word : options.program) {
    recording.subject += (recording.subject.empty() ? "" : " ") + word;
  }
  const std::string& name = options.program[0];
  if (!ending.is_success()) recording.failure = fmt::format("'{}' {}", name, ending.message);
  read_findings(path_of(findings), settings.findings_file, recording);
  tilecast_sim::read_profiles(path_of(profiles), recording.on_launch);
  if (size_of_file(profiles.get()) == 0 && recording.failure.empty()) {
    throw ValueError("'" + name +
                     "' launched no kernel on a simulated chip that has timing data; " +
                     "was it built by 'tilecast cc', for " +
                     tilecast_sim::architectures().front().products + "?");
  }
}

}  // namespace tilecast::profile
