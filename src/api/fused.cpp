#include "api/fused.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "api/backends.h"
#include "api/schedules.h"
#include "ascend/engine.h"
#include "core/describe.h"
#include "core/float_mode.h"
#include "core/overlap.h"
#include "core/refuse.h"
#include "core/shape.h"
#include "core/view_checks.h"
#include "cpu/describe.h"
#include "cpu/engine.h"
#include "formula/typing.h"

namespace tilecast {
namespace {

constexpr const char* kWho = "formula";

/// A type takes four bits of a cache key.
constexpr std::size_t kTypesPerWord = 16;
static_assert(kMostOutputs <= kTypesPerWord && kMostInputs <= 3 * kTypesPerWord);

std::uint64_t type_code(const Operand& input) {
  if (input.tensor() != nullptr) return index_of(input.tensor()->dtype());
  return kDTypes.size() + static_cast<std::size_t>(kind_of(input.number()));
}

/// The program that also converts each result to its output's type.
formula::Program converting(formula::Program program, std::span<const TensorView> outputs) {
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    program.outputs[i] = program.converted(program.outputs[i], outputs[i].dtype());
  }
  return program;
}

}  // namespace

/// A formula for one choice of types.
struct Fused::Prepared {
  Prepared(std::vector<formula::InputType> input_types, formula::Typed steps,
           std::span<const TensorView> outputs)
      : inputs(std::move(input_types)),
        typed(std::move(steps)),
        kernel(converting(typed.program, outputs)) {}

  const ascend::Schedule& schedule() const {
    const std::scoped_lock lock(mutex);
    if (!scheduled) scheduled = schedule_of(kernel.program(), inputs, kAscendSubject);
    return *scheduled;
  }

  DType result_type(int output) const {
    return typed.program.steps[typed.program.outputs[output]].type;
  }

  std::vector<formula::InputType> inputs;
  formula::Typed typed;
  cpu::Kernel kernel;
  mutable std::mutex mutex;
  mutable std::optional<ascend::Schedule> scheduled;  ///< On first use.
};

/// Has checked all but the addresses.
class Fused::CheckedCall {
 public:
  CheckedCall(const Fused& fused, std::span<const Operand> inputs,
              std::span<const TensorView> outputs)
      : fused_(fused), prepared_(prepare_checked(inputs, outputs)) {
    Result result;
    fused.find_shape(inputs, result.shape);
    for (int output = 0; output < fused.output_count(); ++output) {
      result.dtype = prepared_.result_type(output);
      check_output(kWho, fused.output_name(output).c_str(), result, outputs[output]);
      pass_.add(outputs[output]);
    }
    for (const Operand& input : inputs) {
      if (input.tensor() != nullptr) pass_.add(*input.tensor());
    }
    pass_.make_plan(fused.output_count());
    for (int output = 0; output < fused.output_count(); ++output) {
      if (!overlaps_itself(pass_, output)) continue;
      refuse<ValueError>(kWho, "{} overlaps itself: it has shape {} and strides {}",
                         fused.output_name(output), to_string(outputs[output].shape()),
                         to_string(outputs[output].strides()));
    }
    compute_uniforms(inputs);
  }

  const Pass& pass() const { return pass_; }
  cpu::Job job() const { return {prepared_.kernel, pass_, uniforms_.data()}; }

  ascend::Job ascend_job() const { return {kWho, prepared_.schedule(), pass_, uniforms_.data()}; }

  void check_outputs_are_apart() const {
    for (int second = 1; second < pass_.output_count(); ++second) {
      for (int first = 0; first < second; ++first) {
        if (!may_overlap(pass_, first, second)) continue;
        refuse<ValueError>(kWho, "{} and {} overlap", fused_.output_name(first),
                           fused_.output_name(second));
      }
    }
  }

 private:
  const Prepared& prepare_checked(std::span<const Operand> inputs,
                                  std::span<const TensorView> outputs) const {
    fused_.check_inputs(inputs);
    if (std::ssize(outputs) != fused_.output_count()) {
      refuse<TypeError>(kWho, "has {}, but got {}", counted(fused_.output_count(), "output"),
                        outputs.size());
    }
    for (int output = 0; output < fused_.output_count(); ++output) {
      check_view(kWho, fused_.output_name(output).c_str(), outputs[output]);
    }
    return fused_.prepare(inputs, outputs);
  }

  void compute_uniforms(std::span<const Operand> inputs) {
    const auto count = static_cast<std::size_t>(prepared_.typed.uniform_count);
    if (count == 0 && prepared_.typed.range_checks.empty()) return;
    if (count > few_uniforms_.size()) many_uniforms_.resize(count);
    uniforms_ = {many_uniforms_.empty() ? few_uniforms_.data() : many_uniforms_.data(), count};
    formula::compute_uniforms(prepared_.typed, inputs, uniforms_);
  }

