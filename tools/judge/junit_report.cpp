#include <fmt/core.h>

#include "base/source_text.h"
#include "tools/judge/reports.h"

namespace tilecast::judge {
namespace {

constexpr const char* kXmlStart = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// The length of the UTF-8 character that starts `text`, if XML 1.0 forbids it, and otherwise 0.
/// `printable` has dealt with control characters, but iconv lets code points past U+10FFFF through.
std::size_t forbidden_length(std::string_view text) {
  if (text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF")) return 3;
  if (text < "\xF4\x90") return 0;
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return length;
}

std::string xml_line(const std::string& line) {
  const std::string text = printable(line);
  std::string result;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t forbidden = forbidden_length(rest);
    if (forbidden > 0) {
      result += '?';
    } else if (std::string_view("<>&\"").find(rest[0]) != std::string_view::npos) {
      result += fmt::format("&#{};", int{rest[0]});
    } else {
      result += rest[0];
    }
    rest.remove_prefix(forbidden > 0 ? forbidden : 1);
  }
  return result;
}

std::string xml_lines(const std::string& text) {
  std::string result;
  for (const std::string& line : split(text, '\n')) result += xml_line(line) + "\n";
  return result;
}

std::string xml_failure(const std::string& type, const std::string& message,
                        const std::string& details) {
  return fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", type, xml_line(message),
                     xml_lines(details));
}

std::string xml_suite(const Report& report) {
  const Verdict& verdict = report.verdict;
  const std::string suite = xml_line(report.submission);
  std::string cases;
  int tests = 0;
  int failures = 0;
  const auto add = [&](const std::string& name, const std::string& failure) {
    cases += fmt::format("  <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", suite,
                         xml_line(name), failure);
    ++tests;
    if (!failure.empty()) ++failures;
  };
  const auto add_trial = [&](const Trial& trial) {
    add(has_case(trial) ? to_text(report.problem, trial.recipe) : "compile",
        trial.cause.empty() ? ""
                            : xml_failure(trial.cause, trial.message, details_of(report, trial)));
  };
  for (const Trial& trial : verdict.trials) add_trial(trial);
  if (verdict.trials.empty()) add_trial(verdict.faults.at(0).smallest);
  if (verdict.is_strict) {
    for (const std::string& warning : verdict.warnings) {
      add("strict", xml_failure("warning", warning, ""));
    }
  }
  return fmt::format(
      "<testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n{}"
      "  <system-out>{}</system-out>\n</testsuite>\n",
      suite, tests, failures, cases, xml_lines(text_report(report)));
}

std::string xml_unjudged_suite(const Entrant& entrant) {
  return fmt::format(R"(<testsuite name="{0}" tests="1" failures="0" errors="1">
  <testcase classname="{0}" name="judge"><error message="not judged">{1}</error></testcase>
</testsuite>
)",
                     xml_line(entrant.submission), xml_lines(entrant.obstacle));
}

}  // namespace

std::string junit_report(const Report& report) { return kXmlStart + xml_suite(report); }

std::string junit_report(const std::vector<Entrant>& entrants) {
  std::string suites;
  for (const Entrant& entrant : entrants) {
    suites += entrant.report ? xml_suite(*entrant.report) : xml_unjudged_suite(entrant);
  }
  return fmt::format("{}<testsuites>\n{}</testsuites>\n", kXmlStart, suites);
}

}  // namespace tilecast::judge
