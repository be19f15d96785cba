#include "tools/judge/reports.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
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

/// Keeps the line breaks, which `printable` would not.
Json json_string(const std::string& text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines.append(lines.empty() ? "" : "\n").append(printable(line));
  }
  return lines;
}

/// With six digits.
Json json_number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return Json::parse(fmt::format("{:.6g}", *value));
}

std::string xml_text(const std::string& text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"").find(c) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

std::string index_text(const Shape& index) { return fmt::format("[{}]", fmt::join(index, ", ")); }

bool has_case(const Trial& trial) { return !trial.recipe.shapes.empty(); }

std::string replay_of(const Report& report, const Trial& trial) {
  return report.command + " --case " + shell_word(to_text(report.problem, trial.recipe));
}

std::string source_text(const tilecast_sim::SourceLine& source) {
  return fmt::format("{}:{}: {}", source.file, source.line,
                     SourceText().line(source.file, source.line));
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

Json json_members(const Report& report, const Trial& trial) {
  const auto& n = trial.numbers;
  return {{"case", has_case(trial) ? json_string(to_text(report.problem, trial.recipe)) : Json()},
          {"cause", trial.cause.empty() ? Json() : json_string(trial.cause)},
          {"elements", n ? Json(n->count) : Json()},
          {"wrong", n ? Json(n->wrong) : Json()},
          {"max_error", n ? json_number(n->max_error) : Json()}};
}

Json json_element(const WrongElement& e) {
  Json writer;
  if (e.writer) {
    writer = {{"core", e.writer->core},
              {"file", json_string(e.writer->source.file)},
              {"line", e.writer->source.line}};
  }
  return {{"output", e.output},
          {"index", std::vector<std::int64_t>(e.index.begin(), e.index.end())},
          {"expected", e.expected},
          {"actual", e.actual},
          {"writer", writer}};
}

Json json_fault(const Report& report, const Fault& fault) {
  const Trial& trial = fault.smallest;
  Json json = json_members(report, trial);
  json["message"] = json_string(trial.message);
  json["cases"] = fault.cases;
  json["finding"] = trial.finding ? Json::parse(to_json(*trial.finding)) : Json();
  json["first_wrong"] = trial.element ? json_element(*trial.element) : Json();
  json["printed"] = json_string(trial.printed);
  json["replay"] = has_case(trial) ? json_string(replay_of(report, trial)) : Json();
  return json;
}

Json json_trial(const Report& report, const Trial& trial) {
  const bool passed = report.verdict.faults.empty();
  Json json = json_members(report, trial);
  json["modelled_us"] = passed ? json_number(trial.microseconds) : Json();
  json["roofline_us"] = passed ? json_number(trial.roofline_us) : Json();
  json["tilecast_us"] = passed ? json_number(trial.ours_us) : Json();
  return json;
}

}  // namespace

std::string text_report(const Report& report) {
  const Verdict& verdict = report.verdict;
  std::string text;
  for (const std::string& file : verdict.built) text += "built: " + printable(file) + "\n";
  if (verdict.faults.empty()) text += time_table(report);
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
  const Verdict& verdict = report.verdict;
  Json json = {{"passed", verdict.faults.empty()}};
  for (const char* list : {"failures", "warnings", "cases", "built"}) json[list] = Json::array();
  for (const Fault& fault : verdict.faults) json["failures"].push_back(json_fault(report, fault));
  for (const std::string& text : verdict.warnings) json["warnings"].push_back(json_string(text));
  for (const std::string& file : verdict.built) json["built"].push_back(json_string(file));
  for (const Trial& trial : verdict.trials) json["cases"].push_back(json_trial(report, trial));
  return json_text(json, 2) + "\n";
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
