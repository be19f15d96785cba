// Runs what is to be profiled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/device/machine/settings.h"
#include "sim/listeners/timing/profile.h"
#include "tools/judge/submission.h"
#include "tools/profile/baseline.h"
#include "tools/profile/command.h"
#include "tools/profile/summary.h"
#include "tools/profile/trace.h"

namespace tilecast::profile {

struct Recording {
  // What is asked of the run.
  tilecast_sim::Detail detail{};
  tilecast_sim::ProfileSink on_launch;

  std::string subject;
  /// For our own kernels: "exported" with the path of that file, or "walked" with the reason.
  std::string form;
  std::string form_detail;
  std::string chip;
  int cores = 0;
  /// For an operator call, from its operands. A program's comes from what its launches touch.
  std::optional<double> roofline_us;
  std::vector<std::string> findings;  ///< Each is JSON. They have been shown on standard error.
  std::string failure;                ///< Empty if all went well.

  Summary summary;
  Trace trace;
  std::optional<Comparison> comparison;
};

/// The failure of a run in which a check found an error.
inline constexpr const char* kSimulatorError =
    "the simulator found an error, so the modelled times may mislead";

/// Throws ValueError for a chip that has none.
void require_timing_data(const tilecast_sim::Chip& chip);

/// Shows them on standard error too.
void add_findings(const std::vector<tilecast_sim::Finding>& findings, Recording& recording);

/// Runs our kernel for an operator or a formula, or the one that the options name.
void record_call(const ProfileOptions& options, const tilecast_sim::Settings& settings,
                 Recording& recording);
void record_problem(const ProfileOptions& options, const tilecast_sim::Settings& settings,
                    Recording& recording);
void record_program(const ProfileOptions& options, const tilecast_sim::Settings& settings,
                    Recording& recording);

/// A project that is not for the default chip runs on its own. `cores` is 0 unless the case has
/// some.
void follow_chip(const judge::Submission& submission, int cores, judge::Case& c,
                 Recording& recording);

/// Runs a user's kernel on a case that has its tensors, attributes and cores.
void record_case(const std::string& source, judge::Submission& submission, judge::Case c,
                 Recording& recording);

}  // namespace tilecast::profile
