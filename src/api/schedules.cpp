#include "api/schedules.h"

#include <vector>

#include "api/named_program.h"
#include "core/refuse.h"

namespace tilecast {
namespace {

template <class Make>
auto checked(const char* who, const formula::Program& program, std::span<const DType> inputs,
             std::string_view subject, Make make) {
  if (std::ssize(inputs) > ascend::kMostTensorInputs) {
    refuse<ValueError>(who, "{} takes at most {} tensor inputs, but got {}", subject,
                       ascend::kMostTensorInputs, inputs.size());
  }
  if (std::ssize(program.outputs) > ascend::kMostResults) {
    refuse<ValueError>(who, "{} gives at most {} outputs, but the formula has {}", subject,
                       ascend::kMostResults, program.outputs.size());
  }
  try {
    return make();
  } catch (const TypeError& error) {
    refuse<TypeError>(who, "{} {}", subject, error.what());
  } catch (const ValueError& error) {
    refuse<ValueError>(who, "{} {}", subject, error.what());
  }
}

}  // namespace

ascend::Schedule schedule_of(const char* who, const formula::Program& program,
                             std::span<const DType> inputs, std::string_view subject) {
  return checked(who, program, inputs, subject,
                 [&] { return ascend::schedule(ascend::lower(program, inputs)); });
}

ascend::Lowered register_calls_of(const char* who, const formula::Program& program,
                                  std::span<const DType> inputs, std::string_view subject) {
  return checked(who, program, inputs, subject,
                 [&] { return ascend::lower(program, inputs, ascend::Operands::registers); });
}

ascend::Schedule schedule_of(const Operator& op, int form, DType dtype,
                             std::span<const DType> inputs, DType output,
                             std::string_view subject) {
  return schedule_of(op.signature.name, named_program(op, form, dtype, inputs, output), inputs,
                     subject);
}

ascend::Schedule schedule_of(const formula::Program& program,
                             std::span<const formula::InputType> inputs, std::string_view subject) {
  std::vector<DType> tensors;
  for (const formula::InputType& input : inputs) {
    if (!input.is_number) tensors.push_back(input.dtype);
  }
  return schedule_of("formula", program, tensors, subject);
}

}  // namespace tilecast
