// Runs the calls of tilecast_sim/a5/scalar_forms.h.
#include "tilecast_sim/a5/scalar_forms.h"

#include "sim/device/instructions/vector/operands.h"

namespace tilecast_sim::lanewise {
namespace {

/// The vector unit loads the element itself, from any address.
Operand first_element(const Operand& tensor, const Call& call) {
  Core& core = Core::enter(call.site);
  const Bursts bytes = {tensor.tensor->address, (element_width(tensor.type) + 7) / 8};
  Access access = core.access("the scalar", Mode::read, *tensor.tensor, {&bytes, 1});
  access.alignment = bytes.length;
  Operand scalar = {nullptr, tensor.type, 0};
  if (core.issue({call.name, call.site, Pipe::vector, Family::move, {&access, 1}, nullptr, 1, 1}))
    std::memcpy(&scalar.scalar, core.ub(bytes.begin), bytes.length);
  return scalar;
}

}  // namespace

Call with_scalar_last(Call call, int scalar_index) {
  call.scalar_is_first =
      call.src0.tensor == nullptr || (call.src1.tensor != nullptr && scalar_index == 0);
  if (call.scalar_is_first) std::swap(call.src0, call.src1);
  if (call.src1.tensor != nullptr) call.src1 = first_element(call.src1, call);
  return call;
}

void duplicate_first(Call call) {
  call.src0 = first_element(call.src0, call);
  duplicate(call);
}

}  // namespace tilecast_sim::lanewise
