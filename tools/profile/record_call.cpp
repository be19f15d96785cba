#include <fmt/core.h>

#include <cstring>

#include "api/call_options.h"
#include "api/callee.h"
#include "api/operand_spec.h"
#include "base/posix.h"
#include "core/call.h"
#include "core/shape.h"
#include "sim/device/machine/device.h"
#include "sim/listeners/timing/profiler.h"
#include "sim/listeners/timing/summary.h"
#include "tools/judge/submission.h"
#include "tools/profile/recording.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

std::uint64_t bytes_of(DType dtype, const Dims& shape) {
  const auto elements = static_cast<std::uint64_t>(element_count(shape).value_or(0));
  return std::min(elements, std::uint64_t{1} << 56) * size_of(dtype);
}

std::uint64_t bytes_of(const ConstTensorView& view) { return bytes_of(view.dtype(), view.shape()); }

/// Small positive values in an irregular order, so that a kernel that branches on its data takes
/// both ways. One block is drawn, and then repeats.
void fill(char* data, DType dtype, std::uint64_t bytes) {
  const std::uint64_t size = size_of(dtype);
  const std::uint64_t block = std::min(bytes, 4093 * size);
  for (std::uint64_t at = 0; at < block; at += size) {
    const std::uint64_t bits = (at * at * 0x9E3779B97F4A7C15) >> 58;
    const Number value = dtype == DType::boolean ? Number((bits & 1) != 0) : Number(bits);
    std::memcpy(data + at, to_element(value, dtype).bytes.data(), size);
  }
  for (std::uint64_t at = block; at < bytes; at += block) {
    std::memcpy(data + at, data, std::min(block, bytes - at));
  }
}

/// A checked call with memory for its tensors.
class Workload {
 public:
  Workload(const ProfileOptions& options, const sim::Chip& chip)
      : op_(named_operator_for("profile", options.op)),
        factors_(parse_factors(op_, options.alpha, options.beta)),
        chip_(chip),
        output_(prepare(options.operands)) {}

  const Operator& op() const { return op_; }
  Arguments arguments() const { return {operands_, factors_}; }
  const TensorView& output() const { return output_; }

  void fill_inputs() const {
    for (const Operand& operand : operands_) {
      if (const ConstTensorView* view = operand.tensor()) {
        fill(static_cast<char*>(const_cast<void*>(view->data())), view->dtype(), bytes_of(*view));
      }
    }
  }

  double roofline_us() const {
    const std::uint64_t written = bytes_of(output_);
    if (written == 0) return 0;
    const Call call(op_, arguments(), output_);
    std::uint64_t read = 0;
    for (int i = 0; i < std::ssize(operands_); ++i) {
      const ConstTensorView* view = operands_[i].tensor();
      if (view != nullptr && call.touches(i + 1)) read += bytes_of(*view);
    }
    const auto costs = sim::timing::costs_of(chip_);
    return costs ? sim::timing::roofline_of(read, written, *costs).microseconds : 0;
  }

 private:
  TensorView prepare(const std::vector<std::string>& texts) {
    Callee(op_.signature.name).check_operand_count(texts.size());
    for (const std::string& text : texts) {
      if (const auto number = parse_number(text)) {
        inputs_.emplace_back(*number);
        continue;
      }
      const OperandSpec spec = parse_operand_spec(text);
      inputs_.emplace_back(
          ConstTensorView(reserve(spec.dtype, spec.shape), spec.dtype, spec.shape, spec.strides));
    }
    operands_ = as_operands(inputs_);
    const Result result = infer(op_.signature, arguments());
    return {reserve(result.dtype, result.shape), result.dtype, result.shape};
  }

  void* reserve(DType dtype, const Dims& shape) {
    const std::uint64_t bytes = bytes_of(dtype, shape);
    bytes_ += bytes;
    if (bytes_ > static_cast<std::uint64_t>(chip_.hbm_gib) << 30) {
      throw ValueError(
          fmt::format("the tensors do not fit in the {} GiB of {}", chip_.hbm_gib, chip_.name));
    }
    // The simulator has a copy of each.
    if (2 * bytes_ > static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * getpagesize()) {
      throw ValueError("this machine has too little memory to simulate tensors of that size");
    }
    memory_.push_back(
        map_memory(bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1));
    if (!memory_.back()) throw std::bad_alloc();
    return memory_.back().get();
  }

