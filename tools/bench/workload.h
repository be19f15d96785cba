#pragma once

#include <cstdint>
#include <vector>

#include "tools/bench/arena.h"
#include "tools/bench/cases.h"
#include "tools/bench/streaming.h"

namespace tilecast::bench {

/// A case laid out in the arena, with random inputs and its views built, ready to be called.
class Workload {
 public:
  static std::int64_t arena_bytes(const Case& c);

  /// Both arguments must outlive it. It overwrites whatever an earlier one left in the arena.
  Workload(const Case& c, const Arena& arena);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;

  /// One call through the entry point that every front uses, checks included.
  void call() const { callee_.run(operands_, outputs_, Backend::cpu); }

  const std::vector<Operand>& inputs() const { return operands_; }
  const std::vector<TensorView>& outputs() const { return outputs_; }

  /// The same buffers, as plain bytes.
  const Traffic& traffic() const { return traffic_; }

 private:
  const Callee& callee_;
  std::vector<Input> inputs_;
  std::vector<Operand> operands_;
  std::vector<TensorView> outputs_;
  Traffic traffic_;
};

}  // namespace tilecast::bench
