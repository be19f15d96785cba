#include "tools/judge/verdict.h"

#include "api/export/banned_words.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstring>
#include <fstream>
#include <set>
#include <utility>

#include "sim/device/machine/device.h"
#include "sim/listeners/timing/summary.h"
#include "tilecast/error.h"
#include "tools/judge/expectation.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

namespace timing = tilecast_sim::timing;

constexpr std::size_t kMostAxesInCann = 8;
constexpr std::string_view kRulesNote = "tilecast: note: the device rules were not checked: ";
void blame(Trial& trial, std::string cause, std::string message) {
  if (!trial.cause.empty()) return;
  trial.cause = std::move(cause);
  trial.message = std::move(message);
}

void blame(Trial& trial, const Failure& failure) {
  blame(trial, name_of(failure.kind), "the submission " + failure.message);
}

/// An error that came before a crash or a limit is likely its cause, so it keeps the blame.
void weigh_failure(const Failure& failure, Trial& trial) {
  if (!trial.cause.empty()) trial.message += "; then the submission " + failure.message;
  blame(trial, failure);
  trial.broke_limit =
      failure.kind == Failure::Kind::time_limit || failure.kind == Failure::Kind::memory_limit;
}

const char* advice_for(Values values) {
  switch (values) {
    case Values::large:
      return "results are wrong for large values";
    case Values::small:
      return "results are wrong for values near 0";
    case Values::negative:
      return "results are wrong where all values are far below 0";
    case Values::ties:
      return "results are wrong for values that equal each other or a threshold";
    case Values::zeros:
      return "results are wrong where all values are 0";
    default:
      return "results are wrong for infinities, NaN or the integer limits";
  }
}

bool have_one_cause(const Trial& a, const Trial& b) {
  if (a.cause != b.cause) return false;
  if (a.finding && b.finding) return a.finding->repeats(*b.finding);
  if (!a.element || !b.element || !a.element->writer || !b.element->writer) return true;
  return a.element->writer->source == b.element->writer->source;
}

