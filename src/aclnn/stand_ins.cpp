// Our operators serve the launches of a hand-written layer that have no kernel at hand.
#include <algorithm>
#include <bit>

#include "aclnn/executor.h"
#include "sim/host/opdev/services.h"

namespace tilecast::aclnn {
namespace {

using Launch = tilecast_sim::opdev::Arguments;
using tilecast_sim::opdev::tensor_at;

/// Takes the launch's first `count` inputs.
aclOpExecutor plan_launch(std::string_view op, const Launch& launch, std::size_t count,
                          std::vector<Number> factors = {}) {
  constexpr std::array kNames = {"x1", "x2", "x3", "x4"};
  Request request = {op, {}, {tensor_at(launch.outputs, 0), "y"}, std::move(factors)};
  for (std::size_t i = 0; i < count; ++i)
    request.inputs.push_back({tensor_at(launch.inputs, i), kNames.at(i)});
  return make_executor(request);
}

Number factor_in_input(const Launch& launch, std::size_t index) {
  const aclTensor& tensor = tensor_at(launch.inputs, index);
  if (!tensor.host_values || tensor.Numel() != 1)
    invalid("a factor that is not one value on the host is not simulated");
  aclScalar scalar = {tensor.dtype, {}};
  std::copy_n(static_cast<const std::byte*>(tensor.GetData()), scalar.Size(), scalar.bytes.begin());
  return number_of(scalar, "a factor");
}

/// The attribute is a float for every dtype.
Number factor_in_attribute(const Launch& launch) {
  const double* value =
      launch.attributes.empty() ? nullptr : std::get_if<double>(launch.attributes.data());
  if (value == nullptr) invalid("the launch lacks its float attribute");
  if (kind_of(type_of(tensor_at(launch.outputs, 0).dtype, "y")) == Kind::floating) return *value;
  return aclScalar{ACL_DOUBLE, std::bit_cast<std::array<std::byte, 16>>(std::array{*value, 0.0})}
      .ToInt64();
}

bool offer_stand_ins() {
  using tilecast_sim::opdev::offer_stand_in;
  const auto offer = [](const char* type, aclOpExecutor (*plan)(const Launch&)) {
    offer_stand_in(type, {plan, tilecast_sim::opdev::broadcast_of_inputs});
  };
  // For bool, our sum is "or" and our product "and".
  for (const char* type : {"Add", "LogicalOr"})
    offer(type, [](const Launch& it) { return plan_launch("add", it, 2, {1}); });
  for (const char* type : {"Mul", "LogicalAnd"})
    offer(type, [](const Launch& it) { return plan_launch("mul", it, 2); });
  offer("Sub", [](const Launch& it) { return plan_launch("add", it, 2, {-1}); });
  offer("Axpy",
        [](const Launch& it) { return plan_launch("add", it, 2, {factor_in_attribute(it)}); });
  offer("AxpyV2",
        [](const Launch& it) { return plan_launch("add", it, 2, {factor_in_input(it, 2)}); });
  offer("SelectV2", [](const Launch& it) { return plan_launch("where", it, 3); });
  offer_stand_in(
      "Addr", {[](const Launch& it) {
        return plan_launch("addr", it, 3, {factor_in_input(it, 3), factor_in_input(it, 4)});
      }});
  return true;
}

[[maybe_unused]] const bool kAreOffered = offer_stand_ins();

}  // namespace
}  // namespace tilecast::aclnn