  const Fused& fused_;
  const Prepared& prepared_;
  std::array<Element, 32> few_uniforms_;
  std::vector<Element> many_uniforms_;
  std::span<Element> uniforms_;
  Pass pass_;
};

Fused::Fused(formula::Graph graph) : graph_(std::move(graph)) {
  for (int output = 0; output < output_count(); ++output) {
    output_names_.push_back(output_count() == 1 ? "out" : fmt::format("out[{}]", output));
  }
}

void Fused::check_inputs(std::span<const Operand> inputs) const {
  if (inputs.size() != graph_.inputs.size()) {
    refuse<TypeError>(kWho, "takes {} ({}), but got {}",
                      counted(std::ssize(graph_.inputs), "input"), fmt::join(graph_.inputs, ", "),
                      inputs.size());
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (const auto* tensor = inputs[i].tensor())
      check_view(kWho, graph_.inputs[i].c_str(), *tensor);
  }
}

void Fused::find_shape(std::span<const Operand> inputs, Dims& shape) const {
  const auto list_shapes = [&] {
    return list_input_shapes(inputs, [this](std::size_t i) { return graph_.inputs[i].c_str(); });
  };
  for (const Operand& input : inputs) {
    while (input.tensor() != nullptr && shape.size() < input.tensor()->rank()) shape.push_back(1);
  }
  for (const Operand& input : inputs) {
    if (input.tensor() != nullptr &&
        !broadcast_into(&shape[0], shape.size(), view_of(input.tensor()->shape()))) {
      refuse<ValueError>(kWho, "shapes do not broadcast: {}", list_shapes());
    }
  }
  if (!element_count(shape)) {
    refuse<ValueError>(kWho, "the result {} would be too large: {}", to_string(shape),
                       list_shapes());
  }
}

const Fused::Prepared& Fused::prepare(std::span<const Operand> inputs,
                                      std::span<const TensorView> outputs) const {
  cpu::CacheKey key = {identity_};
  for (const TensorView& output : outputs) key[1] = key[1] << 4 | (index_of(output.dtype()) + 1);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::uint64_t& word = key[2 + i / kTypesPerWord];
    word = word << 4 | type_code(inputs[i]);
  }
  return *cpu::cached<Prepared>(key, [&] {
    std::vector<formula::InputType> types(inputs.size());
    std::ranges::transform(inputs, types.begin(), formula::type_of);
    formula::Typed typed = formula::assign_types(graph_, types);
    const auto prepared = std::make_shared<Prepared>(std::move(types), std::move(typed), outputs);
    return cpu::Weighed<Prepared>{prepared, std::ssize(graph_.nodes)};
  });
}

Results Fused::infer(std::span<const Operand> inputs) const {
  const IeeeMode ieee;
  check_inputs(inputs);
  const Prepared& prepared = prepare(inputs, {});
  Results results;
  find_shape(inputs, results.shape);
  for (int output = 0; output < output_count(); ++output) {
    results.dtypes[output] = prepared.result_type(output);
  }
  return results;
}

void Fused::run(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                Backend backend) const {
  const IeeeMode ieee;
  if (backend != Backend::cpu) check_backend(kWho, backend);
  const CheckedCall call(*this, inputs, outputs);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto* tensor = inputs[i].tensor();
    if (tensor != nullptr) check_address(kWho, graph_.inputs[i].c_str(), *tensor);
  }
  for (int output = 0; output < output_count(); ++output) {
    check_address(kWho, output_name(output).c_str(), outputs[output]);
  }
  if (call.pass().count() == 0) {
    if (backend != Backend::cpu) call.ascend_job();  // Refuses as for any other size.
    return;
  }
  call.check_outputs_are_apart();
  if (backend == Backend::cpu) {
    cpu::run(call.job());
  } else {
    ascend::run(call.ascend_job());
  }
}

std::string Fused::explain(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                           Backend backend) const {
  const IeeeMode ieee;
  if (backend != Backend::cpu) check_backend(kWho, backend);
  const CheckedCall call(*this, inputs, outputs);
  std::string text = fmt::format("formula: {}\n", formula::to_text(graph_));
  std::vector<std::string> names = output_names_;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    text += describe_operand(graph_.inputs[i], inputs[i]) + "\n";
    if (inputs[i].tensor() != nullptr) names.push_back(graph_.inputs[i]);
  }
  for (int output = 0; output < output_count(); ++output) {
    text += describe_operand(output_name(output), outputs[output]) + "\n";
  }
  text += describe_plan(call.pass(), names);
  if (call.pass().count() == 0) return text;
  if (backend == Backend::cpu) return text + cpu::describe(call.job(), names);
  return text + ascend::describe(call.ascend_job(), name_of(backend), names);
}

}  // namespace tilecast
