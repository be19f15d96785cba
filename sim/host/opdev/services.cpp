#include "sim/host/opdev/services.h"

#include "aclnn/opdev/platform.h"
#include "aclnn/opdev/shape_utils.h"
#include "sim/host/opdev/copies.h"
#include "sim/host/opdev/launcher_list.h"
#include "sim/host/opdev/views.h"

namespace tilecast_sim::opdev {
namespace {

using Services = std::map<std::string, Service>;

Service copy_of_input(std::size_t index) {
  return {[index](const Arguments& given) {
    return copy_step(tensor_at(given.inputs, index), tensor_at(given.outputs, 0));
  }};
}

Service filled_with(std::uint8_t value) {
  const auto plan = [value](const Arguments& given) {
    aclTensor one;
    one.dtype = ACL_UINT8;
    one.is_temporary = true;
    one.host_values = std::make_shared<nnopbase::Bytes>(1, std::byte{value});
    return copy_step(one, tensor_at(given.outputs, 0));
  };
  return {plan, broadcast_of_inputs};
}

Indices indices_in(const Arguments& given, std::size_t index) {
  const aclTensor& tensor = tensor_at(given.inputs, index);
  if (!tensor.host_values || !tensor.is_dense()) {
    throw acl::Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "input {} on the device is not simulated",
                       index);
  }
  Indices indices(tensor.Numel());
  const nnopbase::Bytes wide =
      cast(nnopbase::bytes_at(tensor.GetData(), indices.size() * aclDataTypeSize(tensor.dtype)),
           tensor.dtype, ACL_INT64);
  std::ranges::copy(wide, reinterpret_cast<std::byte*>(indices.data()));
  return indices;
}

aclTensor transposed_input(const Arguments& given) {
  return transposed(tensor_at(given.inputs, 0), indices_in(given, 1));
}

aclTensor sliced_input(const Arguments& given) {
  return sliced(tensor_at(given.inputs, 0), indices_in(given, 1), indices_in(given, 2));
}

Service copy_of_view(aclTensor (*view)(const Arguments&)) {
  return {[view](const Arguments& given) {
            return copy_step(view(given), tensor_at(given.outputs, 0));
          },
          [view](const Arguments& given) { return Shapes{view(given).shape}; }};
}

// Never destroyed, since the program's own destructors may still call a layer.
Services& kernels() {
  static auto& services = *new Services;
  return services;
}

Services& stand_ins() {
  static auto& services = *new Services{
      {"BroadcastTo", copy_of_input(0)},    {"Expand", copy_of_input(0)},
      {"Cast", copy_of_input(0)},           {"TensorMove", copy_of_input(0)},
      {"Fill", copy_of_input(1)},           {"ZerosLike", filled_with(0)},
      {"OnesLike", filled_with(1)},         {"Transpose", copy_of_view(transposed_input)},
      {"Slice", copy_of_view(sliced_input)}};
  return services;
}

const Service& service_for(const char* type, op::CoreType core) {
  if (core == op::AI_CORE && kernels().contains(type)) return kernels().at(type);
  if (stand_ins().contains(type)) return stand_ins().at(type);
  if (core == op::AI_CPU)
    throw acl::Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "its AI CPU kernel is not simulated");
  throw acl::Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                     "this operator is not simulated: no project at hand has its kernel for {}",
                     op::GetCurrentPlatformInfo().GetSocLongVersion());
}

Arguments merged(std::initializer_list<Part> parts) {
  const auto append = [](auto& to, const auto& more) {
    to.insert(to.end(), more.begin(), more.end());
  };
  Arguments all;
  for (const Arguments& part : parts) {
    if (part.not_simulated != nullptr) {
      throw acl::Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "{} is not simulated",
                         part.not_simulated);
    }
    append(all.inputs, part.inputs);
    append(all.outputs, part.outputs);
    append(all.attributes, part.attributes);
  }
  return all;
}

}  // namespace

void offer_kernel(const std::string& type, Service service) {
  kernels().emplace(type, std::move(service));
}

void offer_stand_in(const std::string& type, Service service) {
  stand_ins().emplace(type, std::move(service));
}

const aclTensor& tensor_at(const std::vector<Tensors>& parameters, std::size_t index) {
  if (index >= parameters.size() || parameters[index].size() != 1)
    throw acl::Failure(ACLNN_ERR_INNER_NULLPTR, "the launch lacks tensor {}", index);
  return nnopbase::object(parameters[index][0], "a tensor");
}

Shapes broadcast_of_inputs(const Arguments& arguments) {
  op::Shape all;
  for (std::size_t i = 0; i < arguments.inputs.size(); ++i) {
    if (!op::BroadcastInferShape(all, tensor_at(arguments.inputs, i).GetViewShape(), all))
      throw acl::Failure(ACLNN_ERR_INNER_INFERSHAPE_ERROR, "the inputs do not broadcast");
  }
  return {op::ToShapeVector(all)};
}

Attribute attribute_of(const aclScalar* scalar) {
  if (scalar == nullptr) return {};
  if (op::IsIntegralType(scalar->GetDataType(), true)) return scalar->ToInt64();
  return scalar->ToDouble();
}

aclnnStatus infer_shape(const char* type, std::initializer_list<Part> parts) {
  return request(type, nullptr, [&] {
    const Arguments arguments = merged(parts);
    const Service& service = service_for(type, op::AI_CORE);
    if (!service.infer_shapes)
      throw acl::Failure(ACLNN_ERR_INNER_INFERSHAPE_ERROR, "its INFER_SHAPE is not simulated");
    const Shapes shapes = service.infer_shapes(arguments);
    for (std::size_t next = 0; const Tensors& tensors : arguments.outputs) {
      for (const aclTensor* tensor : tensors) {
        op::Shape shape;
        op::ToShape(shapes.at(next++), shape);
        const_cast<aclTensor*>(tensor)->SetViewShape(shape);
        tensor->SetStorageShape(shape);
      }
    }
  });
}

aclnnStatus add_launch(aclOpExecutor* executor, const char* type, op::CoreType core,
                       std::initializer_list<Part> parts) {
  return request(type, executor, [&] {
    add_step(nnopbase::object(executor, "executor"), service_for(type, core).plan(merged(parts)));
  });
}

}  // namespace tilecast_sim::opdev
