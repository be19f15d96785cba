#include "tools/judge/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>

#include "api/type_choices.h"
#include "base/cache.h"
#include "base/output_file.h"
#include "base/shell.h"
#include "base/source_text.h"
#include "tilecast/error.h"
#include "tools/judge/keep.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/own_kernel.h"
#include "tools/judge/reports.h"

namespace tilecast::judge {
namespace {

std::unique_ptr<Subject> build_subject(const JudgeOptions& options, const Problem& problem) {
  return std::make_unique<KernelFile>(options.submission, problem, options.toolkit,
                                      options.project);
}

/// A project's definition says which dtypes it takes.
std::string wanted_dtypes(const JudgeOptions& options) {
  const bool takes_all =
      options.dtypes.empty() && std::filesystem::is_directory(options.submission);
  return takes_all ? "all" : options.dtypes;
}

std::unique_ptr<Problem> load_problem(const JudgeOptions& options) {
  if (options.op.empty() == options.problem.empty()) {
    throw ValueError(
        "give either --op with an operator or a formula, or --problem with a Python file");
  }
  if (options.op.empty()) return python_problem(options.problem);
  const Callee callee(options.op);
  if (callee.op() != nullptr) return operator_problem(options.op);
  if (options.dtypes.empty() && !options.cases.empty()) {
    std::set<std::string> entries;
    for (const std::string& text : options.cases) {
      entries.insert(dtypes_of_case(callee.input_names(), text));
    }
    return formula_problem(callee, fmt::format("{}", fmt::join(entries, ",")));
  }
  return formula_problem(callee, wanted_dtypes(options));
}

std::vector<Column> choose_columns(const Problem& problem, const std::string& names) {
  if (problem.takes_other_types) return problem.columns;
  std::vector<ContestType> types;
  if (names.empty()) types = problem.usual_types;
  if (names == "all" || (names.empty() && types.empty())) return problem.columns;
  for (const std::string& name : split_entries(names)) types.push_back(type_named(name));
  std::vector<Column> columns;
  for (const ContestType type : types) {
    const std::size_t before = columns.size();
    for (const Column& column : problem.columns) {
      if (main_type(column) == type) columns.push_back(column);
    }
    if (columns.size() == before) {
      throw ValueError(fmt::format("the problem does not take {}", name_of(type)));
    }
  }
  return columns;
}

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{:.78}", text);
}

Plan make_plan(const JudgeOptions& options, const Problem& problem) {
  Plan plan;
  Scope& scope = plan.scope;
  scope.columns = choose_columns(problem, wanted_dtypes(options));
  scope.broadcasts = !options.no_broadcast;
  scope.max_rank = options.max_rank.value_or(scope.max_rank);
  plan.may_limit_rank = !options.max_rank && options.cases.empty();
  scope.max_listed_rank = options.max_rank.value_or(scope.max_listed_rank);
  scope.max_listed_elements = options.max_elements.value_or(scope.max_listed_elements);
  scope.max_elements = options.max_elements.value_or(scope.max_elements);
  scope.max_last_axis = options.max_last_axis.value_or(scope.max_last_axis);
  scope.multiple = options.multiple_of;
  scope.cores = options.cores;
  scope.seed = options.seed;
  std::int64_t elements = scope.max_elements;
  for (const std::string& text : options.cases) {
    Recipe& only = plan.only.emplace_back(parse_case(problem, text));
    if (only.cores == 0) only.cores = options.cores;
  }
  for (const Recipe& recipe : plan.only.empty() ? listed_cases(problem, scope) : plan.only) {
    for (const auto& shape : recipe.shapes) elements = std::max(elements, count_of(shape));
  }
  plan.limits.time = std::chrono::seconds(options.time_limit.value_or(20 + elements / 100000));
  if (options.memory_limit)
    plan.limits.memory_bytes = std::uint64_t{1024} * 1024 * *options.memory_limit;
  const char* strict = std::getenv("TILECAST_SIM_STRICT");
  plan.is_strict = options.strict || (strict != nullptr && std::string_view(strict) == "1");
  const std::string name = options.submissions.size() > 1 ? options.submission + ": " : "";
  plan.show_progress = [name](const std::string& text) { show_progress(printable(name) + text); };
  return plan;
}

bool is_our_export(const std::string& path, const Problem& problem,
                   const std::vector<Column>& columns, std::string_view chip) {
  try {
    const std::optional<std::string> text = problem.our_source(columns, chip);
    return text && holds(path, *text);
  } catch (const Error&) {
    return false;
  }
}

void compare_with_ours(const JudgeOptions& options, const Problem& problem, const Subject& subject,
                       Plan& plan) {
  std::vector<Column> columns = plan.only.empty() ? plan.scope.columns : std::vector<Column>();
  for (const Recipe& recipe : plan.only) {
    if (std::ranges::count(columns, recipe.column) == 0) columns.push_back(recipe.column);
  }
  std::erase_if(columns, [&](const Column& column) { return !subject.takes(column); });
  plan.is_ours = is_our_export(options.submission, problem, columns, subject.chip().name);
  plan.our_time =
      own_timer(problem, std::move(columns), subject.chip().name, options.toolkit, plan.limits);
}

/// A replay is one line, but a formula may have several.
std::string problem_words(const JudgeOptions& options) {
  if (options.op.empty()) return " --problem " + shell_word(options.problem);
  const Callee callee(options.op);
  if (callee.op() != nullptr) return " --op " + options.op;
  const bool is_one_line = printable(options.op) == options.op;
  return " --op " + shell_word(is_one_line ? options.op : to_text(callee.fused()->graph())) +
         (options.dtypes.empty() ? "" : " --dtypes " + shell_word(options.dtypes));
}

std::string replay_command(const JudgeOptions& options) {
  std::string command = "tilecast judge " + shell_word(options.submission) + problem_words(options);
  if (!options.project.type.empty()) command += " --type " + shell_word(options.project.type);
  for (const auto& path : options.project.includes) command += " -I " + shell_word(path);
  for (const auto& macro : options.project.macros) command += " -D " + shell_word(macro);
  if (options.project.skips_device_rules) command += " --no-device-rules";
  if (!options.chip.empty()) command += " --chip " + shell_word(options.chip);
  if (options.seed != 0) command += fmt::format(" --seed {}", options.seed);
  if (options.time_limit) command += fmt::format(" --time-limit {}", *options.time_limit);
  if (options.memory_limit) command += fmt::format(" --memory-limit {}", *options.memory_limit);
  return command;
}

/// Before the run, which may be long.
void check_junit_path(const JudgeOptions& options, const std::string& path) {
  std::error_code ignored;
  std::vector<std::string> inputs = options.submissions;
  inputs.push_back(options.problem);
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(path, input, ignored)) {
      throw ValueError("--junit would overwrite '" + input + "'");
    }
  }
  if (path == "-" || path == "/dev/stdout")
    throw ValueError("standard output is taken by the report");
  if (!std::filesystem::is_other(path, ignored)) const OutputFile trial(path, 0);
}

