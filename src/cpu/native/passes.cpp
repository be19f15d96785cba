#include "cpu/native/passes.h"

#include <algorithm>

namespace tilecast::cpu::native {
namespace {

// The main pass takes this many registers of each value. Long formulas need more to hide latency.
constexpr int kShortUnroll = 4;
constexpr int kLongUnroll = 8;
constexpr int kFewestForLong = 12;

// Limits on the operations in the main pass. Beyond the first, it would not fit the CPU's cache of
// decoded instructions. Beyond the second, memory is not what the loop waits for.
constexpr int kMostUnrolled = 3072;
constexpr int kMostStreamed = 4096;

/// In longer formulas, a second load and store for a row's tail do not show.
constexpr int kMostForExactHalf = 32;

struct Survey {
  std::vector<bool> varies;
  int operations = 0;
  int widest = 1;
  int narrowest_output = 8;
  int widest_stream = 1;
  bool has_high_halves = false;
  bool has_f16 = false;
};

Survey survey(const Code& code) {
  Survey found;
  for (const Instruction& instruction : code.instructions) {
    const Op op = instruction.op;
    const bool varies = op == Op::load || std::ranges::any_of(instruction.operands, [&](int id) {
                          return id != kNoValue && found.varies[id];
                        });
    found.varies.push_back(varies);
    if (!varies) continue;
    const int bytes = bytes_of(instruction.lane);
    found.operations += op != Op::reinterpret;
    found.widest = std::max(found.widest, bytes);
    if (op == Op::load) found.widest_stream = std::max(found.widest_stream, bytes);
    found.has_high_halves |= op == Op::widen_high || op == Op::narrow_high;
    found.has_f16 |= op == Op::from_half || op == Op::to_half;
  }
  for (const int output : code.outputs) {
    const int bytes = bytes_of(code.instructions[output].lane);
    ++found.operations;
    found.widest = std::max(found.widest, bytes);
    found.widest_stream = std::max(found.widest_stream, bytes);
    found.narrowest_output = std::min(found.narrowest_output, bytes);
  }
  return found;
}

void add_tails(RowPlan& plan, int operations) {
  const int vector = plan.vector_elements;
  if (operations <= kMostForExactHalf) plan.passes.push_back({Pass::Kind::exact, vector / 2});
  for (int elements = vector; elements > 2; elements /= 2) {
    plan.passes.push_back({Pass::Kind::overlapped, elements});
  }
  plan.passes.push_back({Pass::Kind::exact, 1});
}

}  // namespace

RowPlan plan_row(const Code& code, const LoopKind& kind, int vector_bytes) {
  const Survey found = survey(code);
  const int vector = vector_bytes / found.widest;
  const int line = kLineBytes / found.narrowest_output;
  RowPlan plan = {
      .passes = {},
      .vector_elements = vector,
      .streaming = kind.streaming && line / vector * found.operations <= kMostStreamed,
      .suits_even_odd = found.has_high_halves && !found.has_f16 && found.widest_stream <= 2,
      .varies = found.varies};

  int unroll = found.operations < kFewestForLong ? kShortUnroll : kLongUnroll;
  while (unroll > 1 && unroll * found.operations > kMostUnrolled) unroll /= 2;
  const int least = plan.streaming ? line : vector;
  const int most = std::max(least, unroll * vector);
  plan.passes.push_back({Pass::Kind::repeated, most});
  for (int elements = most / 2; elements >= least; elements /= 2) {
    plan.passes.push_back({Pass::Kind::once, elements});
  }
  if (!plan.streaming) add_tails(plan, found.operations);
  return plan;
}

}  // namespace tilecast::cpu::native
