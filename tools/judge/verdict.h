// Runs the cases, and reduces what fails to a few small ones.
#pragma once

#include <functional>

#include "tools/judge/cases.h"
#include "tools/judge/compare.h"
#include "tools/judge/input_values.h"
#include "tools/judge/subject.h"

namespace tilecast::judge {

struct WrongElement {
  std::size_t output = 0;
  Shape index;
  std::string expected;
  std::string actual;
  std::optional<Writer> writer;
  std::vector<InputValues> inputs = {};
};

/// What came of one case.
struct Trial {
  Recipe recipe;
  std::string cause;  ///< As in "cache-line" or "unwritten". Empty if it passed.
  std::string message;
  std::optional<tilecast_sim::Finding> finding;
  std::optional<Comparison> numbers;  ///< Of all outputs together, if the call returned.
  std::optional<WrongElement> element;
  std::optional<tilecast_sim::SourceLine> host_line;  ///< Where the host supplied a result.
  std::optional<double> scaled_atol;                  ///< If the failing output had one.
  std::string printed;
  bool broke_limit = false;  ///< Of time or memory, whatever the cause.
  double microseconds = 0;   ///< Modelled, as are the next two.
  double roofline_us = 0;
  std::optional<double> ours_us;
};

struct Fault {
  Trial smallest;
  int cases = 1;
};

struct Verdict {
  std::vector<Trial> trials;
  std::size_t planned = 0;  ///< More than the trials, if a limit ended the run.
  std::vector<Fault> faults;
  std::vector<std::string> warnings;
  std::vector<std::string> unchecked;  ///< What a pass says nothing of.
  std::vector<std::string> built;      ///< The submission's source files.
  std::string chip;
  std::string kept;      ///< Lines on what `--keep` has done.
  bool is_timed = true;  ///< False if the chip has no timing data.
  bool is_strict = false;

  bool passed() const { return faults.empty() && (!is_strict || warnings.empty()); }
};

struct Plan {
  Scope scope;
  std::vector<Recipe> only;  ///< If there are any, they run as they are, with no shrinking.
  Limits limits;
  bool is_strict = false;  ///< A warning fails the submission.
  /// The user has not said how many axes the submission must take.
  bool may_limit_rank = false;
  std::function<void(const std::string&)> show_progress;
  std::function<std::optional<double>(Case)> our_time;  ///< May be empty.
  bool is_ours = false;                                 ///< Then our time is the subject's.
};

/// Throws CannotJudge, unless a fault has been found by then.
Verdict reach_verdict(Problem& problem, Subject& subject, const Plan& plan);

}  // namespace tilecast::judge