Verdict judge_submission(const JudgeOptions& options, Problem& problem, Plan plan) {
  try {
    plan.show_progress("compiling");
    const auto subject = build_subject(options, problem);
    plan.scope.chip_cores = subject->chip().vector_cores;
    compare_with_ours(options, problem, *subject, plan);
    Verdict verdict = reach_verdict(problem, *subject, plan);
    if (options.keep) verdict.kept = keep_case(options, problem, *subject, plan, verdict);
    show_progress("");
    return verdict;
  } catch (...) {
    show_progress("");
    throw;
  }
}

Report report_of(const JudgeOptions& options, const Problem& problem, const Verdict& verdict) {
  const bool has_cases = !options.cases.empty();
  return {problem,
          verdict,
          options.submission,
          replay_command(options),
          options.all_cases || has_cases,
          has_cases};
}

/// It may quote the compiler, so it has several lines.
void print_obstacle(const std::string& obstacle) {
  std::fputs("tilecast: ", stderr);
  for (const std::string& line : split(obstacle, '\n')) fmt::print(stderr, "{}\n", printable(line));
}

int judge_one(JudgeOptions options) {
  options.submission = options.submissions.at(0);
  const auto problem = load_problem(options);
  Verdict verdict;
  try {
    verdict = judge_submission(options, *problem, make_plan(options, *problem));
  } catch (const CannotJudge& obstacle) {
    print_obstacle(obstacle.what());
    return 2;
  }
  const Report report = report_of(options, *problem, verdict);
  std::fputs((options.json ? json_report(report) : text_report(report)).c_str(), stdout);
  std::fflush(stdout);
  std::fputs(verdict.kept.c_str(), stderr);
  if (options.junit) save_file(*options.junit, junit_report(report));
  return verdict.passed() ? 0 : 1;
}

/// A failure outranks a submission that was not judged.
int status_of(const std::vector<Entrant>& entrants) {
  const auto has_failed = [](const Entrant& e) { return e.report && !e.passed(); };
  if (std::ranges::any_of(entrants, has_failed)) return 1;
  return std::ranges::all_of(entrants, &Entrant::passed) ? 0 : 2;
}

/// What stops one submission does not stop the others.
int judge_several(JudgeOptions options) {
  std::vector<std::unique_ptr<Problem>> problems;
  std::list<Verdict> verdicts;  // Reports refer to them.
  std::vector<Entrant> entrants;
  for (const std::string& submission : options.submissions) {
    options.submission = submission;
    // Python starts slowly, but a formula's dtypes depend on the submission.
    if (problems.empty() || !options.op.empty()) problems.push_back(load_problem(options));
    Problem& problem = *problems.back();
    const Plan plan = make_plan(options, problem);
    Entrant& entrant = entrants.emplace_back();
    entrant.submission = submission;
    try {
      verdicts.push_back(judge_submission(options, problem, plan));
    } catch (const std::exception& obstacle) {
      entrant.obstacle = obstacle.what();
      print_obstacle(submission + ": " + entrant.obstacle);
      continue;
    }
    const Report& report = entrant.report.emplace(report_of(options, problem, verdicts.back()));
    if (!options.json) fmt::print("== {}\n{}\n", printable(submission), text_report(report));
    std::fflush(stdout);
  }
  std::fputs((options.json ? json_report(entrants) : text_summary(entrants)).c_str(), stdout);
  if (options.junit) save_file(*options.junit, junit_report(entrants));
  return status_of(entrants);
}

}  // namespace

int judge_command(const JudgeOptions& options) {
  if (options.junit) check_junit_path(options, *options.junit);
  if (options.keep && options.submissions.size() > 1)
    throw ValueError("--keep takes one submission");
  if (options.keep) check_keep_folder(*options.keep, options.toolkit);
  if (!options.chip.empty()) choose_chip(options.chip);
  return options.submissions.size() == 1 ? judge_one(options) : judge_several(options);
}

}  // namespace tilecast::judge
