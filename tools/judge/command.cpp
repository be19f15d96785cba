#include "tools/judge/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "base/output_file.h"
#include "base/toolkit.h"
#include "tilecast/error.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/reports.h"

namespace tilecast::cli {
namespace {

std::unique_ptr<judge::Subject> build_subject(const JudgeOptions& options,
                                              const judge::Problem& problem) {
  return std::make_unique<judge::KernelFile>(options.submission, problem, toolkit_folder(),
                                             options.project);
}

std::unique_ptr<judge::Problem> load_problem(const JudgeOptions& options) {
  if (options.op.empty() == options.problem.empty()) {
    throw ValueError("give either --op with one of our operators, or --problem with a Python file");
  }
  return options.op.empty() ? judge::python_problem(options.problem)
                            : judge::operator_problem(options.op);
}

/// A column goes by the type of its first input that is not a condition.
judge::ContestType main_type(const judge::Column& column) {
  const auto found = std::ranges::find_if(
      column, [](judge::ContestType type) { return type != judge::ContestType::boolean; });
  return found == column.end() ? column.front() : *found;
}

std::vector<judge::Column> choose_columns(const judge::Problem& problem, const std::string& names) {
  std::vector<judge::ContestType> types;
  if (names.empty()) types = problem.usual_types;
  if (names == "all" || (names.empty() && types.empty())) return problem.columns;
  for (const std::string& name : judge::split(names, ',')) types.push_back(judge::type_named(name));
  std::vector<judge::Column> columns;
  for (const judge::ContestType type : types) {
    const std::size_t before = columns.size();
    for (const judge::Column& column : problem.columns) {
      if (main_type(column) == type) columns.push_back(column);
    }
    if (columns.size() == before) {
      throw ValueError(fmt::format("the problem does not take {}", judge::name_of(type)));
    }
  }
  return columns;
}

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{:.78}", text);
}

judge::Plan make_plan(const JudgeOptions& options, const judge::Problem& problem) {
  judge::Plan plan;
  judge::Scope& scope = plan.scope;
  // A project's definition says which dtypes it takes.
  const bool takes_all =
      options.dtypes.empty() && std::filesystem::is_directory(options.submission);
  scope.columns = choose_columns(problem, takes_all ? "all" : options.dtypes);
  scope.broadcasts = !options.no_broadcast;
  scope.max_rank = options.max_rank.value_or(scope.max_rank);
  scope.max_elements = options.max_elements.value_or(scope.max_elements);
  scope.max_last_axis = options.max_last_axis.value_or(scope.max_last_axis);
  scope.multiple = options.multiple_of;
  scope.cores = options.cores;
  scope.seed = options.seed;
  std::int64_t elements = scope.max_elements;
  if (options.only_case) {
    judge::Recipe& only = plan.only.emplace(judge::parse_case(problem, *options.only_case));
    if (only.cores == 0) only.cores = options.cores;
    for (const auto& shape : only.shapes) elements = std::max(elements, judge::count_of(shape));
  }
  plan.limits.time = std::chrono::seconds(options.time_limit.value_or(20 + elements / 100000));
  if (options.memory_limit)
    plan.limits.memory_bytes = std::uint64_t{1024} * 1024 * *options.memory_limit;
  plan.show_progress = show_progress;
  return plan;
}

std::string replay_command(const JudgeOptions& options) {
  std::string command = "tilecast judge " + judge::shell_word(options.submission);
  command += options.op.empty() ? " --problem " + judge::shell_word(options.problem)
                                : " --op " + options.op;
  if (!options.project.type.empty())
    command += " --type " + judge::shell_word(options.project.type);
  for (const auto& path : options.project.includes) command += " -I " + judge::shell_word(path);
  for (const auto& macro : options.project.macros) command += " -D " + judge::shell_word(macro);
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
  const auto problem = load_problem(options);
  const judge::Plan plan = make_plan(options, *problem);
  judge::Verdict verdict;
  try {
    show_progress("compiling");
    verdict = reach_verdict(*problem, *build_subject(options, *problem), plan);
  } catch (...) {
    show_progress("");
    throw;
  }
  show_progress("");

  const judge::Report report = {*problem, verdict, options.submission, replay_command(options)};
  std::fputs((options.json ? json_report(report) : text_report(report)).c_str(), stdout);
  if (options.junit) {
    const std::string xml = junit_report(report);
    OutputFile file(*options.junit, xml.size());
    std::ranges::copy(xml, file.data());
    file.commit();
  }
  return verdict.faults.empty() ? 0 : 1;
}

}  // namespace tilecast::cli
