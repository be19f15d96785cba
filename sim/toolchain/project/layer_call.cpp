// Turns a launch by a hand-written layer into a call of a project's operator.
#include "sim/device/machine/device.h"
#include "sim/host/opdev/services.h"
#include "sim/toolchain/project/plan.h"
#include "tilecast_sim/project_api.h"

namespace tilecast_sim::project {
namespace {

Operands launch_operands(const std::vector<opdef::Parameter>& parameters,
                         const std::vector<opdev::Tensors>& given, const char* kind) {
  if (given.size() > parameters.size()) {
    throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "the launch has {} {}, but the definition has {}",
                       given.size(), kind, parameters.size());
  }
  Operands operands(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const char* name = parameters[i].name.c_str();
    for (const aclTensor* handle : i < given.size() ? given[i] : opdev::Tensors()) {
      const aclTensor& tensor = nnopbase::object(handle, name);
      Operand& operand = operands[i].emplace_back(Operand{tensor});
      if (tensor.host_values && tensor.is_dense())
        operand.values = bytes_at(tensor.GetData(), tensor.Numel() * aclDataTypeSize(tensor.dtype));
      // Only a generated function makes its inputs contiguous by itself.
      operand.is_view = !tensor.is_dense() && !parameters[i].ignore_contiguous;
      if (operand.is_view && std::string_view(kind) == "outputs")
        throw acl::Failure(ACLNN_ERR_PARAM_INVALID, "{} is not contiguous", name);
    }
    if (operands[i].empty() && parameters[i].presence == opdef::Presence::kRequired)
      throw acl::Failure(ACLNN_ERR_INNER_NULLPTR, "the launch lacks {}", name);
  }
  return operands;
}

template <class T>
constexpr bool kIsList = false;
template <class T>
constexpr bool kIsList<std::vector<T>> = std::is_arithmetic_v<T>;

/// `given` as the type that the definition names.
opdef::Value launch_attribute(const opdef::Attribute& attribute, const opdev::Attribute& given) {
  const auto convert = [&]<class To, class From>(const To& preset,
                                                 const From& value) -> opdef::Value {
    if constexpr (std::is_same_v<From, std::monostate>) {
      return preset;
    } else if constexpr (std::is_same_v<From, To> ||
                         (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>)) {
      return static_cast<To>(value);
    } else if constexpr (kIsList<From> && kIsList<To>) {
      return To(value.begin(), value.end());
    } else {
      throw acl::Failure(ACLNN_ERR_PARAM_INVALID,
                         "the attribute {} is not of the type that the definition names",
                         attribute.name);
    }
  };
  return std::visit(convert, attribute.value, given);
}

/// As in CANN, attributes beyond the definition's are not read.
Arguments launch_arguments(const opdef::Operator& op, const opdev::Arguments& given) {
  Arguments arguments{launch_operands(op.inputs, given.inputs, "inputs"),
                      launch_operands(op.outputs, given.outputs, "outputs"),
                      {}};
  for (std::size_t i = 0; i < std::min(op.attributes.size(), given.attributes.size()); ++i)
    arguments.attributes.push_back(launch_attribute(op.attributes[i], given.attributes[i]));
  return arguments;
}

opdev::Service service_of(const std::string& type, const std::vector<std::string>& words) {
  const auto plan_launch = [=](const opdev::Arguments& given) {
    Project& opened = Project::open(words);
    const opdef::Operator& op = opened.find(type);
    return plan(opened, op, launch_arguments(op, given));
  };
  const auto infer_shapes = [=](const opdev::Arguments& given) {
    const opdef::Operator& op = Project::open(words).find(type);
    return opdef::infer_shapes(op, call_of(op, launch_arguments(op, given)));
  };
  return {plan_launch, infer_shapes};
}

}  // namespace
}  // namespace tilecast_sim::project

void tilecast_sim::choose_chip_among(Names chips) {
  acl::call(__func__, [&] {
    Device& device = Device::get();
    device.configure(
        suited_to(opdef::architecture_for({chips.begin(), chips.end()}), device.settings()));
  });
}

void tilecast_sim::offer_operator(const char* type, Names chips, Names project) {
  acl::call(__func__, [&] {
    const Architecture* present = &architecture_of(*Device::get().settings().chip);
    const auto is_present = [&](const char* chip) { return architecture_for_soc(chip) == present; };
    if (&opdef::architecture_for({chips.begin(), chips.end()}) == present &&
        std::ranges::any_of(chips, is_present))
      opdev::offer_kernel(type, project::service_of(type, {project.begin(), project.end()}));
  });
}
