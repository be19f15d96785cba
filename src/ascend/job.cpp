#include "ascend/job.h"

#include "core/refuse.h"

namespace tilecast::ascend {
namespace {

static_assert(storage_of(DType::f64) == Storage::f64 &&
              storage_of(DType::boolean) == Storage::boolean);

/// A narrow integer lies in the first bytes, and the kernel looks at no others.
Factor factor_of(const Element& element) {
  return {value_in<std::int64_t>(element), value_in<float>(element)};
}

}  // namespace

void check_types(const Call& call, const Variant& variant, std::string_view backend) {
  const Signature& signature = call.op().signature;
  if (variant.launch == nullptr) {
    refuse<TypeError>(signature,
                      "backend {} cannot compute in f64, since the NPU has no such arithmetic",
                      backend);
  }
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    const DType stored = call.stored_type(operand);
    if (needs_conversion(call, operand) && (stored == DType::f64 || call.dtype() == DType::f64)) {
      refuse<TypeError>(signature,
                        "{} is {} and the result {}, but backend {} cannot convert to or from f64",
                        call.name(operand), name_of(stored), name_of(call.dtype()), backend);
    }
  }
}

Plan device_plan(const Call& call) {
  Plan plan = {.rank = call.plan().rank, .count = call.plan().count, .offset = {}, .axes = {}};
  std::int64_t dense = 1;
  for (int i = 0; i < plan.rank; ++i) {
    Axis& axis = plan.axes[i];
    axis.size = call.size(i);
    std::copy_n(call.plan().axes[i].stride, call.operand_count(), axis.stride);
    if (needs_conversion(call, 0)) axis.stride[0] = dense;
    dense *= axis.size;
    for (int operand = 1; operand < kMaxOperands; ++operand) {
      if (axis.stride[operand] < 0) plan.offset[operand] -= (axis.size - 1) * axis.stride[operand];
    }
  }
  return plan;
}

Tiling tiling_for(const Call& call, const Variant& variant, const Platform& platform) {
  Tiling tiling{};
  if (!make_tiling(variant, device_plan(call), platform, tiling)) {
    refuse<ValueError>(call.op().signature, "{} elements cannot be tiled for {} bytes of UB",
                       call.plan().count, platform.ub_bytes);
  }
  for (int i = 0; i < kMaxFactors; ++i) tiling.factors[i] = factor_of(call.factors()[i]);
  return tiling;
}

}  // namespace tilecast::ascend
