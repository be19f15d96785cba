#include "formula/evaluate.h"

#include "core/float_mode.h"
#include "formula/step_values.h"

namespace tilecast::formula {

void evaluate(const Program& program, std::span<const Element> inputs,
              std::span<const Element> uniforms, std::span<Element> outputs) {
  const IeeeMode mode;
  const StepValues values(program,
                          [&](const Step& step) { return leaf_value(step, inputs, uniforms); });
  for (std::size_t i = 0; i < program.outputs.size(); ++i) outputs[i] = values[program.outputs[i]];
}

}  // namespace tilecast::formula
