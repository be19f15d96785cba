#include "api/operators.h"

#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "api/ascend_kernels.h"
#include "api/cpu_kernels.h"
#include "api/instruction_set.h"
#include "api/table.h"
#include "ascend/engine.h"
#include "core/call.h"
#include "core/describe.h"
#include "core/float_mode.h"
#include "core/overlap.h"
#include "core/refuse.h"
#include "core/shape.h"
#include "cpu/describe.h"
#include "cpu/engine.h"

namespace tilecast {
namespace {

constexpr std::array<std::string_view, 3> kBackendNames = {"cpu", "sim", "npu"};

#ifdef TILECAST_NPU
constexpr Backend kAscendBackend = Backend::npu;
#else
constexpr Backend kAscendBackend = Backend::sim;
#endif
constexpr std::string_view kAscendName = kBackendNames[static_cast<std::size_t>(kAscendBackend)];

void check_backend(const Signature& signature, Backend backend) {
  if (backend == Backend::cpu || backend == kAscendBackend) return;
  const auto index = static_cast<std::size_t>(backend);
  if (index >= kBackendNames.size()) {
    refuse<ValueError>(signature, "backend has the unknown code {}", index);
  }
  refuse<ValueError>(signature, "backend {} is not in this build, which has cpu and {}",
                     kBackendNames[index], kAscendName);
}

ascend::Variant checked_variant(const Call& call) {
  const ascend::Variant variant =
      ascend_variant(call.op().index, call.form(), ascend::storage_of(call.dtype()));
  ascend::check_types(call, variant, kAscendName);
  return variant;
}

[[gnu::noinline]] void run_on_ascend(const Call& call) {
  const ascend::Variant variant = checked_variant(call);
  if (call.plan().count != 0) ascend::run(call, variant);
}

/// A private copy of an input. Broadcast axes stay broadcast, so only distinct elements take room.
class Snapshot {
 public:
  explicit Snapshot(const ConstTensorView& input) : view_(input) {
    Dims distinct = input.shape();
    for (int axis = 0; axis < input.rank(); ++axis) {
      if (input.strides()[axis] == 0) distinct[axis] = 1;
    }
    bytes_.reset(new std::byte[element_count(distinct).value() * size_of(input.dtype())]);
    const TensorView copy(bytes_.get(), input.dtype(), distinct);
    cast(ConstTensorView(input.data(), input.dtype(), distinct, input.strides()), copy);

    Dims strides = copy.strides();
    for (int axis = 0; axis < input.rank(); ++axis) {
      if (distinct[axis] == 1) strides[axis] = 0;
    }
    view_ = ConstTensorView(bytes_.get(), input.dtype(), input.shape(), strides);
  }

  const ConstTensorView& view() const { return view_; }

 private:
  std::unique_ptr<std::byte[]> bytes_;  // Not a vector, which would clear it first.
  ConstTensorView view_;
};

[[gnu::noinline]] void run_with_copy_of(int input, const Operator& op, const Arguments& arguments,
                                        const TensorView& out, Backend backend) {
  const Snapshot snapshot(*arguments.inputs[input].tensor());
  std::vector<Operand> inputs(arguments.inputs.begin(), arguments.inputs.end());
  inputs[input] = snapshot.view();
  run(op, {inputs, arguments.factors}, out, backend);
}

}  // namespace

std::span<const Operator> operators() { return kOperators; }

const Operator* find_operator(std::string_view name) {
  for (const Operator& op : kOperators) {
    if (name == op.signature.name) return &op;
  }
  return nullptr;
}

const Operator& operator_named(std::string_view name) {
  if (const Operator* op = find_operator(name)) return *op;
  std::string names;
  for (const Operator& op : operators()) names += fmt::format(" {}", op.signature.name);
  throw ValueError(fmt::format("unknown operator '{}'; the operators are{}", name, names));
}

Backend backend_named(std::string_view name) {
  for (std::size_t i = 0; i < kBackendNames.size(); ++i) {
    if (name == kBackendNames[i]) return static_cast<Backend>(i);
  }
  throw ValueError(fmt::format("backend must be cpu, sim or npu, but is '{}'", name));
}

Backend backend_from_environment() {
  const char* setting = std::getenv("TILECAST_BACKEND");
  const std::string_view name = setting != nullptr ? setting : "";
  if (name.empty() || name == "cpu") return Backend::cpu;
  if (name == kAscendName) return kAscendBackend;
  throw ValueError(
      fmt::format("TILECAST_BACKEND must be cpu or {}, but is '{}'", kAscendName, name));
}

void run(const Operator& op, const Arguments& arguments, const TensorView& out, Backend backend) {
  const IeeeMode ieee;
  check_backend(op.signature, backend);
  const Call call(op, arguments, out);
  check_addresses(op.signature, arguments, out);
  if (backend != Backend::cpu) {
    run_on_ascend(call);
    return;
  }
  if (call.plan().count == 0) return;
  for (int operand = 1; operand < call.operand_count(); ++operand) {
    if (may_be_clobbered(call, operand)) {
      run_with_copy_of(operand - 1, op, arguments, out, backend);
      return;
    }
  }
  cpu::run(call, cpu_kernels(call));
}

void cast(const ConstTensorView& from, const TensorView& to) {
  const IeeeMode ieee;
  const std::array<Operand, 3> inputs = {true, from, false};
  const Call call(operator_named("where"), {inputs, {}}, to, Casting::any);
  if (call.plan().count != 0) cpu::run(call, cpu_kernels(call));
}

std::string explain(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
                    Backend backend) {
  check_backend(op.signature, backend);
  const Call call(op, arguments, out);
  const std::string plan = describe(call, arguments, out);
  if (call.plan().count == 0) return plan;
  if (backend == Backend::cpu) return plan + cpu::describe(call, instruction_set());
  return plan + ascend::describe(call, checked_variant(call), kAscendName);
}

}  // namespace tilecast
