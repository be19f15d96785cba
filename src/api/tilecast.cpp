#include "tilecast/tilecast.h"

#include <array>
#include <vector>

#include "api/fused.h"
#include "api/operators.h"
#include "api/table.h"
#include "cpu/threads.h"

namespace tilecast {

void add(const Operand& x1, const Operand& x2, const TensorView& out, const AddOptions& options) {
  const std::array inputs = {x1, x2};
  run(operator_for<ops::Add>(), {inputs, {&options.alpha, 1}}, out, options.backend);
}

void where(const Operand& cond, const Operand& x1, const Operand& x2, const TensorView& out,
           const Options& options) {
  const std::array inputs = {cond, x1, x2};
  run(operator_for<ops::Where>(), {inputs, {}}, out, options.backend);
}

void fused_mul_add_add(const Operand& x1, const Operand& x2, const Operand& x3, const Operand& x4,
                       const TensorView& out, const Options& options) {
  const std::array inputs = {x1, x2, x3, x4};
  run(operator_for<ops::FusedMulAddAdd>(), {inputs, {}}, out, options.backend);
}

void addr(const Operand& input, const ConstTensorView& vec1, const ConstTensorView& vec2,
          const TensorView& out, const AddrOptions& options) {
  const std::array<Operand, 3> inputs = {input, vec1, vec2};
  const std::array factors = {options.beta, options.alpha};
  run(operator_for<ops::Addr>(), {inputs, factors}, out, options.backend);
}

void mul(const Operand& x1, const Operand& x2, const TensorView& out, const Options& options) {
  const std::array inputs = {x1, x2};
  run(operator_for<ops::Mul>(), {inputs, {}}, out, options.backend);
}

void call_operator(std::string_view name, std::initializer_list<Operand> inputs,
                   const TensorView& out, std::initializer_list<Number> factors,
                   const Options& options) {
  const Operator& op = operator_named(name);
  std::vector<Number> all = factors;
  while (std::ssize(all) < op.signature.factor_count()) all.emplace_back(1);
  run(op, {inputs, all}, out, options.backend);
}

Formula::Formula(std::string_view text) : fused_(std::make_shared<Fused>(formula::parse(text))) {}

void Formula::operator()(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                         const Options& options) const {
  fused_->run(inputs, outputs, options.backend);
}

std::string Formula::text() const { return formula::to_text(fused_->graph()); }

void set_num_threads(int count) {
  if (count < 1) {
    throw ValueError("set_num_threads: count must be at least 1, but is " + std::to_string(count));
  }
  cpu::set_thread_limit(count);
}

int get_num_threads() { return cpu::thread_limit(); }

}  // namespace tilecast
