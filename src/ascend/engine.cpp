#include "ascend/engine.h"

#include <cstring>

#include "ascend/convert.h"
#include "ascend/job.h"
#include "ascend/runtime.h"
#include "ascend/shipped/platform.h"
#include "core/overlap.h"

namespace tilecast::ascend {
namespace {

std::int64_t elements_in(const Call& call, int operand) {
  const Extent extent = extent_of(call, operand);
  return (extent.end - extent.begin) / size_of(call.stored_type(operand));
}

std::byte* converted(Session& session, std::byte* from, DType from_type, DType to_type,
                     std::int64_t count) {
  if (from_type == to_type) return from;
  std::byte* to = session.allocate(count * size_of(to_type));
  launch_conversion(to, storage_of(to_type), from, storage_of(from_type), count, ask_platform(),
                    session.stream());
  return to;
}

/// An input goes up as it lies, gaps and all, so that the kernel deals with its strides.
std::byte* upload(Session& session, const Call& call, int operand) {
  const std::int64_t count = elements_in(call, operand);
  const DType stored = call.stored_type(operand);
  return converted(session, session.upload(extent_of(call, operand).begin, count * size_of(stored)),
                   stored, call.formula_type(operand), count);
}

/// Copies the output's elements along the axes up to `axis`, and nothing between them.
void copy_elements(const WidePlan& to_plan, std::byte* to, const Plan& from_plan,
                   const std::byte* from, int axis, int bytes) {
  if (axis < 0) {
    std::memcpy(to, from, bytes);
    return;
  }
  for (std::int64_t i = 0; i < to_plan.axes[axis].size; ++i) {
    copy_elements(to_plan, to + i * to_plan.axes[axis].stride[0] * bytes, from_plan,
                  from + i * from_plan.axes[axis].stride[0] * bytes, axis - 1, bytes);
  }
}

void download(Session& session, const Call& call, const std::byte* result, std::int64_t count) {
  auto* out = const_cast<std::byte*>(call.start(0));
  const int bytes = size_of(call.stored_type(0));
  if (elements_in(call, 0) == call.plan().count) {
    session.download(out, result, count * bytes);
    return;
  }
  std::vector<std::byte> with_gaps(count * bytes);
  session.download(with_gaps.data(), result, count * bytes);
  copy_elements(call.plan(), out, device_plan(call), with_gaps.data(), call.plan().rank - 1, bytes);
}

/// A call with its inputs on the device.
class Job {
 public:
  Job(const Call& call, const Variant& variant)
      : call_(call),
        variant_(variant),
        tiling_(tiling_for(call, variant, ask_platform())),
        count_(needs_conversion(call, 0) ? call.plan().count : elements_in(call, 0)),
        result_(session_.allocate(count_ * size_of(call.dtype()))) {
    operands_[0] = result_;
    for (int operand = 1; operand < call.operand_count(); ++operand) {
      if (call.touches(operand)) operands_[operand] = upload(session_, call, operand);
    }
  }

  void launch() { variant_.launch(tiling_, operands_.data(), session_.stream()); }

  void finish() {
    download(session_, call_,
             converted(session_, result_, call_.dtype(), call_.stored_type(0), count_), count_);
  }

  Session& session() { return session_; }

 private:
  const Call& call_;
  const Variant& variant_;
  Session session_;
  Tiling tiling_;
  std::int64_t count_;  ///< In the result on the device, gaps included.
  std::byte* result_;
  std::array<void*, kMaxOperands> operands_{};
};

}  // namespace

void run(const Call& call, const Variant& variant) {
  Job job(call, variant);
  job.launch();
  job.finish();
}

double time_kernel(const Call& call, const Variant& variant) {
  constexpr int kLaunches = 20;
  Job job(call, variant);
  job.launch();  // The first also loads the kernel.
  return job.session().time([&job] {
    for (int i = 0; i < kLaunches; ++i) job.launch();
  }) / kLaunches;
}

}  // namespace tilecast::ascend
