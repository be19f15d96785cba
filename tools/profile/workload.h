// A checked call of an operator or a formula, with memory for its tensors.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/call_options.h"
#include "api/callee.h"
#include "base/posix.h"
#include "sim/arch/chip.h"
#include "tools/profile/command.h"

namespace tilecast::profile {

std::uint64_t bytes_of(const ConstTensorView& view);

class Workload {
 public:
  Workload(const ProfileOptions& options, const tilecast_sim::Chip& chip);

  const Callee& callee() const { return callee_; }
  std::span<const Operand> inputs() const { return operands_; }
  std::span<const TensorView> outputs() const { return outputs_; }

  /// Whether every input is row-major.
  bool is_dense() const;
  double roofline_us() const;

  void fill_inputs() const;

 private:
  bool reads(int input) const;
  void* reserve(DType dtype, const Dims& shape);

  Callee callee_;
  const tilecast_sim::Chip& chip_;
  std::uint64_t bytes_ = 0;
  std::vector<Mapping> memory_;
  std::vector<Input> inputs_;
  std::vector<Operand> operands_;
  std::vector<TensorView> outputs_;
};

}  // namespace tilecast::profile
