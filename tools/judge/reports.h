// A verdict as text, JSON and JUnit XML.
#pragma once

#include "tools/judge/verdict.h"

namespace tilecast::judge {

struct Report {
  const Problem& problem;
  const Verdict& verdict;
  std::string submission;
  std::string command;  ///< With `--case` added, it replays a case.
  bool shows_all_cases = false;
  bool shows_printed = false;  ///< For each case that passes. A lone case always does.
};

/// One of several submissions. It has a report, or else the reason why it was not judged.
struct Entrant {
  std::string submission;
  std::optional<Report> report;
  std::string obstacle;

  bool passed() const { return report && report->verdict.passed(); }
};

std::string text_report(const Report& report);
std::string json_report(const Report& report);
std::string junit_report(const Report& report);

/// The text follows the submissions' own reports.
std::string text_summary(const std::vector<Entrant>& entrants);
std::string json_report(const std::vector<Entrant>& entrants);
std::string junit_report(const std::vector<Entrant>& entrants);

// What the formats share.
bool has_case(const Trial& trial);
std::size_t failed_count(const Verdict& verdict);
std::string replay_of(const Report& report, const Trial& trial);
/// Indented lines on a failed trial.
std::string details_of(const Report& report, const Trial& trial);

}  // namespace tilecast::judge
