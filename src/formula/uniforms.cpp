#include <fmt/core.h>

#include "core/float_mode.h"
#include "formula/step_values.h"
#include "formula/typing.h"

namespace tilecast::formula {

void check_range(const RangeCheck& check, const Element& value) {
  const std::int64_t integer = integer_in(value, DType::i64);
  if (fits(integer, check.dtype)) return;
  const std::string digits = std::to_string(integer);
  const std::string subject =
      check.text == digits ? digits : check.text + " is " + digits + ", which";
  throw ValueError(fmt::format("{} does not fit in {}; cast the other operand to a wider type",
                               subject, name_of(check.dtype)));
}

void compute_uniforms(const Typed& typed, std::span<const Operand> inputs,
                      std::span<Element> uniforms) {
  const Program& numbers = typed.numbers;
  if (numbers.steps.empty()) return;
  const IeeeMode mode;
  const StepValues values(numbers, [&](const Step& step) {
    return to_element(inputs[step.index].number(), step.type);
  });
  for (const RangeCheck& check : typed.range_checks) check_range(check, values[check.step]);
  for (int i = 0; i < typed.uniform_count; ++i) uniforms[i] = values[numbers.outputs[i]];
}

}  // namespace tilecast::formula
