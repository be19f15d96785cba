#include "aclnn/executor.h"

#include <utility>

#include "api/operators.h"
#include "core/call.h"
#include "core/shape.h"
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"
#include "sim/host/nnopbase/extent.h"

namespace tilecast::aclnn {
namespace {

using tilecast_sim::Device;
using tilecast_sim::pointer_to;
using tilecast_sim::Range;
using tilecast_sim::acl::Action;
using tilecast_sim::acl::Runtime;
using tilecast_sim::acl::Status;
using tilecast_sim::acl::Timeline;
using tilecast_sim::nnopbase::checked_extent;
using tilecast_sim::nnopbase::Pieces;
using tilecast_sim::nnopbase::pieces_of;
using tilecast_sim::nnopbase::Run;

/// The Ascend engine has a stream and copies of its own. Here they are the inside of one piece of
/// work, whose own place on the user's stream is what `host-race` must judge.
class InnerTimeline {
 public:
  InnerTimeline() : outer_(std::exchange(Runtime::get().timeline(), {})) {}
  InnerTimeline(const InnerTimeline&) = delete;
  InnerTimeline& operator=(const InnerTimeline&) = delete;
  ~InnerTimeline() { Runtime::get().timeline() = std::move(outer_); }

 private:
  Timeline outer_;
};

/// Refuses in phase one what is certain already. An address may yet be replaced.
void check_if_allocated(const Named& named) {
  if (Device::get().allocation_near(*named.tensor.storage) != nullptr)
    checked_extent(named.tensor, named.name);
}

class Job {
 public:
  explicit Job(const Request& request)
      : op_(*find_operator(request.op)),
        out_name_(request.out.name),
        factors_(request.factors),
        constant_(request.last_input),
        backend_(backend_from_environment()) {
    for (std::size_t i = 0; i < request.inputs.size(); ++i)
      op_.signature.inputs[i].name = request.inputs[i].name;
  }

  void check(const aclOpExecutor& executor, bool casts_to_any_type) {
    const std::vector<ConstTensorView> views = inputs_of(executor);
    const std::vector<Operand> inputs(views.begin(), views.end());
    const Arguments arguments = {inputs, factors_};
    TensorView out = view_of(executor.outputs[0], out_name_);
    result_type_ = infer(op_.signature, arguments).dtype;
    if (casts_to_any_type && !can_cast(result_type_, out.dtype()))
      out = {nullptr, result_type_, out.shape(), out.strides()};
    const Call call(op_, arguments, out);
    reads_ = op_.reads(call.form());
    if (backend_ != Backend::cpu) explain(op_, arguments, out, backend_);  // It may lack the type.
  }

  void operator()(const Run& run) const {
    Action action = {run.name, run.site, {}, {}};
    std::vector<ConstTensorView> inputs = inputs_of(run.executor);
    std::vector<std::vector<std::byte>> copies;
    for (std::size_t i = 0; i < run.executor.inputs.size(); ++i) {
      const aclTensor& input = run.executor.inputs[i];
      const Range extent = checked_extent(input, op_.signature.inputs[i].name);
      if ((reads_ >> i & 1) == 0) continue;
      const std::vector<Range> ranges = pieces_of(input, extent).ranges;
      action.reads.insert(action.reads.end(), ranges.begin(), ranges.end());
      if (backend_ == Backend::sim && ranges.size() > 1)
        inputs[i] = on_host(inputs[i], extent, copies.emplace_back());
    }
    const aclTensor& out = run.executor.outputs[0];
    const Range extent = checked_extent(out, out_name_);
    const Pieces written = pieces_of(out, extent);
    action.writes = written.ranges;

    Runtime::get().enqueue(run.stream, std::move(action), [&](Action& /*action*/) {
      Status status = try_to_compute(inputs, view_of(out, out_name_));
      for (const Range range : written.is_sample ? std::vector{extent} : written.ranges)
        Device::get().note_copy(pointer_to(range.begin), nullptr, range.size(), run.site);
      return status;
    });
  }

 private:
  std::vector<ConstTensorView> inputs_of(const aclOpExecutor& executor) const {
    std::vector<ConstTensorView> views;
    views.reserve(kMaxInputs);
    for (const aclTensor& input : executor.inputs)
      views.push_back(view_of(input, op_.signature.inputs[views.size()].name));
    if (constant_) views.emplace_back(constant_->value.bytes.data(), constant_->dtype, Dims());
    return views;
  }

  /// The Ascend engine takes an input with its gaps, which nothing need have written. Those of a
  /// copy on the host do not trouble the `uninitialized` check.
  static ConstTensorView on_host(const ConstTensorView& view, Range extent,
                                 std::vector<std::byte>& copy) {
    copy.assign(pointer_to(extent.begin), pointer_to(extent.end));
    const auto first = static_cast<const std::byte*>(view.data()) - pointer_to(extent.begin);
    return {copy.data() + first, view.dtype(), view.shape(), view.strides()};
  }

  Status try_to_compute(const std::vector<ConstTensorView>& views, const TensorView& out) const {
    const std::vector<Operand> inputs(views.begin(), views.end());
    try {
      compute({inputs, factors_}, out);
      return {};
    } catch (const Error& refusal) {
      invalid("{}", refusal.what());
    } catch (const DeviceError& fault) {
      return {ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, fault.what()};
    }
  }

  void compute(const Arguments& arguments, const TensorView& out) const {
    const InnerTimeline inner;
    if (can_cast(result_type_, out.dtype())) {
      run(op_, arguments, out, backend_);
      return;
    }
    std::vector<std::byte> bytes(element_count(out.shape()).value_or(0) * size_of(result_type_));
    const TensorView result(bytes.data(), result_type_, out.shape());
    run(op_, arguments, result, backend_);
    cast(result, out);
  }

  Operator op_;  ///< With aclnn's names for the inputs.
  const char* out_name_;
  std::vector<Number> factors_;
  std::optional<Constant> constant_;
  Backend backend_;
  DType result_type_ = DType::boolean;
  unsigned reads_ = 0;  ///< A bit for each input that the formula reads.
};

Job checked_job(const Request& request, const aclOpExecutor& executor) {
  try {
    Job job(request);
    job.check(executor, request.casts_to_any_type);
    return job;
  } catch (const Error& refusal) {
    invalid("{}", refusal.what());
  }
}

}  // namespace

aclOpExecutor make_executor(const Request& request) {
  aclOpExecutor executor = {.outputs = {request.out.tensor}};
  for (const Named& input : request.inputs) executor.inputs.push_back(input.tensor);
  Job job = checked_job(request, executor);
  if (request.out.tensor.is_empty()) return executor;
  for (const Named& input : request.inputs) check_if_allocated(input);
  check_if_allocated(request.out);
  executor.run = std::move(job);
  return executor;
}

}  // namespace tilecast::aclnn
