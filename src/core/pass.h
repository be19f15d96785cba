#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/dtype.h"
#include "core/limits.h"
#include "core/plan.h"
#include "tilecast/tensor_view.h"

namespace tilecast {

using WidePlan = BasicPlan<kMostOperands>;

/// One walk over memory: tensors of any types, and the plan that lines them up. Operands are
/// numbered with the outputs first. Axes are the plan's, innermost first.
class Pass {
 public:
  /// Takes operands through `add`, and is ready after `make_plan`.
  Pass() {}  // NOLINT(modernize-use-equals-default): leaves the arrays uninitialised.

  Pass(std::span<const ConstTensorView> operands, int outputs);

  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass() = default;

  /// The view must last until `make_plan`. For `trailing`, see Layout.
  void add(const ConstTensorView& view, int trailing = 0) {
    add(view.data(), view.dtype(),
        {view.rank(), view.shape().data(), view.strides().data(), trailing});
  }

  void add(const void* data, DType dtype, const Layout& layout) {
    layouts_[operand_count_] = layout;
    operands_[operand_count_++] = {static_cast<const std::byte*>(data), dtype, size_of(dtype)};
  }

  void make_plan(int outputs) {
    output_count_ = outputs;
    fill_plan(plan_, layouts_.data(), operand_count_, outputs);
  }

  const WidePlan& plan() const { return plan_; }
  int rank() const { return plan_.rank; }
  std::int64_t count() const { return plan_.count; }
  std::int64_t size(int axis) const { return plan_.axes[axis].size; }

  int operand_count() const { return operand_count_; }
  int output_count() const { return output_count_; }

  /// The operand's type in memory.
  DType stored_type(int operand) const { return operands_[operand].dtype; }
  int element_bytes(int operand) const { return operands_[operand].bytes; }

  /// In elements.
  std::int64_t stride(int axis, int operand) const { return plan_.axes[axis].stride[operand]; }

  /// The stride in bytes.
  std::int64_t step(int axis, int operand) const {
    return stride(axis, operand) * element_bytes(operand);
  }

  /// Where the plan's walk starts.
  const std::byte* start(int operand) const {
    return operands_[operand].data + plan_.offset[operand] * element_bytes(operand);
  }

  /// The operands over the plan's axes, each with size 1 where it is broadcast.
  std::vector<ConstTensorView> views() const;

 private:
  struct Stored {
    const std::byte* data;
    DType dtype;
    int bytes;
  };

  int operand_count_ = 0;
  int output_count_ = 0;
  std::array<Stored, kMostOperands> operands_;
  std::array<Layout, kMostOperands> layouts_;
  WidePlan plan_;
};

}  // namespace tilecast
