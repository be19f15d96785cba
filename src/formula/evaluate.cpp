#include "formula/evaluate.h"

#include "core/float_mode.h"
#include "formula/step_values.h"

namespace tilecast::formula {

void evaluate(const Program& program, std::span<const Element> inputs,
              std::span<const Element> uniforms, std::span<Element> outputs) {
  const IeeeMode mode;
  const StepValues values(program, [&](const Step& step) {
    const Element& value = (step.primitive == Primitive::input ? inputs : uniforms)[step.index];
    // Any byte but 0 is true, and results are 0 or 1.
    if (step.type == DType::boolean) return from_integer(integer_in(value, step.type), step.type);
    return value;
  });
  for (std::size_t i = 0; i < program.outputs.size(); ++i) outputs[i] = values[program.outputs[i]];
}

}  // namespace tilecast::formula
