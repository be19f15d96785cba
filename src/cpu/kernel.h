#pragma once

#include <cstdint>
#include <memory>

#include "core/pass.h"
#include "cpu/cache.h"
#include "cpu/loop/loop.h"
#include "formula/program.h"

namespace tilecast::cpu {

/// Roughly how many vector instructions a step takes.
int cost_of(const formula::Step& step);

/// A program as the engine runs it. Its loops are made when they are first needed.
class Kernel {
 public:
  explicit Kernel(formula::Program program);

  const formula::Program& program() const { return program_; }
  std::int64_t weight() const { return std::ssize(program_.steps); }

  /// The sum of its steps' costs.
  std::int64_t cost() const { return cost_; }

  /// For keys of what is made from this kernel: kLoops, kParts or kRests, added to this.
  std::uint64_t identity() const { return identity_; }
  enum Product : std::uint8_t { kLoops, kParts, kRests, kProducts };

  /// The reference lasts until this thread next asks for a loop.
  const std::shared_ptr<const Loop>& loop(const LoopKind& kind) const {
    const CacheKey key = {identity_ + kLoops, kind.held, kind.prefetched, kind.streaming ? 1U : 0U,
                          loop_maker_version()};
    return cached<Loop>(key, [&] { return Weighed<Loop>{make_loop(program_, kind), weight()}; });
  }

 private:
  formula::Program program_;
  std::uint64_t identity_ = new_identity(kProducts);
  std::int64_t cost_ = 0;
};

/// A kernel with the tensors that it is to run on, whose types are those of its steps.
struct Job {
  const Kernel& kernel;
  const Pass& pass;
  const Element* uniforms = nullptr;
  /// Into how many such jobs a call was cut. They share the caches.
  std::int64_t parts = 1;
};

/// The job's size for the purpose of sharing it out: the bytes that loops load and store, broadcast
/// ones counted every time, or what could be moved in the time that its arithmetic takes.
std::int64_t work_bytes(const Job& job);

/// Converts input 0 to output 0. The reference lasts until this thread next asks for a kernel.
const Kernel& cast_kernel(DType from, DType to);

}  // namespace tilecast::cpu
