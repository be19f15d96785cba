#include "tools/judge/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "base/source_text.h"
#include "core/describe.h"

namespace tilecast::judge {
namespace {

using profile::printable;

std::string printable_lines(const std::string& text, std::string_view indent = "") {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines.append(indent).append(printable(line)).append("\n");
  }
  return lines;
}

std::string json_string(const std::string& text) {
  std::string result = "\"";
  for (const std::string& line : split(text, '\n')) {
    if (result.size() > 1) result += "\\n";
    for (const char c : printable(line)) result.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
  }
  return result + '"';
}

std::string json_number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::format("{:.6g}", *value) : "null";
}

std::string xml_text(const std::string& text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"").find(c) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

template <class Items, class Write>
std::string bracketed(const Items& items, Write write, const char* separator = ", ") {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : separator) + write(item);
  return "[" + text + "]";
}

std::string index_text(const Shape& index) {
  return bracketed(index, [](std::int64_t i) { return std::to_string(i); });
}

bool has_case(const Trial& trial) { return !trial.recipe.shapes.empty(); }

std::string replay_of(const Report& report, const Trial& trial) {
  return report.command + " --case " + shell_word(to_text(report.problem, trial.recipe));
}

std::string source_text(const tilecast_sim::SourceLine& source) {
  return fmt::format("{}:{}: {}", source.file, source.line,
                     profile::SourceText().line(source.file, source.line));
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
  if (const auto& n = trial.numbers) {
    add("wrong", fmt::format("{} of {} elements, largest error {:.3g}: {} the contest's rule",
                             n->wrong, n->count, n->max_error, n->passes ? "within" : "outside"));
  }
  if (const auto& e = trial.element) {
    const std::string number = report.problem.output_count() > 1 ? std::to_string(e->output) : "";
    add("first", fmt::format("output{}{} is {}, expected {}", number, index_text(e->index),
                             e->actual, e->expected));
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

std::string time_table(const Report& report) {
  std::string text =
      fmt::format("Modelled microseconds, not measured on a card:\n{:>10}{:>10}{:>10}{:>7}  case\n",
                  "yours", "roofline", "tilecast", "wrong");
  for (const Trial& trial : report.verdict.trials) {
    text += fmt::format("{:10.2f}{:10.2f}{:>10}{:7}  {}\n", trial.microseconds, trial.roofline_us,
                        trial.ours_us ? fmt::format("{:.2f}", *trial.ours_us) : "-",
                        trial.numbers.value_or(Comparison()).wrong,
                        to_text(report.problem, trial.recipe));
  }
  if (report.verdict.planned == 1)
    text += printable_lines(report.verdict.trials[0].printed, "  | ");
  return text + "\n";
}

std::string last_line(const Verdict& verdict) {
  const std::int64_t ran = std::ssize(verdict.trials);
  const std::int64_t unrun = static_cast<std::int64_t>(verdict.planned) - ran;
  if (verdict.faults.empty()) return fmt::format("PASSED: {}\n", counted(ran, "case"));
  if (ran == 0) return "FAILED: no case could run\n";
  return fmt::format("FAILED: {} of {}, with {}{}\n", failed_count(verdict), counted(ran, "case"),
                     counted(std::ssize(verdict.faults), "cause"),
                     unrun > 0 ? fmt::format("; {} more did not run", unrun) : "");
}

std::string json_members(const Report& report, const Trial& trial) {
  const auto& n = trial.numbers;
  return fmt::format(R"("case": {}, "cause": {}, "elements": {}, "wrong": {}, "max_error": {})",
                     has_case(trial) ? json_string(to_text(report.problem, trial.recipe)) : "null",
                     trial.cause.empty() ? "null" : json_string(trial.cause),
                     n ? std::to_string(n->count) : "null", n ? std::to_string(n->wrong) : "null",
                     n ? json_number(n->max_error) : "null");
}

std::string json_element(const WrongElement& e) {
  const std::string writer =
      e.writer ? fmt::format(R"({{"core": {}, "file": {}, "line": {}}})", e.writer->core,
                             json_string(e.writer->source.file), e.writer->source.line)
               : "null";
  return fmt::format(
      R"({{"output": {}, "index": {}, "expected": "{}", "actual": "{}", "writer": {}}})", e.output,
      index_text(e.index), e.expected, e.actual, writer);
}

}  // namespace

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '/' || c == '_' || c == '-';
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::string text_report(const Report& report) {
  const Verdict& verdict = report.verdict;
  std::string text = verdict.faults.empty() ? time_table(report) : "";
  for (const auto& [trial, cases] : verdict.faults) {
    text += fmt::format("{}{}: {}\n{}\n", trial.cause,
                        cases > 1 ? fmt::format(" ({} cases)", cases) : "",
                        printable(trial.message), details_of(report, trial));
  }
  for (const std::string& warning : verdict.warnings)
    text += "warning: " + printable(warning) + "\n";
  return text + last_line(verdict);
}

std::string json_report(const Report& report) {
  const bool passed = report.verdict.faults.empty();
  const auto write_fault = [&](const Fault& fault) {
    const Trial& t = fault.smallest;
    return fmt::format(
        R"({{{}, "message": {}, "cases": {}, "finding": {}, "first_wrong": {}, "printed": {}, "replay": {}}})",
        json_members(report, t), json_string(t.message), fault.cases,
        t.finding ? printable(to_json(*t.finding)) : "null",
        t.element ? json_element(*t.element) : "null", json_string(t.printed),
        has_case(t) ? json_string(replay_of(report, t)) : "null");
  };
  const auto write_trial = [&](const Trial& t) {
    const auto time = [&](std::optional<double> us) { return passed ? json_number(us) : "null"; };
    return fmt::format(R"({{{}, "modelled_us": {}, "roofline_us": {}, "tilecast_us": {}}})",
                       json_members(report, t), time(t.microseconds), time(t.roofline_us),
                       time(t.ours_us));
  };
  return fmt::format("{{\"passed\": {},\n\"failures\": {},\n\"warnings\": {},\n\"cases\": {}}}\n",
                     passed, bracketed(report.verdict.faults, write_fault, ",\n  "),
                     bracketed(report.verdict.warnings, json_string, ",\n  "),
                     bracketed(report.verdict.trials, write_trial, ",\n  "));
}

std::string junit_report(const Report& report) {
  const Verdict& verdict = report.verdict;
  const std::string suite = xml_text(printable(report.submission));
  std::vector<Trial> trials = verdict.trials;
  if (trials.empty()) trials.push_back(verdict.faults.at(0).smallest);
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"{}\" tests=\"{}\" "
      "failures=\"{}\">\n",
      suite, trials.size(), verdict.trials.empty() ? 1 : failed_count(verdict));
  for (const Trial& trial : trials) {
    text +=
        fmt::format(R"(  <testcase classname="{}" name="{}">)", suite,
                    has_case(trial) ? xml_text(to_text(report.problem, trial.recipe)) : "compile");
    if (!trial.cause.empty()) {
      text += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", trial.cause,
                          xml_text(printable(trial.message)), xml_text(details_of(report, trial)));
    }
    text += "</testcase>\n";
  }
  return text + "  <system-out>" + xml_text(text_report(report)) + "</system-out>\n</testsuite>\n";
}

}  // namespace tilecast::judge
