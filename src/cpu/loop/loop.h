// What the engine asks of a formula's code: rows of dense elements, and nothing else. Strides,
// broadcasts within a row and threads are dealt with around it, once for all formulas.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "core/limits.h"
#include "formula/program.h"

namespace tilecast::cpu {

inline constexpr int kLineBytes = 64;

/// One operand of a loop, in the type of its step.
struct Stream {
  std::byte* data;
  std::int64_t row_step;  ///< Bytes from one row to the next.
  std::int64_t ahead;     ///< How many bytes ahead of its loads an input is prefetched.
};

struct Block {
  std::int64_t count;  ///< Elements in a row: at least 1.
  std::int64_t rows;   ///< At least 1.
  const Element* uniforms;
  /// The outputs, then the inputs. Not cleared, which would cost as much as a small call.
  std::array<Stream, kMostOperands> streams;
};

/// Which of a program's loops.
struct LoopKind {
  /// Bit i says that input i has one value for each row. Steps on such inputs, uniforms and
  /// constants alone are done once for each row.
  std::uint64_t held = 0;
  /// Bit i says that input i is prefetched, once for each line of it.
  std::uint64_t prefetched = 0;
  /// Stores bypass the caches. Each row of each output must then be whole, aligned lines.
  bool streaming = false;

  bool operator==(const LoopKind&) const = default;
};

/// A loop reads and writes nothing outside its rows. An input may lie exactly where an output of
/// the same element size does; every result comes from the old values. Any number of threads may
/// run one loop at once.
class Loop {
 public:
  Loop() = default;
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  virtual ~Loop() = default;

  virtual void run(const Block& block) const = 0;
};

/// Native code where this machine allows it, else the interpreter. Both give the same bits.
std::unique_ptr<Loop> make_loop(const formula::Program& program, const LoopKind& kind);

/// Changes whenever `make_loop` would choose another way, as it does when tests ask for one.
std::uint64_t loop_maker_version();

/// As in "AVX2, native code".
std::string describe_loop_maker();

}  // namespace tilecast::cpu
