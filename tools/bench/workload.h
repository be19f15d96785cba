#pragma once

#include <cstdint>
#include <vector>

#include "api/operators.h"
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
  void call() const { run(*op_, arguments_, output_, Backend::cpu); }

  const Arguments& arguments() const { return arguments_; }
  const TensorView& output() const { return output_; }

  /// The same buffers, as plain bytes.
  const Traffic& traffic() const { return traffic_; }

 private:
  const Operator* op_;
  std::vector<ConstTensorView> views_;
  std::vector<Operand> operands_;
  Arguments arguments_;
  TensorView output_;
  Traffic traffic_;
};

}  // namespace tilecast::bench
