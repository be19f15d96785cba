// A user's kernel, on an operator's operands or on a case of their own problem.
#include <fmt/core.h>

#include <cstdio>

#include "sim/listeners/timing/summary.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/values.h"
#include "tools/profile/recording.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

std::uint64_t bytes_of(const std::vector<judge::Tensor>& tensors) {
  std::uint64_t bytes = 0;
  for (const judge::Tensor& tensor : tensors) bytes += tensor.bytes;
  return bytes;
}

judge::Case case_of(judge::Problem& problem, const judge::Recipe& recipe,
                    const std::vector<judge::Array>& inputs) {
  judge::Case c;
  for (const judge::Array& input : inputs) {
    const std::string& name = problem.inputs[c.inputs.size()].name;
    c.inputs.emplace_back(input.tensor()).name = "the input " + name;
  }
  // Only the reference knows the outputs' shapes.
  for (const judge::Array& output : problem.reference(recipe.column, inputs, recipe.attributes)) {
    c.outputs.emplace_back(output.tensor()).data = nullptr;
  }
  c.attributes = recipe.attributes;
  return c;
}

}  // namespace

void add_findings(const std::vector<sim::Finding>& findings, Recording& recording) {
  for (const sim::Finding& finding : findings) {
    std::fputs(to_text(finding).c_str(), stderr);
    recording.findings.push_back(to_json(finding));
    if (finding.severity == sim::Severity::error) recording.failure = kSimulatorError;
  }
}

void follow_chip(const judge::Submission& submission, int cores, judge::Case& c,
                 Recording& recording) {
  const sim::Chip& chip = submission.chip();
  if (c.chip == chip.name) return;
  judge::choose_chip(chip.name);
  recording.chip = c.chip = chip.name;
  recording.cores = c.cores = cores != 0 ? cores : sim::settings_from_environment().cores;
  if (const auto costs = sim::timing::costs_of(chip)) {
    recording.roofline_us =
        sim::timing::roofline_of(bytes_of(c.inputs), bytes_of(c.outputs), *costs).microseconds;
  }
}

void record_case(const std::string& source, judge::Submission& submission, judge::Case c,
                 Recording& recording) {
  require_timing_data(submission.chip());
  c.wants_profiles = true;
  c.detail = recording.detail;
  c.on_profile = recording.on_launch;
  judge::Limits limits = {.time = std::chrono::minutes(10)};
  limits.memory_bytes += 2 * (bytes_of(c.inputs) + bytes_of(c.outputs));

  const judge::CaseResult result = submission.run(c, limits);
  std::fwrite(result.printed.data(), 1, result.printed.size(), stderr);
  if (result.failure) {
    recording.failure = fmt::format("'{}' {}", source, result.failure->message);
  } else if (result.seen.launches == 0 && bytes_of(c.outputs) != 0) {
    recording.failure = fmt::format("'{}' launched no kernel for these operands", source);
  }
  add_findings(result.seen.findings, recording);
}

void record_problem(const ProfileOptions& options, const sim::Settings& settings,
                    Recording& recording) {
  const std::string file = options.problem.value_or("");
  const std::string source = options.kernel.value_or("");
  const auto problem = judge::python_problem(file);
  const judge::Recipe recipe = judge::parse_case(*problem, options.problem_case.value_or(""));
  recording.subject =
      fmt::format("--problem {} --case '{}' --kernel {}", file, to_text(*problem, recipe), source);
  const std::vector<judge::Array> inputs = judge::make_inputs(*problem, recipe, 0);
  judge::Case c = case_of(*problem, recipe, inputs);
  c.chip = settings.chip->name;
  recording.cores = c.cores = recipe.cores != 0 ? recipe.cores : settings.cores;
  if (const auto costs = sim::timing::costs_of(*settings.chip)) {
    recording.roofline_us =
        sim::timing::roofline_of(bytes_of(c.inputs), bytes_of(c.outputs), *costs).microseconds;
  }
  judge::Submission submission(source, judge::KernelFile::interface_of(*problem, options.project),
                               options.toolkit);
  follow_chip(submission, recipe.cores, c, recording);
  record_case(source, submission, c, recording);
}

}  // namespace tilecast::profile
