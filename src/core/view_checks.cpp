#include "core/view_checks.h"

#include <cstdint>

#include "core/dtype.h"
#include "core/refuse.h"
#include "core/shape.h"

namespace tilecast {
namespace {

bool strides_are_in_reach(const ConstTensorView& view) {
  std::int64_t reach = 0;
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.shape()[axis] <= 1) continue;
    std::int64_t step = 0;
    if (__builtin_mul_overflow(view.shape()[axis] - 1, view.strides()[axis], &step)) return false;
    if (step < -kMaxElements || step > kMaxElements) return false;
    reach += step < 0 ? -step : step;
  }
  return reach <= kMaxElements;
}

}  // namespace

void check_view(const char* who, const char* name, const ConstTensorView& view) {
  if (index_of(view.dtype()) >= kDTypes.size()) {
    refuse<TypeError>(who, "{} has the unknown type code {}", name, index_of(view.dtype()));
  }
  if (!element_count(view.shape())) {
    refuse<ValueError>(who, "{} has the impossible shape {}", name, to_string(view.shape()));
  }
  if (view.strides().size() != view.rank() || !strides_are_in_reach(view)) {
    refuse<ValueError>(who, "{} has strides {}, which cannot go with shape {}", name,
                       to_string(view.strides()), to_string(view.shape()));
  }
}

void check_address(const char* who, const char* name, const ConstTensorView& view) {
  const auto address = reinterpret_cast<std::uintptr_t>(view.data());
  const bool usable = address != 0 && (address & (size_of(view.dtype()) - 1)) == 0;
  if (usable || element_count(view.shape()) == 0) return;
  if (address == 0) {
    refuse<ValueError>(who, "{} has shape {} but a null data pointer", name,
                       to_string(view.shape()));
  }
  refuse<ValueError>(who, "{} is not aligned for {}", name, name_of(view.dtype()));
}

void check_output(const char* who, const char* name, const Result& result,
                  const ConstTensorView& out) {
  check_view(who, name, out);
  if (out.shape() != result.shape) {
    refuse<ValueError>(who, "{} has shape {}, but the result has shape {}", name,
                       to_string(out.shape()), to_string(result.shape));
  }
  if (!can_cast(result.dtype, out.dtype())) {
    refuse<TypeError>(who, "{} is {}, which cannot hold a result of type {}", name,
                      name_of(out.dtype()), name_of(result.dtype));
  }
}

std::string list_input_shapes(std::span<const Operand> inputs,
                              const std::function<const char*(std::size_t)>& name_at) {
  std::string text;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].tensor() == nullptr) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name_at(i),
                        to_string(inputs[i].tensor()->shape()));
  }
  return text;
}

}  // namespace tilecast
