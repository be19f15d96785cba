#include "result_order.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/shape.h"

namespace tilecast::python {
namespace {

const ConstTensorView* first_of_largest(std::span<const Operand> inputs) {
  const ConstTensorView* largest = nullptr;
  std::int64_t most = 0;
  for (const Operand& input : inputs) {
    if (input.tensor() == nullptr) continue;
    const std::int64_t count = element_count(input.tensor()->shape()).value_or(0);
    if (count > most) largest = input.tensor();
    most = std::max(most, count);
  }
  return largest;
}

/// An insertion sort that steps over the axes which stay. `axes` ends with those of `model`.
void sort_like(const ConstTensorView& model, std::span<int> axes) {
  const int lead = static_cast<int>(axes.size()) - model.rank();
  const auto step = [&](int place) {
    const int axis = axes[place] - lead;
    return model.shape()[axis] > 1 ? std::abs(model.strides()[axis]) : 0;
  };
  for (int next = lead; next < std::ssize(axes); ++next) {
    int place = next;
    for (int outer = next - 1; outer >= lead; --outer) {
      if (step(outer) == 0) continue;
      if (step(outer) >= step(place)) break;
      std::swap(axes[outer], axes[place]);
      place = outer;
    }
  }
}

}  // namespace

Dims result_strides(const Dims& shape, Order order, std::span<const Operand> inputs) {
  std::array<int, kMaxRank> storage;
  const std::span axes(storage.data(), shape.size());  // Outermost first.
  std::iota(axes.begin(), axes.end(), 0);
  if (order == Order::keep && shape.size() > 1) {
    if (const ConstTensorView* model = first_of_largest(inputs)) sort_like(*model, axes);
  }

  Dims strides = shape;
  std::int64_t stride = 1;
  for (int place = shape.size() - 1; place >= 0; --place) {
    strides[axes[place]] = stride;
    stride *= std::max<std::int64_t>(shape[axes[place]], 1);
  }
  return strides;
}

}  // namespace tilecast::python
