#include "cpu/kernel.h"

#include <algorithm>
#include <utility>

namespace tilecast::cpu {

using formula::Primitive;

int cost_of(const formula::Step& step) {
  switch (step.primitive) {
    case Primitive::input:
    case Primitive::constant:
    case Primitive::uniform:
      return 0;
    case Primitive::divide:
    case Primitive::sqrt:
      return 8;
    case Primitive::floor_divide:
    case Primitive::remainder:
      return 24;
    default:
      return step.primitive >= Primitive::exp ? 24 : 1;
  }
}

Kernel::Kernel(formula::Program program) : program_(std::move(program)) {
  for (const formula::Step& step : program_.steps) cost_ += cost_of(step);
}

std::int64_t work_bytes(const Job& job) {
  std::int64_t per_element = 0;
  for (int operand = 0; operand < job.pass.operand_count(); ++operand) {
    per_element += job.pass.element_bytes(operand);
  }
  // The factor is kept small enough that the product cannot overflow.
  constexpr std::int64_t kMost = 127;
  return std::min(std::max(per_element, job.kernel.cost()), kMost) * job.pass.count();
}

const Kernel& cast_kernel(DType from, DType to) {
  return *cached<Kernel>({kCasts, index_of(from), index_of(to)}, [=] {
    formula::Program program;
    program.outputs = {program.converted(program.append({Primitive::input, from}), to)};
    return Weighed<Kernel>{std::make_shared<Kernel>(std::move(program)), 1};
  });
}

}  // namespace tilecast::cpu
