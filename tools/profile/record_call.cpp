#include <deque>

#include "api/export/kernel_file.h"
#include "base/shell.h"
#include "core/number.h"
#include "sim/device/machine/device.h"
#include "sim/listeners/timing/profiler.h"
#include "tools/judge/cases.h"
#include "tools/judge/own_kernel.h"
#include "tools/profile/recording.h"
#include "tools/profile/workload.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

judge::Tensor contest_tensor(const ConstTensorView& view) {
  return {judge::contest_type(view.dtype()),
          {view.shape().begin(), view.shape().end()},
          bytes_of(view),
          const_cast<void*>(view.data())};
}

judge::Case case_without_inputs(const Workload& work, const sim::Settings& settings) {
  judge::Case c;
  for (const TensorView& output : work.outputs()) {
    c.outputs.emplace_back(contest_tensor(output)).data = nullptr;
  }
  c.chip = settings.chip->name;
  c.cores = settings.cores;
  return c;
}

void run_walker(const Workload& work, sim::Settings settings, const std::string& reason,
                Recording& recording) {
  if (architecture_of(*settings.chip).has_vector_registers) {
    throw ValueError("on Ascend 950 only our exported kernel is timed, but " + reason);
  }
  recording.form = "walked";
  recording.form_detail = "backend sim ran it, since " + reason;
  sim::Device& device = sim::Device::get();
  settings.announces = false;
  device.configure(settings);
  sim::Profiler profiler(recording.detail, recording.on_launch);
  {
    const auto remove = [&device](sim::Listener* listener) { device.remove_listener(*listener); };
    const std::unique_ptr<sim::Listener, decltype(remove)> listening(&profiler, remove);
    device.add_listener(profiler);
    try {
      work.callee().run(work.inputs(), work.outputs(), Backend::sim);
    } catch (const DeviceError& error) {
      recording.failure = error.what();
    }
  }
  add_findings(device.take_findings(), recording);
}

bool is_condition(const Operator& op, std::size_t input) {
  return op.signature.inputs[input].role == Role::condition;
}

/// A named operator's plain numbers become tensors, whose values lie in `numbers`.
judge::Case exported_case(const Workload& work, const sim::Settings& settings,
                          std::deque<Element>& numbers) {
  judge::Case c = case_without_inputs(work, settings);
  for (const Operand& input : work.inputs()) {
    if (const ConstTensorView* view = input.tensor()) {
      c.inputs.push_back(contest_tensor(*view));
    } else if (const Operator* op = work.callee().op()) {
      const DType dtype =
          is_condition(*op, c.inputs.size()) ? DType::boolean : work.outputs()[0].dtype();
      Element& value = numbers.emplace_back(to_element(input.number(), dtype));
      c.inputs.push_back({judge::contest_type(dtype),
                          {},
                          static_cast<std::uint64_t>(size_of(dtype)),
                          value.bytes.data()});
    }
  }
  return c;
}

/// The compiler's messages have several lines, and the last one sums them up.
std::string last_line(const std::exception& error) {
  const std::vector<std::string> lines = judge::split(error.what(), '\n');
  constexpr std::string_view kPrefix = "tilecast: error: ";
  if (lines.empty()) return "";
  return lines.back().substr(lines.back().starts_with(kPrefix) ? kPrefix.size() : 0);
}

void run_exported(const ProfileOptions& options, const Workload& work,
                  const sim::Settings& settings, Recording& recording) {
  std::vector<DType> dtypes;
  for (const TensorView& output : work.outputs()) dtypes.push_back(output.dtype());
  const std::string text =
      kernel_file_for_call(work.callee(), work.inputs(), dtypes, settings.chip->name);
  std::deque<Element> numbers;
  const judge::Case c = exported_case(work, settings, numbers);
  std::optional<judge::OwnKernel> kernel;
  try {
    kernel.emplace(text, judge::Interface{c.inputs.size(), c.outputs.size(), {}}, options.toolkit);
  } catch (const std::exception& error) {
    return run_walker(work, settings, "the export cannot be built here: " + last_line(error),
                      recording);
  }
  recording.form = "exported";
  recording.form_detail = kernel->path();
  record_case(kernel->path(), kernel->submission(), c, recording);
}

