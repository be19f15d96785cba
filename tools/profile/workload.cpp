#include "tools/profile/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "api/operand_spec.h"
#include "core/call.h"
#include "core/shape.h"
#include "sim/listeners/timing/summary.h"

namespace tilecast::profile {
namespace {

namespace sim = tilecast_sim;

std::uint64_t bytes_of(DType dtype, const Dims& shape) {
  const auto elements = static_cast<std::uint64_t>(element_count(shape).value_or(0));
  return std::min(elements, std::uint64_t{1} << 56) * size_of(dtype);
}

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

}  // namespace

std::uint64_t bytes_of(const ConstTensorView& view) { return bytes_of(view.dtype(), view.shape()); }

Workload::Workload(const ProfileOptions& options, const sim::Chip& chip)
    : callee_(options.op, options.alpha, options.beta), chip_(chip) {
  callee_.check_operand_count(options.operands.size());
  for (const std::string& text : options.operands) {
    if (const auto number = parse_number(text)) {
      inputs_.emplace_back(*number);
      continue;
    }
    const OperandSpec spec = parse_operand_spec(text);
    inputs_.emplace_back(
        ConstTensorView(reserve(spec.dtype, spec.shape), spec.dtype, spec.shape, spec.strides));
  }
  operands_ = as_operands(inputs_);
  const Results results = callee_.infer(operands_);
  for (int i = 0; i < callee_.output_count(); ++i) {
    const DType dtype = results.dtypes[i];
    outputs_.emplace_back(reserve(dtype, results.shape), dtype, results.shape);
  }
}

bool Workload::is_dense() const {
  return std::ranges::all_of(operands_, [](const Operand& operand) {
    const ConstTensorView* view = operand.tensor();
    if (view == nullptr) return true;
    const Dims dense = dense_spec(view->dtype(), view->shape()).strides;
    for (int axis = 0; axis < view->rank(); ++axis) {
      if (view->shape()[axis] > 1 && view->strides()[axis] != dense[axis]) return false;
    }
    return true;
  });
}

void Workload::fill_inputs() const {
  for (const Operand& operand : operands_) {
    if (const ConstTensorView* view = operand.tensor()) {
      fill(static_cast<char*>(const_cast<void*>(view->data())), view->dtype(), bytes_of(*view));
    }
  }
}

double Workload::roofline_us() const {
  std::uint64_t written = 0;
  for (const TensorView& output : outputs_) written += bytes_of(output);
  if (written == 0) return 0;
  std::uint64_t read = 0;
  for (int i = 0; i < std::ssize(operands_); ++i) {
    const ConstTensorView* view = operands_[i].tensor();
    if (view != nullptr && reads(i)) read += bytes_of(*view);
  }
  const auto costs = sim::timing::costs_of(chip_);
  return costs ? sim::timing::roofline_of(read, written, *costs).microseconds : 0;
}

bool Workload::reads(int input) const {
  if (const Operator* op = callee_.op()) {
    return Call(*op, {operands_, callee_.factors()}, outputs_[0]).touches(input + 1);
  }
  return std::ranges::any_of(callee_.fused()->graph().nodes, [&](const formula::Node& node) {
    return node.primitive == formula::Primitive::input && node.input == input;
  });
}

void* Workload::reserve(DType dtype, const Dims& shape) {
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
  memory_.push_back(map_memory(bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1));
  if (!memory_.back()) throw std::bad_alloc();
  return memory_.back().get();
}

}  // namespace tilecast::profile