  const Operator& op_;
  std::vector<Number> factors_;
  const sim::Chip& chip_;
  std::uint64_t bytes_ = 0;
  std::vector<Mapping> memory_;
  std::vector<Input> inputs_;
  std::vector<Operand> operands_;
  TensorView output_;
};

void run_ours(const Workload& work, sim::Settings settings, Recording& recording) {
  work.fill_inputs();
  sim::Device& device = sim::Device::get();
  settings.announces = false;
  device.configure(settings);
  sim::Profiler profiler(recording.detail, recording.on_launch);
  {
    const auto remove = [&device](sim::Listener* listener) { device.remove_listener(*listener); };
    const std::unique_ptr<sim::Listener, decltype(remove)> listening(&profiler, remove);
    device.add_listener(profiler);
    try {
      run(work.op(), work.arguments(), work.output(), Backend::sim);
    } catch (const DeviceError& error) {
      recording.failure = error.what();
    }
  }
  add_findings(device.take_findings(), recording);
}

judge::Tensor contest_tensor(const ConstTensorView& view) {
  return {judge::contest_type(view.dtype()),
          {view.shape().begin(), view.shape().end()},
          bytes_of(view),
          const_cast<void*>(view.data())};
}

/// The contest's Add has no attributes. Other operators pass their factors as floats.
std::vector<judge::Attribute> attributes_of(const Workload& work) {
  const bool is_add = std::string_view(work.op().signature.name) == "add";
  std::vector<judge::Attribute> attributes;
  for (const Number& factor : work.arguments().factors) {
    const double value = std::visit([](auto v) { return static_cast<double>(v); }, factor.value());
    if (!is_add) {
      attributes.emplace_back(static_cast<float>(value));
    } else if (value != 1) {
      throw ValueError("a CANNJudge kernel for add takes no alpha, so --alpha must be 1");
    }
  }
  return attributes;
}

judge::Case contest_case(const Workload& work, const sim::Settings& settings) {
  judge::Case c;
  for (const Operand& operand : work.arguments().inputs) {
    const ConstTensorView* view = operand.tensor();
    if (view == nullptr) {
      throw ValueError("a CANNJudge kernel takes no plain numbers; use a tensor such as f32:1");
    }
    if (view->strides() != dense_spec(view->dtype(), view->shape()).strides) {
      throw ValueError("a CANNJudge kernel takes only dense tensors, not transposed views");
    }
    const Role role = work.op().signature.inputs[c.inputs.size()].role;
    if (role != Role::condition && view->dtype() != work.output().dtype()) {
      throw TypeError("a CANNJudge kernel takes values of one dtype");
    }
    c.inputs.push_back(contest_tensor(*view));
  }
  c.outputs = {contest_tensor(work.output())};
  c.outputs[0].data = nullptr;
  c.attributes = attributes_of(work);
  c.chip = settings.chip->name;
  c.cores = settings.cores;
  return c;
}

void run_theirs(const std::string& source, const ProfileOptions& options, const Workload& work,
                const sim::Settings& settings, Recording& recording) {
  const judge::Case c = contest_case(work, settings);
  judge::Interface interface = {c.inputs.size(), 1, c.attributes, {}, options.project};
  for (std::size_t i = 0; i < c.attributes.size(); ++i) {
    interface.attribute_names.emplace_back(work.op().signature.factors[i]);
  }
  judge::Submission submission(source, interface, options.toolkit);
  work.fill_inputs();
  record_case(source, submission, c, recording);
}

}  // namespace

void record_call(const ProfileOptions& options, const sim::Settings& settings,
                 Recording& recording) {
  const Workload work(options, *settings.chip);
  recording.subject = options.op;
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
    run_ours(work, settings, recording);
  }
}

}  // namespace tilecast::profile
