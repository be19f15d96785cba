// Turns the arguments of a generated aclnn function into a call of its operator.
#include <algorithm>
#include <cstdio>

#include "sim/toolchain/project/api_source.h"
#include "sim/toolchain/project/plan.h"
#include "tilecast_sim/project_api.h"

namespace tilecast_sim::project {
namespace {

using nnopbase::object;

template <class T>
const T* handle_at(const void* argument) {
  return *static_cast<const T* const*>(argument);
}

Operand host_operand(aclDataType dtype, const void* data, std::size_t count) {
  aclTensor tensor;
  tensor.shape = {static_cast<std::int64_t>(count)};
  tensor.dtype = dtype;
  return {tensor, bytes_at(data, count * aclDataTypeSize(dtype))};
}

template <class Array>
Operand array_operand(aclDataType dtype, const void* argument, const char* name) {
  const auto& values = object(handle_at<Array>(argument), name).values;
  return host_operand(dtype, values.data(), values.size());
}

Operand scalars_operand(const std::vector<const aclScalar*>& scalars, const char* name) {
  const aclDataType dtype = scalars.empty() ? ACL_FLOAT : object(scalars[0], name).dtype;
  Bytes all;
  for (const aclScalar* handle : scalars) {
    const aclScalar& scalar = object(handle, name);
    const Bytes one = converted(bytes_at(scalar.bytes.data(), aclDataTypeSize(scalar.dtype)),
                                scalar.dtype, dtype);
    all.insert(all.end(), one.begin(), one.end());
  }
  return host_operand(dtype, all.data(), scalars.size());
}

std::vector<Operand> operands_at(const opdef::Parameter& parameter, bool takes_arrays,
                                 const void* argument) {
  const char* name = parameter.name.c_str();
  if (parameter.presence == opdef::Presence::kOptional && handle_at<void>(argument) == nullptr) {
    return {};
  }
  const std::string type = api_type(parameter, takes_arrays);
  const auto is = [&](const char* kind) { return type == fmt::format("const {}*", kind); };
  if (is("aclTensor")) return {{object(handle_at<aclTensor>(argument), name)}};
  if (is("aclIntArray")) return {array_operand<aclIntArray>(ACL_INT64, argument, name)};
  if (is("aclFloatArray")) return {array_operand<aclFloatArray>(ACL_FLOAT, argument, name)};
  if (is("aclBoolArray")) return {array_operand<aclBoolArray>(ACL_BOOL, argument, name)};
  if (is("aclScalar")) return {scalars_operand({handle_at<aclScalar>(argument)}, name)};
  if (is("aclScalarList")) {
    return {scalars_operand(object(handle_at<aclScalarList>(argument), name).values, name)};
  }
  std::vector<Operand> operands;
  for (const aclTensor* tensor : object(handle_at<aclTensorList>(argument), name).values) {
    operands.push_back({object(tensor, name)});
  }
  return operands;
}

opdef::Value attribute_at(const opdef::Attribute& attribute, const void* argument) {
  const opdef::Value& value = attribute.value;
  const char* name = attribute.name.c_str();
  if (std::holds_alternative<bool>(value)) return *static_cast<const bool*>(argument);
  if (std::holds_alternative<std::int64_t>(value)) {
    return *static_cast<const std::int64_t*>(argument);
  }
  if (std::holds_alternative<float>(value)) {
    return static_cast<float>(*static_cast<const double*>(argument));
  }
  if (!attribute.required && handle_at<void>(argument) == nullptr) return value;
  if (std::holds_alternative<std::string>(value)) {
    return std::string(&nnopbase::required(handle_at<char>(argument), name));
  }
  if (std::holds_alternative<std::vector<bool>>(value)) {
    const auto& flags = object(handle_at<aclBoolArray>(argument), name).values;
    return std::vector<bool>(flags.begin(), flags.end());
  }
  if (std::holds_alternative<std::vector<float>>(value)) {
    return object(handle_at<aclFloatArray>(argument), name).values;
  }
  return object(handle_at<aclIntArray>(argument), name).values;
}

aclOpExecutor plan_function(const GeneratedFunction& function, const void* const* next) {
  Words words;
  for (const char* const* word = function.project; *word != nullptr; ++word) {
    words.emplace_back(*word);
  }
  Project& project = Project::open(words);
  const opdef::Operator& op = project.find(function.type);
  if (api_parameters(op, function.takes_arrays) != function.parameters) {
    throw opdef::Error("the parameters of " + op.type + " have changed; build the program again");
  }
  Arguments arguments;
  for (const opdef::Parameter& input : op.inputs) {
    arguments.inputs.push_back(operands_at(input, function.takes_arrays, *next++));
  }
  for (const opdef::Attribute& attribute : op.attributes) {
    arguments.attributes.push_back(attribute_at(attribute, *next++));
  }
  for (const opdef::Parameter& output : op.outputs) {
    const auto input = std::ranges::find(op.inputs, output.name, &opdef::Parameter::name);
    arguments.outputs.push_back(input != op.inputs.end()
                                    ? arguments.inputs[input - op.inputs.begin()]
                                    : operands_at(output, false, *next++));
  }
  return plan(project, op, std::move(arguments));
}

}  // namespace
}  // namespace tilecast_sim::project

namespace tilecast_sim {

aclnnStatus plan_generated(const GeneratedFunction& function, const void* const* arguments,
                           uint64_t* workspace_bytes, aclOpExecutor** executor) {
  return nnopbase::phase_one(function.name, workspace_bytes, executor, [&] {
    try {
      return project::plan_function(function, arguments);
    } catch (const std::runtime_error& error) {
      // Test programs print only the code, and the vendor's log has no counterpart here.
      std::fprintf(stderr, "tilecast: %s: %s\n", function.name, error.what());
      if (dynamic_cast<const acl::Failure*>(&error) != nullptr) throw;
      throw acl::Failure(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, "{}", error.what());
    }
  });
}

aclnnStatus run_generated(const char* name, const void* return_address, void* workspace,
                          uint64_t workspace_bytes, aclOpExecutor* executor, void* stream) {
  const aclnnStatus status = nnopbase::phase_two(name, Site::returning_to(return_address),
                                                 workspace, workspace_bytes, executor, stream);
  // Other failures come from the device, which has printed its findings.
  if (status == ACLNN_ERR_PARAM_INVALID || status == ACLNN_ERR_PARAM_NULLPTR) {
    std::fprintf(stderr, "tilecast: %s\n", acl::last_failure());
  }
  return status;
}

}  // namespace tilecast_sim
