// A formula joined to the engines. The public Formula and every front call this.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/limits.h"
#include "cpu/cache.h"
#include "formula/graph.h"
#include "tilecast/tilecast.h"

namespace tilecast {

/// What a call of a formula gives.
struct Results {
  Dims shape;
  std::array<DType, kMostOutputs> dtypes;  ///< The first of them are the outputs'.
};

class Fused {
 public:
  explicit Fused(formula::Graph graph);

  const formula::Graph& graph() const { return graph_; }
  int output_count() const { return static_cast<int>(graph_.outputs.size()); }

  /// As messages name it: "out", or "out[1]" if there are several.
  const std::string& output_name(int output) const { return output_names_[output]; }

  /// Throws TypeError or ValueError for inputs that break the rules. Data pointers may be null.
  Results infer(std::span<const Operand> inputs) const;

  /// Checks the call, then runs it.
  void run(std::span<const Operand> inputs, std::span<const TensorView> outputs,
           Backend backend) const;

  /// What `run` would do, in lines of text. Data pointers may be null.
  std::string explain(std::span<const Operand> inputs, std::span<const TensorView> outputs,
                      Backend backend) const;

 private:
  struct Prepared;
  class CheckedCall;

  void check_inputs(std::span<const Operand> inputs) const;
  void find_shape(std::span<const Operand> inputs, Dims& shape) const;

  /// Without `outputs`, they have the results' types. The reference lasts until this thread next
  /// prepares a formula.
  const Prepared& prepare(std::span<const Operand> inputs,
                          std::span<const TensorView> outputs) const;

  formula::Graph graph_;
  std::vector<std::string> output_names_;
  std::uint64_t identity_ = cpu::new_identity();
};

}  // namespace tilecast
