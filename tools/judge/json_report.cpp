#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/source_text.h"
#include "tools/judge/reports.h"

namespace tilecast::judge {
namespace {

/// Keeps the line breaks, which `printable` would not.
Json json_string(const std::string& text) {
  std::string lines;
  for (const std::string& line : split(text, '\n')) {
    lines.append(lines.empty() ? "" : "\n").append(printable(line));
  }
  return lines;
}

Json json_strings(const std::vector<std::string>& texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(json_string(text));
  return list;
}

/// With six digits.
Json json_number(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return nullptr;
  return Json::parse(fmt::format("{:.6g}", *value));
}

Json json_members(const Report& report, const Trial& trial) {
  const auto& n = trial.numbers;
  return {{"case", has_case(trial) ? json_string(to_text(report.problem, trial.recipe)) : Json()},
          {"cause", trial.cause.empty() ? Json() : json_string(trial.cause)},
          {"elements", n ? Json(n->count) : Json()},
          {"wrong", n ? Json(n->wrong) : Json()},
          {"max_error", n ? json_number(n->max_error) : Json()}};
}

Json json_inputs(const std::vector<InputValues>& inputs) {
  Json list = Json::array();
  for (const InputValues& input : inputs) {
    Json index = Json::array();
    for (const auto& at : input.index) index.push_back(at ? Json(*at) : Json());
    list.push_back({{"name", json_string(input.name)}, {"index", index}, {"values", input.values}});
  }
  return list;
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
          {"writer", writer},
          {"inputs", json_inputs(e.inputs)}};
}

Json json_fault(const Report& report, const Fault& fault) {
  const Trial& trial = fault.smallest;
  Json json = json_members(report, trial);
  const auto& line = trial.host_line;
  json["message"] = json_string(
      line ? fmt::format("{}:{}: {}", line->file, line->line, trial.message) : trial.message);
  json["cases"] = fault.cases;
  json["finding"] = trial.finding ? Json::parse(to_json(*trial.finding)) : Json();
  json["first_wrong"] = trial.element ? json_element(*trial.element) : Json();
  json["printed"] = json_string(trial.printed);
  json["replay"] = has_case(trial) ? json_string(replay_of(report, trial)) : Json();
  return json;
}

Json json_trial(const Report& report, const Trial& trial) {
  const bool is_timed = report.verdict.is_timed && report.verdict.faults.empty();
  Json json = json_members(report, trial);
  json["modelled_us"] = is_timed ? json_number(trial.microseconds) : Json();
  json["roofline_us"] = is_timed ? json_number(trial.roofline_us) : Json();
  json["tilecast_us"] = is_timed ? json_number(trial.ours_us) : Json();
  return json;
}

Json json_verdict(const Report& report) {
  const Verdict& verdict = report.verdict;
  Json json = {{"passed", verdict.passed()},
               {"chip", verdict.chip},
               {"failures", Json::array()},
               {"warnings", json_strings(verdict.warnings)},
               {"built", json_strings(verdict.built)},
               {"not_checked", json_strings(verdict.unchecked)},
               {"cases", Json::array()}};
  for (const Fault& fault : verdict.faults) json["failures"].push_back(json_fault(report, fault));
  for (const Trial& trial : verdict.trials) json["cases"].push_back(json_trial(report, trial));
  return json;
}

}  // namespace

std::string json_report(const Report& report) { return json_text(json_verdict(report), 2) + "\n"; }

std::string json_report(const std::vector<Entrant>& entrants) {
  Json json = {{"passed", std::ranges::all_of(entrants, &Entrant::passed)},
               {"submissions", Json::array()}};
  for (const Entrant& entrant : entrants) {
    json["submissions"].push_back(
        {{"submission", json_string(entrant.submission)},
         {"report", entrant.report ? json_verdict(*entrant.report) : Json()},
         {"error", entrant.report ? Json() : json_string(entrant.obstacle)}});
  }
  return json_text(json, 2) + "\n";
}

}  // namespace tilecast::judge
