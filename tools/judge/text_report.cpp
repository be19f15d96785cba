#include "tools/judge/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/shell.h"
#include "base/source_text.h"
#include "core/describe.h"

namespace tilecast::judge {
namespace {

std::string printable_lines(const std::string& text, std::string_view indent = "") {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines.append(indent).append(printable(line)).append("\n");
  }
  return lines;
}

std::string index_text(const Shape& index) { return fmt::format("[{}]", fmt::join(index, ", ")); }

std::string source_text(const tilecast_sim::SourceLine& source) {
  return fmt::format("{}:{}: {}", source.file, source.line,
                     SourceText().line(source.file, source.line));
}

std::string time_row(const Trial& trial, const std::string& name) {
  return fmt::format("{:10.2f}{:10.2f}{:>10}{:7}  {}\n", trial.microseconds, trial.roofline_us,
                     trial.ours_us ? fmt::format("{:.2f}", *trial.ours_us) : "-",
                     trial.numbers.value_or(Comparison()).wrong, name);
}

Trial sum_of(const std::vector<Trial>& trials) {
  Trial sum;
  Comparison& numbers = sum.numbers.emplace();
  double ours = 0;
  for (const Trial& trial : trials) {
    sum.microseconds += trial.microseconds;
    sum.roofline_us += trial.roofline_us;
    ours += trial.ours_us.value_or(NAN);
    numbers.wrong += trial.numbers.value_or(Comparison()).wrong;
  }
  if (!std::isnan(ours)) sum.ours_us = ours;
  return sum;
}

std::string time_table(const Report& report) {
  constexpr std::size_t kSlowest = 5;
  std::vector<Trial> rows = report.verdict.trials;
  const std::size_t count = rows.size();
  if (!report.shows_all_cases && count > kSlowest) {
    // A launch that is too long to record has no time.
    std::ranges::stable_sort(rows, std::greater(), [](const Trial& trial) {
      return std::isnan(trial.microseconds) ? HUGE_VAL : trial.microseconds;
    });
    rows.resize(kSlowest);
  }
  std::string text =
      fmt::format("Modelled microseconds, not measured on a card:\n{:>10}{:>10}{:>10}{:>7}  case\n",
                  "yours", "roofline", "tilecast", "wrong");
  for (const Trial& trial : rows) text += time_row(trial, to_text(report.problem, trial.recipe));
  if (rows.size() == count) return text;
  return text +
         time_row(sum_of(report.verdict.trials), fmt::format("all {} cases together", count)) +
         fmt::format("These are the {} slowest cases. --all-cases shows every case.\n", kSlowest);
}

std::string passed_cases(const Report& report) {
  const Verdict& verdict = report.verdict;
  std::string text = verdict.is_timed
                         ? time_table(report)
                         : verdict.chip + " has no timing data, so no time is modelled.\n";
  for (const Trial& trial : verdict.trials) {
    if (trial.printed.empty() || (verdict.planned > 1 && !report.shows_printed)) continue;
    if (verdict.planned > 1) text += to_text(report.problem, trial.recipe) + " printed:\n";
    text += printable_lines(trial.printed, "  | ");
  }
  return text + "\n";
}

std::string last_line(const Verdict& verdict) {
  const std::int64_t ran = std::ssize(verdict.trials);
  const std::int64_t unrun = static_cast<std::int64_t>(verdict.planned) - ran;
  if (verdict.passed()) return fmt::format("PASSED: {}\n", counted(ran, "case"));
  if (verdict.faults.empty()) {
    return fmt::format("FAILED: {} right, but --strict allows no warning\n", counted(ran, "case"));
  }
  if (ran == 0) return "FAILED: no case could run\n";
  return fmt::format("FAILED: {} of {}, with {}{}\n", failed_count(verdict), counted(ran, "case"),
                     counted(std::ssize(verdict.faults), "cause"),
                     unrun > 0 ? fmt::format("; {} more did not run", unrun) : "");
}

}  // namespace

bool has_case(const Trial& trial) { return !trial.recipe.shapes.empty(); }

std::string replay_of(const Report& report, const Trial& trial) {
  return report.command + " --case " + shell_word(to_text(report.problem, trial.recipe));
}

std::string details_of(const Report& report, const Trial& trial) {
  std::string text;
  const auto add = [&text](const char* label, const std::string& value) {
    text += fmt::format("  {:<8}{}\n", label, printable(value));
  };
  if (has_case(trial)) add("case", to_text(report.problem, trial.recipe));
  if (trial.finding) {
    add("at", source_text(trial.finding->source));
    for (const std::string& note : trial.finding->notes) add("", note);
  }
  if (trial.host_line) add("at", source_text(*trial.host_line));
  if (const auto& n = trial.numbers) {
    add("wrong", fmt::format("{} of {} elements, largest error {:.3g}: {} the tolerance", n->wrong,
                             n->count, n->max_error, n->passes ? "within" : "outside"));
  }
  if (trial.scaled_atol) {
    add("", fmt::format("atol is {:.3g} here, or a constant would pass", *trial.scaled_atol));
  }
  if (const auto& e = trial.element) {
    const std::string number = report.problem.output_count() > 1 ? std::to_string(e->output) : "";
    add("first", fmt::format("output{}{} is {}, expected {}", number, index_text(e->index),
                             e->actual, e->expected));
    for (const InputValues& input : e->inputs) add("input", to_text(input));
    add("writer", e->writer
                      ? fmt::format("core {}, {}", e->writer->core, source_text(e->writer->source))
                      : "no core wrote it");
  }
  if (has_case(trial)) add("replay", replay_of(report, trial));
  return text + printable_lines(trial.printed, "  | ");
}

std::size_t failed_count(const Verdict& verdict) {
  return std::ranges::count_if(verdict.trials, [](const Trial& t) { return !t.cause.empty(); });
}

std::string text_report(const Report& report) {
  const Verdict& verdict = report.verdict;
  std::string text = verdict.faults.empty() ? passed_cases(report) : "";
  for (const auto& [trial, cases] : verdict.faults) {
    text += fmt::format("{}{}: {}\n{}\n", trial.cause,
                        cases > 1 ? fmt::format(" ({} cases)", cases) : "",
                        printable(trial.message), details_of(report, trial));
  }
  const auto list = [&text](const char* label, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) text += fmt::format("{}: {}\n", label, printable(line));
  };
  list("built", verdict.built);
  if (verdict.faults.empty()) list("not checked", verdict.unchecked);
  list("warning", verdict.warnings);
  return text + last_line(verdict);
}

std::string text_summary(const std::vector<Entrant>& entrants) {
  std::string text;
  for (const Entrant& entrant : entrants) {
    text += printable(entrant.submission) + ": " +
            (entrant.report ? last_line(entrant.report->verdict) : "NOT JUDGED\n");
  }
  return text + fmt::format("{} of {} submissions passed\n",
                            std::ranges::count_if(entrants, &Entrant::passed), entrants.size());
}

}  // namespace tilecast::judge
