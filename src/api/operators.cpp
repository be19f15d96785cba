#include "api/operators.h"

#include <memory>
#include <vector>

#include "api/ascend_kernels.h"
#include "api/named_program.h"
#include "api/table.h"
#include "ascend/engine.h"
#include "core/call.h"
#include "core/describe.h"
#include "core/float_mode.h"
#include "core/refuse.h"
#include "cpu/describe.h"
#include "cpu/engine.h"

namespace tilecast {
namespace {

ascend::Variant checked_variant(const Call& call) {
  const ascend::Variant variant =
      ascend_variant(call.op().index, call.form(), ascend::storage_of(call.dtype()));
  ascend::check_types(call, variant, name_of(kAscendBackend));
  return variant;
}

[[gnu::noinline]] void run_on_ascend(const Call& call) {
  const ascend::Variant variant = checked_variant(call);
  if (call.plan().count != 0) ascend::run(call, variant);
}

const cpu::Kernel& cpu_kernel(const Call& call) {
  std::uint64_t types = index_of(call.dtype());
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    types = types << 4 | index_of(call.stored_type(operand));
  }
  const cpu::CacheKey key = {cpu::kNamedOperators, static_cast<std::uint64_t>(call.op().index),
                             static_cast<std::uint64_t>(call.form()), types};
  return *cpu::cached<cpu::Kernel>(key, [&call] {
    std::vector<DType> inputs;
    for (int i = 1; i < call.operand_count(); ++i) inputs.push_back(call.stored_type(i));
    const auto kernel = std::make_shared<cpu::Kernel>(
        named_program(call.op(), call.form(), call.dtype(), inputs, call.stored_type(0)));
    return cpu::Weighed<cpu::Kernel>{kernel, kernel->weight()};
  });
}

std::string describe_on_cpu(const Call& call) {
  std::vector<std::string> names;
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    names.emplace_back(call.touches(operand) ? call.name(operand) : "");
  }
  return cpu::describe({cpu_kernel(call), call, call.factors().data()}, names);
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

void run(const Operator& op, const Arguments& arguments, const TensorView& out, Backend backend) {
  const IeeeMode ieee;
  if (backend != Backend::cpu) check_backend(op.signature.name, backend);
  const Call call(op, arguments, out);
  check_addresses(op.signature, arguments, out);
  if (backend != Backend::cpu) {
    run_on_ascend(call);
  } else if (call.count() != 0) {
    cpu::run({cpu_kernel(call), call, call.factors().data()});
  }
}

void cast(const ConstTensorView& from, const TensorView& to) {
  const IeeeMode ieee;
  Pass pass;
  pass.add(to);
  pass.add(from);
  pass.make_plan(1);
  if (pass.count() != 0) cpu::run({cpu::cast_kernel(from.dtype(), to.dtype()), pass});
}

std::string explain(const Operator& op, const Arguments& arguments, const ConstTensorView& out,
                    Backend backend) {
  check_backend(op.signature.name, backend);
  const Call call(op, arguments, out);
  const std::string plan = describe(call, arguments, out);
  if (call.count() == 0) return plan;
  if (backend == Backend::cpu) return plan + describe_on_cpu(call);
  return plan + ascend::describe(call, checked_variant(call), name_of(backend));
}

}  // namespace tilecast
