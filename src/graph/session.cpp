// GE's entry points: options, messages, and the graphs that a session holds.
#include <fmt/core.h>

#include <cstdio>
#include <mutex>
#include <string_view>
#include <utility>

#include "api/operators.h"
#include "core/dtype.h"
#include "ge/ge_api.h"
#include "graph/execution.h"
#include "graph/fusion.h"
#include "graph/inference.h"

namespace tilecast::graph {

using OptionMap = std::map<ge::AscendString, ge::AscendString>;

struct Options {
  bool fuses = true;
  bool profiles = false;
};

struct AddedGraph {
  std::string name;
  Program program;
  Options options;
};

namespace {

std::mutex global_mutex;
std::optional<Options> global_options;  // Present between GEInitialize and GEFinalize.

thread_local std::string error_text;
thread_local std::string warning_text;

void append_message(std::string& text, const std::string& message) {
  constexpr std::size_t kLimit = 1 << 16;  // For a program that never asks.
  if (text.size() > kLimit) text.clear();
  text += (text.empty() ? "" : "\n") + message;
}

/// Errors are also printed, since most programs say only that a call failed.
template <class Work>
ge::Status report_failure(const char* function, const Work& work) {
  try {
    work();
    return ge::SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilecast: error: %s: %s\n", function, error.what());
    append_message(error_text, fmt::format("{}: {}", function, error.what()));
    return ge::FAILED;
  }
}

bool is_switched_on(std::string_view name, std::string_view value, std::string_view off,
                    std::string_view on) {
  if (value == off || value == on) return value == on;
  throw ValueError(fmt::format("option {} must be {} or {}, but is '{}'", name, off, on, value));
}

Options overridden(Options options, const OptionMap& map) {
  for (const auto& [key, text] : map) {
    const std::string_view name = key.GetString();
    const std::string_view value = text.GetString();
    if (name == ge::OO_LEVEL) {
      options.fuses = is_switched_on(name, value, "O1", "O3");
    } else if (name == ge::OPTION_EXEC_PROFILING_MODE) {
      options.profiles = is_switched_on(name, value, "0", "1");
    } else if (name != ge::OPTION_GRAPH_RUN_MODE &&
               (name != ge::OPTION_EXEC_DEVICE_ID || value != "0")) {
      append_message(warning_text, fmt::format("option {}={} has no effect here", name, value));
    }
  }
  return options;
}

Options initial_options() {
  const std::lock_guard lock(global_mutex);
  if (!global_options) throw ValueError("call GEInitialize first");
  return *global_options;
}

void warn_of_wrong_declarations(const Program& program) {
  for (const Node& node : program.nodes) {
    if (node.op == nullptr || !node.declared || !node.dtype) continue;
    if (may_be_equal(node.declared->GetShape().GetDims(), node.shape) &&
        node.declared->GetDataType() == ge_type_of(*node.dtype)) {
      continue;
    }
    append_message(warning_text,
                   fmt::format("{}: its output is {} {}, not what was declared", node.label,
                               name_of(*node.dtype), text_of(node.shape)));
  }
}

void print_launches(const std::string& name, const Program& program, const Outcome& outcome,
                    Backend backend) {
  const std::size_t count = outcome.launches.size();
  std::string text =
      fmt::format("tilecast: graph '{}': {} launch{}\n", name, count, count == 1 ? "" : "es");
  for (const Launch& launch : outcome.launches) {
    const Node& node = program.nodes[launch.node];
    text += fmt::format("  {} -> {} {}", node.label, name_of(*node.dtype), text_of(node.shape));
    // The time that simulating takes says nothing about an NPU.
    text += backend == Backend::cpu ? fmt::format(", {:.1f} us\n", launch.seconds * 1e6) : "\n";
  }
  std::fputs(text.c_str(), stderr);
}

std::vector<ge::Tensor> run_graph(const AddedGraph& graph, const std::vector<ge::Tensor>& inputs) {
  const Backend backend = backend_from_environment();
  Program program = graph.program;
  bind_inputs(program, inputs);
  infer_nodes(program);
  if (graph.options.fuses) fuse_mul_add_add(program);
  Outcome outcome = execute(program, backend);
  if (graph.options.profiles) print_launches(graph.name, program, outcome, backend);
  return std::move(outcome.outputs);
}

}  // namespace
}  // namespace tilecast::graph

namespace ge {

using namespace tilecast::graph;

Status GEInitialize(const OptionMap& options) {
  return report_failure("GEInitialize", [&] {
    const std::lock_guard lock(global_mutex);
    global_options = overridden({}, options);
  });
}

Status GEFinalize() {
  const std::lock_guard lock(global_mutex);
  global_options.reset();
  return SUCCESS;
}

AscendString GEGetErrorMsgV2() { return std::exchange(error_text, {}).c_str(); }
AscendString GEGetWarningMsgV2() { return std::exchange(warning_text, {}).c_str(); }

struct Session::State {
  OptionMap options;
  std::mutex mutex;
  std::map<uint32_t, std::shared_ptr<const AddedGraph>> graphs;

  std::shared_ptr<const AddedGraph> find(uint32_t id) {
    const std::lock_guard lock(mutex);
    const auto found = graphs.find(id);
    if (found == graphs.end()) throw tilecast::ValueError(fmt::format("there is no graph {}", id));
    return found->second;
  }
};

Session::Session(const OptionMap& options) : state_(std::make_unique<State>()) {
  state_->options = options;
}

Session::~Session() = default;

Status Session::AddGraph(uint32_t id, const Graph& graph) { return AddGraph(id, graph, {}); }

Status Session::AddGraph(uint32_t id, const Graph& graph, const OptionMap& options) {
  return report_failure("AddGraph", [&] {
    AscendString name;
    graph.GetName(name);
    const Options chosen = overridden(overridden(initial_options(), state_->options), options);
    auto added =
        std::make_shared<AddedGraph>(AddedGraph{name.GetString(), translate(graph), chosen});
    infer_nodes(added->program);
    warn_of_wrong_declarations(added->program);
    const std::lock_guard lock(state_->mutex);
    if (!state_->graphs.emplace(id, std::move(added)).second) {
      throw tilecast::ValueError(fmt::format("there is already a graph {}", id));
    }
  });
}

Status Session::RemoveGraph(uint32_t id) {
  return report_failure("RemoveGraph", [&] {
    state_->find(id);
    const std::lock_guard lock(state_->mutex);
    state_->graphs.erase(id);
  });
}

Status Session::RunGraph(uint32_t id, const std::vector<Tensor>& inputs,
                         std::vector<Tensor>& outputs) {
  return report_failure("RunGraph", [&] {
    initial_options();
    outputs = run_graph(*state_->find(id), inputs);
  });
}

}  // namespace ge
