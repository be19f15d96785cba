#include "tools/profile/command.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/output_file.h"
#include "base/source_text.h"
#include "tilecast/error.h"
#include "tools/judge/submission.h"
#include "tools/profile/reports.h"

namespace tilecast::profile {
namespace {

namespace fs = std::filesystem;
namespace sim = tilecast_sim;
using Path = std::optional<std::string>;

void check_problem(const ProfileOptions& options) {
  if (!options.problem)
    throw ValueError("--case needs --problem; an operator takes its operands as arguments");
  if (!options.op.empty() || !options.program.empty() || options.alpha || options.beta) {
    throw ValueError("--problem takes no operator, program, --alpha or --beta");
  }
  if (!options.kernel) throw ValueError("--problem needs --kernel");
  if (!options.problem_case)
    throw ValueError("--problem needs --case, such as --case 'f32:64x4096 f32:4096'");
}

void check_subject(const ProfileOptions& options) {
  if (options.problem || options.problem_case) return check_problem(options);
  if (options.program.empty() && options.op.empty()) {
    throw ValueError(
        "give an operator or a formula with its operands, or a program after '--' (see --help)");
  }
  if (!options.program.empty() &&
      (!options.op.empty() || options.kernel || options.alpha || options.beta)) {
    throw ValueError("a program after '--' takes no operator, --kernel, --alpha or --beta");
  }
  // A formula may hold a slash too.
  if (options.op.find('/') != std::string::npos &&
      (options.op.starts_with('.') || options.op.starts_with('/') ||
       access(options.op.c_str(), F_OK) == 0)) {
    throw ValueError("a program comes after '--', as in: tilecast profile -- " + options.op);
  }
}

bool is_same_file(const Path& a, const Path& b) {
  std::error_code ignored;
  return a && b && (*a == *b || fs::equivalent(*a, *b, ignored));
}

bool is_standard_output(const Path& path) { return path == "-" || path == "/dev/stdout"; }

/// Before the run, which may be long.
void check_outputs(const ProfileOptions& options) {
  if (is_same_file(options.html, options.trace)) {
    throw ValueError("--html and --trace name the same file");
  }
  const Path subject = options.program.empty() ? options.kernel : options.program[0];
  for (const Path& path : {options.html, options.trace}) {
    if (!path) continue;
    for (const Path& input : {subject, options.problem, options.baseline}) {
      if (is_same_file(path, input)) throw ValueError("the output would overwrite '" + *path + "'");
    }
    if (is_standard_output(path)) throw ValueError("standard output is taken by the report");
    std::error_code ignored;
    if (!fs::is_other(*path, ignored)) const OutputFile trial(*path, 0);
  }
}

/// Through the environment, so that a profiled program gets the same.
sim::Settings choose_settings(const ProfileOptions& options) {
  if (!options.chip.empty()) judge::choose_chip(options.chip);
  if (options.cores != 0) setenv("TILECAST_SIM_CORES", std::to_string(options.cores).c_str(), 1);
  if (options.strict) setenv("TILECAST_SIM_STRICT", "1", 1);
  return sim::settings_from_environment();
}

void record(const ProfileOptions& options, const sim::Settings& settings, Recording& recording) {
  Tally tally;
  recording.detail = options.html || options.trace ? sim::Detail::timeline : sim::Detail::advice;
  recording.on_launch = [&](const sim::Profile& launch) {
    tally.add(launch);
    if (options.trace) recording.trace.add(launch);
  };
  const auto run = options.problem           ? record_problem
                   : options.program.empty() ? record_call
                                             : record_program;
  run(options, settings, recording);
  recording.on_launch = nullptr;
  recording.summary = tally.finish();
  if (recording.roofline_us) recording.summary.roofline_us = *recording.roofline_us;
}

}  // namespace

void require_timing_data(const sim::Chip& chip) {
  if (architecture_of(chip).pace != nullptr) return;
  throw ValueError(fmt::format("{} has no timing data, so no time can be modelled", chip.name));
}

int profile_command(const ProfileOptions& options) {
  check_subject(options);
  check_outputs(options);
  const sim::Settings settings = choose_settings(options);
  require_timing_data(*settings.chip);
  std::optional<Baseline> baseline;
  if (options.baseline) baseline = read_baseline(*options.baseline);
  Recording recording;
  recording.chip = settings.chip->name;
  recording.cores = settings.cores;
  record(options, settings, recording);
  if (settings.is_strict && recording.failure.empty() && !recording.findings.empty())
    recording.failure = "the simulator gave a warning, and this run is strict";

  if (baseline) recording.comparison = compare(*baseline, recording.summary);
  const bool failed = !recording.failure.empty();
  const bool has_profile = !failed || recording.summary.launches != 0;
  if (options.json) {
    std::fputs(json_report(recording).c_str(), stdout);
  } else if (has_profile) {
    std::fputs(text_report(recording).c_str(), stdout);
  }
  std::fflush(stdout);
  if (has_profile && options.html) save_file(*options.html, html_report(recording));
  if (has_profile && options.trace) save_file(*options.trace, recording.trace.finish());
  if (failed) fmt::print(stderr, "tilecast: error: {}\n", printable(recording.failure));
  return failed ? 1 : 0;
}

}  // namespace tilecast::profile
