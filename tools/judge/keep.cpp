#include "tools/judge/keep.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "api/export/project_files.h"
#include "base/output_file.h"
#include "base/shell.h"
#include "base/source_text.h"
#include "tilecast/error.h"
#include "tools/judge/expectation.h"
#include "tools/judge/kept_case.h"
#include "tools/judge/kernel_file.h"
#include "tools/judge/values.h"

namespace tilecast::judge {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProgramName = "case";
constexpr const char* kScriptName = "tilecast_gdb.py";

std::string gdb_script(const std::string& toolkit) {
  return read_file(toolkit + "/libexec/" + kScriptName);
}

template <class IsOurs>
void check_file(const fs::path& path, IsOurs is_ours) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status) || (fs::is_regular_file(status) && is_ours(read_file(path)))) return;
  throw ValueError(fmt::format("--keep would overwrite '{}'", path.string()));
}

std::string contents_of(const Array& array) {
  const Tensor tensor = array.tensor();
  return {static_cast<const char*>(tensor.data), tensor.bytes};
}

/// The program cannot work out excuses, so an excused value becomes the expected one.
void adopt_excused(const Array& actual, Expectation& expected) {
  if (!expected.leeway.excuse) return;
  Array values = expected.values;
  Leeway leeway = expected.leeway;
  leeway.excuse = [&](const Array& got, std::int64_t index, const Tolerance& tolerance) {
    const bool is_excused = expected.leeway.excuse(got, index, tolerance);
    if (is_excused) values.set(index, got.bits(index));
    return is_excused;
  };
  compare(actual, expected.values, expected.tolerance, leeway);
  expected.values = values;
}

void add_tensors(Problem& problem, Subject& subject, const Plan& plan, const Trial& trial,
                 KeptCase& kept) {
  const std::vector<Array> inputs = make_inputs(problem, trial.recipe, plan.scope.seed);
  std::vector<Expectation> expected = expect(problem, trial.recipe, inputs);
  const std::vector<Array> actual = outputs_like(expected);
  kept.call = call_for(problem, trial.recipe, inputs, actual);
  const bool has_returned = trial.numbers && !subject.run(kept.call, plan.limits).failure;
  kept.names = input_names(problem);
  for (const Array& input : inputs) kept.inputs.push_back(contents_of(input));
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (has_returned) adopt_excused(actual[i], expected[i]);
    const Leeway& leeway = expected[i].leeway;
    kept.outputs.push_back({contents_of(expected[i].values), expected[i].tolerance, leeway.errors,
                            leeway.nan_matches_infinity});
  }
}

/// The number of threads changes no result, and a debugger may want another.
std::vector<std::string> simulator_variables(const std::string& chip) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (text.starts_with("TILECAST_SIM_") && !text.starts_with("TILECAST_SIM_THREADS=")) {
      variables.emplace_back(text);
    }
  }
  variables.insert(variables.end(), {"TILECAST_SIM_CHIP=" + chip, "TILECAST_SIM_STRICT="});
  return variables;
}

KeptCase describe_case(const JudgeOptions& options, const Problem& problem, const Plan& plan,
                       const Trial& trial) {
  KeptCase kept;
  kept.text = to_text(problem, trial.recipe);
  kept.cause = trial.cause.empty() ? "wrong-value" : trial.cause;
  kept.message = trial.message;
  kept.interface = KernelFile::interface_of(problem, options.project);
  if (fs::is_directory(options.submission)) {
    kept.project = fs::canonical(options.submission);
    ProjectOptions& project = kept.interface.project;
    for (std::string& folder : project.includes) folder = fs::absolute(folder);
    if (project.skips_device_rules) project.macros.emplace_back(kNoDeviceRules);
  }
  kept.milliseconds = plan.limits.time.count();
  kept.memory_bytes = plan.limits.memory_bytes;
  kept.is_strict = plan.is_strict;
  return kept;
}

std::string write_case(const JudgeOptions& options, Problem& problem, Subject& subject,
                       const Plan& plan, const Trial& trial) {
  KeptCase kept = describe_case(options, problem, plan, trial);
  kept.variables = simulator_variables(subject.chip().name);
  add_tensors(problem, subject, plan, trial, kept);
  std::string bytes = build_program(kept.project.empty() ? options.submission : "", kept.interface,
                                    options.toolkit, subject.chip());
  append_case(bytes, kept);

  const fs::path folder = options.keep.value_or("");
  const fs::path program = folder / kProgramName;
  make_folder(folder);
  save_file(program, bytes);
  fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
  save_file(folder / kScriptName, gdb_script(options.toolkit));
  return fmt::format("kept {} as {}\ndebug it with: gdb -x {} {}\n", kept.text,
                     printable(program.string()), printable(shell_word(folder / kScriptName)),
                     printable(shell_word(program)));
}

const Trial* trial_to_keep(const Plan& plan, const Verdict& verdict) {
  for (const Fault& fault : verdict.faults) {
    if (fault.smallest.cause != "compile-error") return &fault.smallest;
  }
  const bool was_asked_for = plan.only.size() == 1 && verdict.trials.size() == 1;
  return was_asked_for && verdict.faults.empty() ? verdict.trials.data() : nullptr;
}

}  // namespace

void check_keep_folder(const std::string& folder, const std::string& toolkit) {
  std::error_code ignored;
  if (folder.empty() || (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored))) {
    throw ValueError(fmt::format("--keep needs a folder, which '{}' is not", folder));
  }
  const std::string script = gdb_script(toolkit);
  const std::string first_line = script.substr(0, script.find('\n'));
  check_file(fs::path(folder) / kProgramName,
             [](const std::string& bytes) { return bytes.ends_with(kKeptMark); });
  check_file(fs::path(folder) / kScriptName,
             [&](const std::string& text) { return text.starts_with(first_line); });
}

std::string keep_case(const JudgeOptions& options, Problem& problem, Subject& subject,
                      const Plan& plan, const Verdict& verdict) {
  const Trial* trial = trial_to_keep(plan, verdict);
  if (trial == nullptr) {
    return verdict.faults.empty() ? "kept nothing, as no case failed; --case chooses one\n"
                                  : "kept nothing, as the submission does not compile\n";
  }
  try {
    return write_case(options, problem, subject, plan, *trial);
  } catch (const std::exception& error) {
    return fmt::format("tilecast: kept nothing: {}\n", error.what());  // The verdict still stands.
  }
}

}  // namespace tilecast::judge
