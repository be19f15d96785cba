#include "api/operators.h"

#include <memory>
#include <vector>

#include "api/named_program.h"
#include "api/schedules.h"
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

[[gnu::always_inline]] inline cpu::CacheKey key_of(const Call& call, Backend backend) {
  std::uint64_t types = index_of(call.dtype());
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    types = types << 4 | index_of(call.stored_type(operand));
  }
  return {cpu::kNamedOperators, static_cast<std::uint64_t>(call.op().index),
          static_cast<std::uint64_t>(call.form()), types, static_cast<std::uint64_t>(backend)};
}

std::vector<DType> input_types(const Call& call) {
  std::vector<DType> inputs;
  for (int i = 1; i < call.operand_count(); ++i) inputs.push_back(call.stored_type(i));
  return inputs;
}

const cpu::Kernel& cpu_kernel(const Call& call) {
  return *cpu::cached<cpu::Kernel>(key_of(call, Backend::cpu), [&call] {
    const auto kernel = std::make_shared<cpu::Kernel>(named_program(
        call.op(), call.form(), call.dtype(), input_types(call), call.stored_type(0)));
    return cpu::Weighed<cpu::Kernel>{kernel, kernel->weight()};
  });
}

ascend::Job ascend_job(const Call& call) {
  const auto& schedule = cpu::cached<ascend::Schedule>(key_of(call, kAscendBackend), [&call] {
    return cpu::Weighed<ascend::Schedule>{
        std::make_shared<ascend::Schedule>(schedule_of(call.op(), call.form(), call.dtype(),
                                                       input_types(call), call.stored_type(0),
                                                       kAscendSubject)),
        cpu::kLeastWeight};
  });
  return {call.op().signature.name, *schedule, call, call.factors().data()};
}

[[gnu::noinline]] void run_on_ascend(const Call& call) {
  const ascend::Job job = ascend_job(call);
  if (call.count() != 0) ascend::run(job);
}

std::string describe_on_cpu(const Call& call) {
  std::vector<std::string> names;
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    names.emplace_back(call.touches(operand) ? call.name(operand) : "");
  }
  return cpu::describe({cpu_kernel(call), call, call.factors().data()}, names);
}

std::string describe_on_ascend(const Call& call) {
  std::vector<std::string> names(call.operand_count());
  for (int operand = 0; operand < call.operand_count(); ++operand) {
    names[operand] = call.name(operand);
  }
  return ascend::describe(ascend_job(call), name_of(kAscendBackend), names);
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
  return plan + (backend == Backend::cpu ? describe_on_cpu(call) : describe_on_ascend(call));
}

double time_on_ascend(const Operator& op, const Arguments& arguments, const TensorView& out) {
  const Call call(op, arguments, out);
  check_addresses(op.signature, arguments, out);
  return call.count() == 0 ? 0 : ascend::time_kernel(ascend_job(call));
}

}  // namespace tilecast