void run_ours(const ProfileOptions& options, const Workload& work, const sim::Settings& settings,
              Recording& recording) {
  work.fill_inputs();
  if (bytes_of(work.outputs()[0]) == 0) {
    run_walker(work, settings, "the result is empty", recording);
  } else if (!work.is_dense()) {
    run_walker(work, settings, "an export takes only dense tensors", recording);
  } else {
    run_exported(options, work, settings, recording);
  }
}

float as_float(const Number& number) {
  return std::visit([](auto value) { return static_cast<float>(value); }, number.value());
}

void check_fits_contest(const Operator& op, const Workload& work) {
  for (std::size_t i = 0; i < work.inputs().size(); ++i) {
    const ConstTensorView* view = work.inputs()[i].tensor();
    if (view == nullptr) {
      throw ValueError("a CANNJudge kernel takes no plain numbers; use a tensor such as f32:1");
    }
    if (!is_condition(op, i) && view->dtype() != work.outputs()[0].dtype()) {
      throw TypeError("a CANNJudge kernel takes values of one dtype");
    }
  }
}

/// The contest's Add has no attributes. Other operators pass their factors as floats.
void add_factors(const Operator& op, std::span<const Number> factors, judge::Interface& interface) {
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (std::string_view(op.signature.name) != "add") {
      interface.attributes.emplace_back(as_float(factors[i]));
      interface.attribute_names.emplace_back(op.signature.factors[i]);
    } else if (as_float(factors[i]) != 1) {
      throw ValueError("a CANNJudge kernel for add takes no alpha, so --alpha must be 1");
    }
  }
}

void run_theirs(const std::string& source, const ProfileOptions& options, const Workload& work,
                const sim::Settings& settings, Recording& recording) {
  if (!work.is_dense()) {
    throw ValueError("a CANNJudge kernel takes only dense tensors, not transposed views");
  }
  judge::Interface interface = {0, work.outputs().size(), {}, {}, options.project};
  if (const Operator* op = work.callee().op()) {
    check_fits_contest(*op, work);
    add_factors(*op, work.callee().factors(), interface);
  }
  judge::Case c = case_without_inputs(work, settings);
  const std::vector<std::string> names = work.callee().input_names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const ConstTensorView* view = work.inputs()[i].tensor()) {
      c.inputs.push_back(contest_tensor(*view));
    } else {
      interface.attributes.emplace_back(as_float(work.inputs()[i].number()));
      interface.attribute_names.push_back(names[i]);
    }
  }
  interface.inputs = c.inputs.size();
  c.attributes = interface.attributes;
  judge::Submission submission(source, interface, options.toolkit);
  follow_chip(submission, 0, c, recording);
  work.fill_inputs();
  record_case(source, submission, c, recording);
}

}  // namespace

void record_call(const ProfileOptions& options, const sim::Settings& settings,
                 Recording& recording) {
  const Workload work(options, *settings.chip);
  recording.subject = shell_word(options.op);
  for (const std::string& operand : options.operands) recording.subject += " " + operand;
  if (options.beta) recording.subject += " --beta " + *options.beta;
  if (options.alpha) recording.subject += " --alpha " + *options.alpha;
  recording.roofline_us = work.roofline_us();
  if (options.kernel) {
    recording.subject += " --kernel " + *options.kernel;
    run_theirs(*options.kernel, options, work, settings, recording);
  } else if (!options.project.is_empty()) {
    throw ValueError("--type, -I and -D need --kernel");
  } else {
    run_ours(options, work, settings, recording);
  }
}

}  // namespace tilecast::profile