bool has_word(const std::string& line, std::string_view word) {
  const auto is_letter = [&](std::size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_');
  };
  for (auto at = line.find(word); at != std::string::npos; at = line.find(word, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

class Session {
 public:
  Session(Problem& problem, Subject& subject, const Plan& plan)
      : problem_(problem), subject_(subject), plan_(plan) {}

  Verdict judge() {
    verdict_.is_strict = plan_.is_strict;
    verdict_.chip = subject_.chip().name;
    verdict_.is_timed = costs_.has_value();
    verdict_.warnings = problem_.warnings;
    for (const std::string& source : subject_.sources()) find_banned_words(source);
    verdict_.built = subject_.built();
    if (const auto& failure = subject_.compilation().failure) {
      Trial trial;
      blame(trial, *failure);
      trial.printed = subject_.compilation().printed;
      verdict_.faults.push_back({trial, 0});
    } else {
      read_compiler_lines(subject_.compilation().printed);
      try {
        run_cases();
      } catch (const CannotJudge& obstacle) {
        if (verdict_.faults.empty()) throw;
        verdict_.unchecked.push_back(fmt::format("the remaining cases ({})", obstacle.what()));
      }
      note_what_was_left_out();
    }
    return verdict_;
  }

 private:
  void run_cases() {
    const std::vector<Recipe> recipes = choose();
    verdict_.planned = recipes.size();
    for (const Recipe& recipe : recipes) {
      plan_.show_progress(fmt::format("case {} of {}: {}", verdict_.trials.size() + 1,
                                      verdict_.planned, to_text(problem_, recipe)));
      std::optional<Trial> trial = attempt(recipe, verdict_.is_timed && verdict_.faults.empty());
      if (!trial) {
        --verdict_.planned;
        verdict_.unchecked.push_back(to_text(problem_, recipe) +
                                     ", for which the reference has no result");
        continue;
      }
      if (is_excused_by_rank(*trial)) {
        --verdict_.planned;
        warn("rank", fmt::format("{}, in {}; pass --max-rank if the problem needs that many axes",
                                 trial->message, to_text(problem_, recipe)));
        ++refused_by_rank_;
        continue;
      }
      verdict_.trials.push_back(*trial);
      if (!trial->cause.empty()) record(*trial);
      if (trial->broke_limit) break;  // Each further case could take as long.
    }
    if (verdict_.trials.empty()) throw ValueError("none of the problem's cases could be judged");
  }

  /// CANN's own operators take at most eight axes, so a project may say the same.
  bool is_excused_by_rank(const Trial& trial) const {
    const auto is_deep = [](const Shape& shape) { return shape.size() > kMostAxesInCann; };
    return plan_.may_limit_rank && trial.cause == "tiling" &&
           std::ranges::any_of(trial.recipe.shapes, is_deep);
  }

  void note_what_was_left_out() {
    if (!plan_.only.empty()) {
      verdict_.unchecked.emplace_back(plan_.only.size() == 1 ? "any case but this one"
                                                             : "any case but these");
      return;
    }
    if (!problem_.generates_cases) verdict_.unchecked.emplace_back("cases that are not listed");
    if (const auto left = problem_.cases.size() - listed_cases(problem_, plan_.scope).size()) {
      verdict_.unchecked.push_back(
          fmt::format("{} of the listed cases, which the options leave out", left));
    }
    std::vector<std::string_view> types;
    for (const Column& column : problem_.columns) {
      if (std::ranges::count(plan_.scope.columns, column) > 0 && subject_.takes(column)) continue;
      const std::string_view type = name_of(main_type(column));
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
    if (!types.empty())
      verdict_.unchecked.push_back(fmt::format("dtypes {}", fmt::join(types, " ")));
    if (refused_by_rank_ > 0) {
      verdict_.unchecked.push_back(
          fmt::format("{} cases of more than {} axes, which the tiling function refuses",
                      refused_by_rank_, kMostAxesInCann));
    }
    if (problem_.takes_other_types) verdict_.unchecked.emplace_back("other dtypes");
    if (!plan_.scope.broadcasts) verdict_.unchecked.emplace_back("inputs that broadcast");
    for (const Values values : problem_.skipped_values) {
      verdict_.unchecked.push_back(
          fmt::format("values={}, which the problem skips", name_of(values)));
    }
  }

  /// Our compiler's own warnings end with a check's name, and the host compiler's with a flag.
  void read_compiler_lines(const std::string& printed) {
    for (const std::string& line : split(printed, '\n')) {
      if (line.starts_with(kRulesNote) && warned_.insert(line).second) {
        verdict_.unchecked.push_back("the device rules: " + line.substr(kRulesNote.size()));
      }
      const std::size_t mark = line.find(": warning: ");
      if (mark != std::string::npos && line.ends_with(']') && line[line.rfind('[') + 1] != '-') {
        warn(line, std::string(line).erase(mark, std::strlen(": warning")));
      }
    }
  }

  std::vector<Recipe> choose() const {
    if (!plan_.only.empty()) return plan_.only;
    Scope scope = plan_.scope;
    std::erase_if(scope.columns, [&](const Column& column) { return !subject_.takes(column); });
    if (scope.columns.empty()) throw ValueError("the submission takes none of the chosen dtypes");
    std::vector<Recipe> recipes = choose_cases(problem_, scope);
    if (recipes.empty()) {
      throw ValueError(fmt::format(
          "no case fits the limits on shapes; --max-elements is {} and --max-rank is {}",
          scope.max_elements, scope.max_rank));
    }
    return recipes;
  }

  void warn(const std::string& topic, std::string text) {
    if (warned_.insert(topic).second) verdict_.warnings.push_back(std::move(text));
  }

  void find_banned_words(const std::string& source) {
    std::ifstream file(source);
    int number = 1;
    for (std::string line; std::getline(file, line); ++number) {
      for (const char* word : kBannedWords) {
        if (!has_word(line, word)) continue;
        warn(word, fmt::format("{}:{}: CANNJudge is reported to ban the word '{}'", source, number,
                               word));
      }
    }
  }

  void record(const Trial& trial) {
    for (Fault& fault : verdict_.faults) {
      if (!have_one_cause(fault.smallest, trial)) continue;
      ++fault.cases;
      return;
    }
    // Recorded first, so that it stands even if the machine fails while shrinking.
    Trial& smallest = verdict_.faults.emplace_back(Fault{trial}).smallest;
    // The compiler's words come only with the first case that needs the kernel.
    if (!plan_.only.empty() || trial.broke_limit || trial.cause == "compile-error") return;
    smallest = shrink(trial);
    if (passes_alone(smallest)) {
      smallest.message += ", but only after other calls: look for a static or global variable";
    }
  }

  /// Cases share a process, but a replay has its own.
  bool passes_alone(const Trial& trial) {
    subject_.restart();
    const std::optional<Trial> again = attempt(trial.recipe, false);
    return again && again->cause.empty();
  }

  Trial shrink(Trial smallest) {
    constexpr int kMostAttempts = 100;
    plan_.show_progress("shrinking " + to_text(problem_, smallest.recipe));
    std::vector<Recipe> simpler = simpler_cases(problem_, plan_.scope, smallest.recipe);
    std::size_t next = 0;
    for (int i = 0; i < kMostAttempts && next < simpler.size(); ++i) {
      std::optional<Trial> tried = attempt(simpler[next++], false);
      if (!tried) continue;
      Trial& trial = *tried;
      if (trial.broke_limit) break;
      // A case that shows a wrong value says more than one that only breaks a rule.
      if (!have_one_cause(trial, smallest) || (smallest.element && !trial.element)) continue;
      smallest = std::move(trial);
      simpler = simpler_cases(problem_, plan_.scope, smallest.recipe);
      next = 0;
    }
    return smallest;
  }

  /// Empty if the values are ones that the problem was not written for.
  std::vector<Expectation> expectations(const Recipe& recipe, const std::vector<Array>& inputs) {
    const bool is_needed = !plan_.only.empty() || !is_beyond_contest(problem_, recipe.values);
    try {
      std::vector<Expectation> expected = expect(problem_, recipe, inputs);
      const auto is_empty = [](const Expectation& output) { return output.values.count() == 0; };
      if (!is_needed && std::ranges::any_of(expected, is_empty)) return {};
      return expected;
    } catch (const ValueError& error) {
      if (!is_needed) return {};
      throw ValueError(
          fmt::format("{}, in the case '{}'", error.what(), to_text(problem_, recipe)));
    }
  }

  std::optional<Trial> attempt(const Recipe& recipe, bool is_timed) {
    const std::vector<Array> inputs = make_inputs(problem_, recipe, plan_.scope.seed);
    const std::vector<Expectation> expected = expectations(recipe, inputs);
    if (expected.empty()) return std::nullopt;
    const std::vector<Array> actual = outputs_like(expected);
    Case c = call_for(problem_, recipe, inputs, actual);
    c.wants_profiles = is_timed;

    Trial trial;
    trial.recipe = recipe;
    const CaseResult result = subject_.run(c, plan_.limits);
    trial.printed = result.printed;
    weigh_findings(result.seen.findings, trial);
    if (result.failure) {
      weigh_failure(*result.failure, trial);
      return trial;
    }
    read_compiler_lines(result.printed);  // A project's kernels are built as they are needed.
    weigh_observations(result.seen, trial);
    weigh_numbers(c, actual, expected, trial);
    if (auto& wrong = trial.element) {
      wrong->inputs =
          inputs_at(input_names(problem_), inputs, actual[wrong->output].shape(), wrong->index);
    }
    if (is_timed && trial.cause.empty()) add_times(c, result.seen, trial);
    return trial;
  }

  void weigh_findings(const std::vector<tilecast_sim::Finding>& findings, Trial& trial) {
    const std::string name = to_text(problem_, trial.recipe);
    for (const tilecast_sim::Finding& finding : findings) {
      const std::string check(name_of(finding.check));
      if (finding.severity == tilecast_sim::Severity::warning) {
        const std::string place = fmt::format("{}:{}", finding.source.file, finding.source.line);
        warn(place + check,
             fmt::format("{}{} [{}], in {}", finding.source.line > 0 ? place + ": " : "",
                         finding.message, check, name));
      } else if (!trial.finding) {
        trial.finding = finding;
        blame(trial, check, finding.message);
      }
    }
  }

  void weigh_observations(const Observations& seen, Trial& trial) {
    const std::string name = to_text(problem_, trial.recipe);
    if (const auto& work = seen.host_result; work && trial.cause.empty()) {
      blame(trial, "host-result", work->message);
      trial.host_line = work->source;
    } else if (const auto& read = seen.host_read) {
      const std::string place = fmt::format("{}:{}", read->source.file, read->source.line);
      warn(place, fmt::format("{}: {}, in {}", place, read->message, name));
    }
    for (const std::size_t input : seen.changed_inputs) {
      blame(trial, "changed-input", "the kernel changed its input " + problem_.inputs[input].name);
    }
    if (seen.launches != 1) {
      warn(seen.launches == 0 ? "no launch" : "launches",
           fmt::format("{} launches in {}; CANNJudge is reported to demand exactly one",
                       seen.launches, name));
    }
  }

  void weigh_numbers(const Case& c, const std::vector<Array>& actual,
                     const std::vector<Expectation>& expected, Trial& trial) {
    Comparison& all = trial.numbers.emplace();
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const Comparison one =
          compare(actual[i], expected[i].values, expected[i].tolerance, expected[i].leeway);
      all.count += one.count;
      all.wrong += one.wrong;
      all.max_error = std::max(all.max_error, one.max_error);
      if (one.passes || !std::exchange(all.passes, false)) continue;
      const std::int64_t at = one.first_wrong;
      const bool is_poison = actual[i].is_poison(at);
      WrongElement element = {i, coordinates_of(at, actual[i].shape()), expected[i].values.text(at),
                              actual[i].text(at), find_writer(c, i, at)};
      if (is_poison && !element.writer) {
        blame(trial, "unwritten", "part of the output was never written");
      } else if (one.only_last_bit && actual[i].type() != ContestType::f32) {
        blame(trial, "rounding",
              "results are one step off; compute in f32, and round once with CAST_RINT");
      } else if (trial.recipe.values != Values::plain && !has_fault("wrong-value")) {
        blame(trial, "special-value", advice_for(trial.recipe.values));
      }
      blame(trial, "wrong-value", "results differ from the reference");
      trial.element = std::move(element);
      if (expected[i].is_scaled) trial.scaled_atol = expected[i].tolerance.absolute;
    }
    if (all.passes && all.wrong > 0 && trial.cause.empty()) {
      warn("share", fmt::format("{} passes the contest's rule, but {} of {} elements are wrong",
                                to_text(problem_, trial.recipe), all.wrong, all.count));
    }
  }

  bool has_fault(std::string_view cause) const {
    return std::ranges::any_of(verdict_.faults,
                               [&](const Fault& fault) { return fault.smallest.cause == cause; });
  }

  std::optional<Writer> find_writer(Case c, std::size_t output, std::int64_t index) {
    c.wants_profiles = false;
    c.watched = {output, index * size_of(c.outputs[output].type)};
    for (Tensor& tensor : c.outputs) tensor.data = nullptr;
    return subject_.run(c, plan_.limits).seen.writer;
  }

  void add_times(const Case& c, const Observations& seen, Trial& trial) const {
    for (const auto& profile : seen.profiles) trial.microseconds += profile.microseconds;
    // A launch that is too long to record has no profile, and its time is not 0.
    if (std::ssize(seen.profiles) < seen.launches) trial.microseconds = NAN;
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    for (const Tensor& input : c.inputs) read += input.bytes;
    for (const Tensor& output : c.outputs) written += output.bytes;
    if (costs_) trial.roofline_us = timing::roofline_of(read, written, *costs_).microseconds;
    if (plan_.is_ours) {
      trial.ours_us = trial.microseconds;
    } else if (plan_.our_time) {
      trial.ours_us = plan_.our_time(c);
    }
  }

  Problem& problem_;
  Subject& subject_;
  const Plan& plan_;
  const std::optional<timing::Costs> costs_ = timing::costs_of(subject_.chip());
  Verdict verdict_;
  std::set<std::string> warned_;
  int refused_by_rank_ = 0;
};

}  // namespace

Verdict reach_verdict(Problem& problem, Subject& subject, const Plan& plan) {
  return Session(problem, subject, plan).judge();
}

}  // namespace tilecast::judge
