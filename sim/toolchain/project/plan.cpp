#include "sim/toolchain/project/plan.h"

#include <algorithm>

#include "sim/device/machine/device.h"

namespace tilecast_sim::project {
namespace {

using acl::Failure;
using Parameters = std::vector<opdef::Parameter>;

/// Tiling must see the chip that the kernel is built for.
void use_chip_of(const opdef::Operator& op) {
  const std::string fault = chip_fault(op);
  if (!fault.empty()) throw Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "{}", fault);
  Device& device = Device::get();
  device.configure(suited_to(*op.architecture, device.settings()));
}

void check_density(const Parameters& parameters, const Operands& operands, bool are_inputs) {
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const opdef::Parameter& parameter = parameters[i];
    if (parameter.ignore_contiguous || (are_inputs && parameter.auto_contiguous)) continue;
    for (const Operand& operand : operands[i]) {
      if (operand.values || operand.is_view || operand.tensor.is_dense()) continue;
      throw Failure(ACLNN_ERR_PARAM_INVALID, "{} is not contiguous{}", parameter.name,
                    are_inputs ? ", and its definition lacks AutoContiguous()" : "");
    }
  }
}

void convert(std::vector<Operand>& operands, opdef::Dtype dtype) {
  for (Operand& operand : operands) {
    if (!operand.values || dtype == opdef::kNoDtype) continue;
    const auto to = static_cast<aclDataType>(dtype);
    operand.values = converted(*operand.values, operand.tensor.dtype, to);
    operand.tensor.dtype = to;
  }
}

void convert_scalars(const opdef::Operator& op, Operands& inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    convert(inputs[i], op.inputs[i].to_dtype);
    for (std::size_t j = 0; j < inputs.size(); ++j) {
      if (op.inputs[j].name != op.inputs[i].to_input || inputs[j].empty()) continue;
      convert(inputs[i], inputs[j][0].tensor.dtype);
    }
  }
}

std::string dtypes_of(const Parameters& parameters, const Operands& operands) {
  std::string text;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (operands[i].empty()) continue;
    text +=
        fmt::format(" {}={}", parameters[i].name, opdef::dtype_name(operands[i][0].tensor.dtype));
  }
  return text;
}

/// An array takes the column's dtype, if no column has its own.
std::size_t choose_column(const opdef::Operator& op, Arguments& arguments) {
  opdef::Call call = call_of(op, arguments);
  if (const auto column = opdef::find_column(op, call)) return *column;
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    if (op.inputs[i].value_depend && !call.inputs[i].empty() && arguments.inputs[i][0].values) {
      call.inputs[i][0].dtype = opdef::kNoDtype;
    }
  }
  const auto column = opdef::find_column(op, call);
  if (!column) {
    throw Failure(ACLNN_ERR_PARAM_INVALID, "the definition of {} has no dtype column for{}{}",
                  op.type, dtypes_of(op.inputs, arguments.inputs),
                  dtypes_of(op.outputs, arguments.outputs));
  }
  for (std::size_t i = 0; i < op.inputs.size(); ++i) {
    convert(arguments.inputs[i], op.inputs[i].dtypes[*column]);
  }
  return *column;
}

std::vector<std::vector<opdef::Tensor>> described(const Parameters& parameters,
                                                  const Operands& operands) {
  std::vector<std::vector<opdef::Tensor>> tensors(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    for (const auto& [tensor, values, is_view] : operands[i]) {
      const void* data = parameters[i].read_by_host ? tensor.data() : nullptr;
      tensors[i].push_back(
          {tensor.shape, tensor.dtype, tensor.format, values ? values->data() : data});
      if (is_view) tensors[i].back().strides = tensor.strides;
    }
  }
  return tensors;
}

std::vector<aclTensor> tensors_of(const Operands& operands) {
  std::vector<aclTensor> tensors;
  for (const auto& group : operands) {
    for (const Operand& operand : group) {
      if (!operand.values) tensors.push_back(operand.tensor);
    }
  }
  return tensors;
}

void check_views(const Parameters& inputs, const Operands& operands, const opdef::Tiling& tiling) {
  std::size_t index = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (const Operand& operand : operands[i]) {
      if (!tiling.strides_read.contains(index++) && operand.is_view) {
        throw Failure(ACLNN_ERR_PARAM_INVALID,
                      "{} is not contiguous, and the tiling function does not read its strides",
                      inputs[i].name);
      }
    }
  }
}

std::uint64_t absent_among(const Operands& inputs) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < std::min<std::size_t>(inputs.size(), 64); ++i) {
    if (inputs[i].empty()) bits |= std::uint64_t{1} << i;
  }
  return bits;
}

opdef::Tiling tiling_for(const opdef::Operator& op, const Arguments& arguments) {
  try {
    return opdef::tile(op, call_of(op, arguments));
  } catch (const opdef::Error& error) {
    throw Failure(ACLNN_ERR_INNER_TILING_ERROR, "{}", error.what());
  }
}

}  // namespace

std::string chip_fault(const opdef::Operator& op) {
  std::string chips;
  for (const std::string& chip : op.chips) {
    if (architecture_for_soc(chip) == op.architecture) return "";
    chips += (chips.empty() ? "" : ", ") + chip;
  }
  const Chip* named = named_chip();
  return fmt::format("{} is registered for {}, {}", op.type, chips.empty() ? "no chip" : chips,
                     named != nullptr ? std::string("but the chosen chip is ") + named->name
                                      : "and tilecast simulates only " + describe_architectures());
}

opdef::Call call_of(const opdef::Operator& op, const Arguments& arguments) {
  return {described(op.inputs, arguments.inputs), described(op.outputs, arguments.outputs),
          arguments.attributes};
}

aclOpExecutor plan(Project& project, const opdef::Operator& op, Arguments arguments) {
  use_chip_of(op);
  check_density(op.inputs, arguments.inputs, true);
  check_density(op.outputs, arguments.outputs, false);
  convert_scalars(op, arguments.inputs);
  const std::size_t column = choose_column(op, arguments);

  aclOpExecutor executor{.inputs = tensors_of(arguments.inputs),
                         .outputs = tensors_of(arguments.outputs),
                         .rebinds_by_index = true};
  if (!executor.outputs.empty() && std::ranges::all_of(executor.outputs, &aclTensor::is_empty)) {
    return executor;
  }
  const opdef::Tiling tiling = tiling_for(op, arguments);
  check_views(op.inputs, arguments.inputs, tiling);
  const Kernel kernel = project.kernel(op, column, tiling.key, absent_among(arguments.inputs));
  if (kernel.entry == nullptr) {
    throw Failure(ACLNN_ERR_PARAM_INVALID,
                  "the tiling function set the key {}, which no TILING_KEY_IS in the kernel names",
                  tiling.key);
  }
  for (const std::size_t bytes : tiling.workspaces) executor.workspace_bytes += bytes;
  executor.run = [launchable = Launchable{&op, std::move(arguments), tiling, kernel}](
                     const nnopbase::Run& run) { start(launchable, run); };
  return executor;
}

}  // namespace tilecast_sim::project
