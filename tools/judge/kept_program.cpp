// What a program from `judge --keep` does. It calls the kernel as the judge's child does.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "base/process.h"
#include "base/source_text.h"
#include "base/temporary_folder.h"
#include "tools/judge/host.h"
#include "tools/judge/kept_case.h"
#include "tools/judge/server.h"

namespace tilecast::judge {
namespace {

namespace sim = tilecast_sim;

constexpr const char* kOwnFile = "/proc/self/exe";
/// Names the child's file for findings.
constexpr const char* kChildVariable = "TILECAST_KEPT_FINDINGS";
/// The child adds this to its status, to tell it from that of a submission that calls `exit`.
constexpr int kReported = 90;
constexpr int kCannotRun = 2;

/// Prints complaints. The first one is the cause.
class Complaints {
 public:
  explicit Complaints(bool is_strict) : is_strict_(is_strict) {}

  void add(const std::string& cause, const std::string& message) {
    fmt::print(stderr, "{}: {}\n", cause, printable(message));
    if (cause_.empty()) cause_ = cause;
  }

  void add(const std::vector<sim::Finding>& findings) {
    for (const sim::Finding& finding : findings) {
      std::fputs(to_text(finding).c_str(), stderr);
      const bool fails = is_strict_ || finding.severity == sim::Severity::error;
      if (fails && cause_.empty()) cause_ = name_of(finding.check);
    }
  }

  void add(const Failure& failure) {
    add(name_of(failure.kind), "the submission " + failure.message);
  }

  bool has_cause() const { return !cause_.empty(); }

  /// Gives the exit status.
  int conclude() const {
    fmt::print("{}\n", cause_.empty() ? "PASSED" : "FAILED: " + cause_);
    return cause_.empty() ? 0 : 1;
  }

 private:
  bool is_strict_;
  std::string cause_;
};

Array array_of(const Tensor& tensor, const std::string& bytes) {
  Array array(tensor.type, tensor.shape);
  std::ranges::copy(bytes, static_cast<char*>(array.tensor().data));
  return array;
}

void weigh_output(const KeptCase& kept, const std::vector<Array>& inputs, const Array& actual,
                  std::size_t output, Complaints& complaints) {
  const KeptOutput& wanted = kept.outputs[output];
  const Array expected = array_of(kept.call.outputs[output], wanted.expected);
  const Comparison numbers =
      compare(actual, expected, wanted.tolerance, {wanted.leeway, wanted.nan_matches_infinity});
  if (numbers.passes) return;
  if (!complaints.has_cause()) complaints.add(kept.cause, kept.message);
  const std::int64_t at = numbers.first_wrong;
  const Shape index = coordinates_of(at, actual.shape());
  fmt::print(stderr, "  wrong   {} of {} elements\n  first   output{}[{}] is {}, expected {}\n",
             numbers.wrong, numbers.count, kept.outputs.size() > 1 ? std::to_string(output) : "",
             fmt::join(index, ", "), actual.text(at), expected.text(at));
  for (const InputValues& input : inputs_at(kept.names, inputs, actual.shape(), index)) {
    fmt::print(stderr, "  input   {}\n", to_text(input));
  }
}

Callee kept_callee(const KeptCase& kept, Entry entry) {
  if (kept.project.empty()) return callee_of(entry);
  Interface interface = kept.interface;
  interface.project.has_debug_information = true;
  return callee_of(ProjectCall(kept.project, interface));
}

int run_here(const KeptCase& kept, Entry entry, const std::string& findings_file) {
  Case call = kept.call;
  std::vector<Array> inputs;
  std::vector<Array> outputs;
  for (Tensor& tensor : call.inputs) {
    tensor.data = inputs.emplace_back(array_of(tensor, kept.inputs[inputs.size()])).tensor().data;
  }
  for (Tensor& tensor : call.outputs) {
    tensor.data = outputs.emplace_back(tensor.type, tensor.shape).tensor().data;
  }
  prepare_host();
  const CaseResult result = run_case(kept_callee(kept, entry), call, "", findings_file);
  if (result.failure && result.failure->kind == Failure::Kind::cannot_judge) {
    throw CannotJudge(result.failure->message);
  }
  Complaints complaints(kept.is_strict);
  complaints.add(result.seen.findings);
  if (result.failure) complaints.add(*result.failure);
  if (const auto& work = result.seen.host_result) {
    complaints.add("host-result",
                   fmt::format("{}:{}: {}", work->source.file, work->source.line, work->message));
  }
  for (const std::size_t input : result.seen.changed_inputs) {
    complaints.add("changed-input", "the kernel changed its input " + kept.names[input].name);
  }
  for (std::size_t i = 0; i < outputs.size() && !result.failure; ++i) {
    weigh_output(kept, inputs, outputs[i], i, complaints);
  }
  return complaints.conclude();
}

/// So a crash, a hang or a lack of memory ends as it does in the judge.
int run_in_child(const KeptCase& kept) {
  const TemporaryFolder folder;
  const std::string findings = folder.path() / "findings";
  Process child({std::filesystem::canonical(kOwnFile)},
                {.variables = {fmt::format("{}={}", kChildVariable, findings)}});
  // A project's kernel may have to be compiled first.
  const std::chrono::seconds building(kept.project.empty() ? 0 : 60);
  const Ending ending =
      child.wait({std::chrono::milliseconds(kept.milliseconds) + building, kept.memory_bytes});
  const int status = ending.number - kReported;
  if (ending.kind == Ending::Kind::exit && status >= 0 && status <= kCannotRun) return status;
  Complaints complaints(kept.is_strict);
  complaints.add(findings_so_far(findings));
  complaints.add(failure_of(ending));
  return complaints.conclude();
}

bool is_in_debugger() {
  return read_file("/proc/self/status").find("\nTracerPid:\t0\n") == std::string::npos;
}

int run_kept(Entry entry, const char* findings_file) {
  const KeptCase kept = case_in(read_file(kOwnFile));
  if (findings_file != nullptr) return run_here(kept, entry, findings_file);
  for (const std::string& variable : kept.variables) {
    const std::size_t equals = variable.find('=');
    setenv(variable.substr(0, equals).c_str(), variable.substr(equals + 1).c_str(), 1);
  }
  fmt::print("case {}\n", kept.text);
  std::fflush(stdout);
  return is_in_debugger() ? run_here(kept, entry, "") : run_in_child(kept);
}

}  // namespace

/// The program's `main`. For a project, `entry` is null.
extern "C" [[gnu::visibility("default")]] int tilecast_run_kept_case(Entry entry) {
  const char* findings_file = std::getenv(kChildVariable);
  const int base = findings_file != nullptr ? kReported : 0;
  try {
    return base + run_kept(entry, findings_file);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilecast: error: %s\n", error.what());
    std::_Exit(base + kCannotRun);  // The device may still have listeners that are gone.
  }
}

}  // namespace tilecast::judge
