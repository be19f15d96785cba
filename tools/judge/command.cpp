#include "tools/judge/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/cache.h"
#include "base/output_file.h"
#include "base/shell.h"
#include "base/source_text.h"
#include "tilecast/error.h"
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
  if (options.dtypes.empty() && options.only_case) {
    return formula_problem(callee, dtypes_of_case(callee.input_names(), *options.only_case));
  }
  return formula_problem(callee, wanted_dtypes(options));
}

std::vector<Column> choose_columns(const Problem& problem, const std::string& names) {
  if (problem.takes_other_types) return problem.columns;
  std::vector<ContestType> types;
  if (names.empty()) types = problem.usual_types;
  if (names == "all" || (names.empty() && types.empty())) return problem.columns;
  for (const std::string& name : split(names, ',')) types.push_back(type_named(name));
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
  plan.may_limit_rank = !options.max_rank && !options.only_case;
  scope.max_elements = options.max_elements.value_or(scope.max_elements);
  scope.max_last_axis = options.max_last_axis.value_or(scope.max_last_axis);
  scope.multiple = options.multiple_of;
  scope.cores = options.cores;
  scope.seed = options.seed;
  std::int64_t elements = scope.max_elements;
  if (options.only_case) {
    Recipe& only = plan.only.emplace(parse_case(problem, *options.only_case));
    if (only.cores == 0) only.cores = options.cores;
    for (const auto& shape : only.shapes) elements = std::max(elements, count_of(shape));
  }
  plan.limits.time = std::chrono::seconds(options.time_limit.value_or(20 + elements / 100000));
  if (options.memory_limit)
    plan.limits.memory_bytes = std::uint64_t{1024} * 1024 * *options.memory_limit;
  const char* strict = std::getenv("TILECAST_SIM_STRICT");
  plan.is_strict = options.strict || (strict != nullptr && std::string_view(strict) == "1");
  plan.show_progress = show_progress;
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
  std::vector<Column> columns = plan.only ? std::vector(1, plan.only->column) : plan.scope.columns;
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
  for (const std::string& input : {options.submission, options.problem}) {
    if (std::filesystem::equivalent(path, input, ignored)) {
      throw ValueError("--junit would overwrite '" + input + "'");
    }
  }
  if (path == "-" || path == "/dev/stdout")
    throw ValueError("standard output is taken by the report");
  if (!std::filesystem::is_other(path, ignored)) const OutputFile trial(path, 0);
}

}  // namespace

int judge_command(const JudgeOptions& options) {
  if (options.junit) check_junit_path(options, *options.junit);
  if (!options.chip.empty()) choose_chip(options.chip);
  const auto problem = load_problem(options);
  Plan plan = make_plan(options, *problem);
  Verdict verdict;
  try {
    show_progress("compiling");
    const auto subject = build_subject(options, *problem);
    plan.scope.chip_cores = subject->chip().vector_cores;
    compare_with_ours(options, *problem, *subject, plan);
    verdict = reach_verdict(*problem, *subject, plan);
  } catch (const CannotJudge& obstacle) {
    show_progress("");
    // It may quote the compiler, so it has several lines.
    std::fputs("tilecast: ", stderr);
    for (const std::string& line : split(obstacle.what(), '\n')) {
      fmt::print(stderr, "{}\n", printable(line));
    }
    return 2;
  } catch (...) {
    show_progress("");
    throw;
  }
  show_progress("");

  const Report report = {*problem, verdict, options.submission, replay_command(options)};
  std::fputs((options.json ? json_report(report) : text_report(report)).c_str(), stdout);
  if (options.junit) save_file(*options.junit, junit_report(report));
  return verdict.passed() ? 0 : 1;
}

}  // namespace tilecast::judge
