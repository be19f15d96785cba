#include "tools/judge/input_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace tilecast::judge {
namespace {

using Index = std::vector<std::optional<std::int64_t>>;

/// The names of the output's axes, if those are just the named axes of all inputs, in order. An
/// outer product is so.
std::vector<std::string> output_axes(const std::vector<InputNames>& names,
                                     const std::vector<Array>& inputs, const Shape& output) {
  std::vector<std::string> axes;
  Shape sizes;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::vector<std::string>& own = names[i].axes;
    if (own.empty() || own[0] == "*") continue;
    if (own[0] == "..." || own.size() != inputs[i].shape().size()) return {};
    for (std::size_t axis = 0; axis < own.size(); ++axis) {
      if (std::ranges::count(axes, own[axis]) != 0) continue;
      axes.push_back(own[axis]);
      sizes.push_back(inputs[i].shape()[axis]);
    }
  }
  return sizes == output ? axes : std::vector<std::string>();
}

/// Axes are aligned at the end, as in broadcasting. An input with more axes than the output has
/// likely lost its last ones, so it is aligned at the start.
Index aligned(const Shape& input, const Shape& output, const Shape& index) {
  Index at(input.size());
  const std::size_t skipped = output.size() - std::min(output.size(), input.size());
  for (std::size_t axis = 0; axis < input.size(); ++axis) {
    const std::size_t other = axis + skipped;
    if (other < output.size() && input[axis] == output[other]) at[axis] = index[other];
    if (input[axis] == 1) at[axis] = 0;
  }
  return at;
}

void read_values(const Array& input, InputValues& found) {
  constexpr std::int64_t kMostValues = 8;
  const Shape& shape = input.shape();
  Shape open = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (found.index[axis]) open[axis] = 1;
  }
  found.has_more = count_of(open) > kMostValues;
  for (std::int64_t i = 0; i < std::min(count_of(open), kMostValues); ++i) {
    const Shape place = coordinates_of(i, open);
    std::int64_t at = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      at = at * shape[axis] + found.index[axis].value_or(place[axis]);
    }
    found.values.push_back(input.text(at));
  }
}

}  // namespace

Shape coordinates_of(std::int64_t index, Shape shape) {
  for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
    index /= std::exchange(*size, index % *size);
  }
  return shape;
}

std::vector<InputValues> inputs_at(const std::vector<InputNames>& names,
                                   const std::vector<Array>& inputs, const Shape& output,
                                   const Shape& index) {
  const std::vector<std::string> axes = output_axes(names, inputs, output);
  std::vector<InputValues> all(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    all[i].name = names[i].name;
    all[i].index = aligned(inputs[i].shape(), output, index);
    for (std::size_t axis = 0; axis < names[i].axes.size(); ++axis) {
      const auto same = std::ranges::find(axes, names[i].axes[axis]);
      if (same != axes.end()) all[i].index[axis] = index[same - axes.begin()];
    }
    read_values(inputs[i], all[i]);
  }
  return all;
}

std::string to_text(const InputValues& input) {
  std::vector<std::string> index;
  index.reserve(input.index.size());
  for (const auto& at : input.index) index.push_back(at ? std::to_string(*at) : ":");
  return fmt::format("{}[{}] = {}{}", input.name, fmt::join(index, ", "),
                     fmt::join(input.values, ", "), input.has_more ? ", ..." : "");
}

}  // namespace tilecast::judge
