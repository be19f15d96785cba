// Runs the cases, and reduces what fails to a few small ones.
#pragma once

#include <functional>

#include "tools/judge/cases.h"
#include "tools/judge/compare.h"
#include "tools/judge/subject.h"

namespace tilecast::judge {

struct WrongElement {
  std::size_t output = 0;
  Shape index;
  std::string expected;
  std::string actual;
  std::optional<Writer> writer;
};

/// What came of one case.
struct Trial {
  Recipe recipe;
  std::string cause;  ///< As in "cache-line" or "unwritten". Empty if it passed.
  std::string message;
  std::optional<tilecast_sim::Finding> finding;
  std::optional<Comparison> numbers;  ///< Of all outputs together, if the call returned.
  std::optional<WrongElement> element;
  std::string printed;
  double microseconds = 0;  ///< Modelled, as are the next two.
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
  std::vector<std::string> built;  ///< The sources that were chosen from a project.
};

struct Plan {
  Scope scope;
  std::optional<Recipe> only;  ///< Runs as it is, with no shrinking.
  Limits limits;
  std::function<void(const std::string&)> show_progress;
};

Verdict reach_verdict(Problem& problem, Subject& subject, const Plan& plan);

}  // namespace tilecast::judge
