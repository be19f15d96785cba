// Seeded Code whose results have only one right value, also where they come from NaNs.
#pragma once

#include <vector>

#include "cpu/loop/builder.h"
#include "cpu/loop/loop.h"
#include "support/random.h"

namespace tilecast::cpu {

using test::Random;

inline constexpr int kUniformCount = 8;

/// An operation with the lanes of its result and operands.
struct Overload {
  Op op;
  Lane result;
  std::vector<Lane> operands;
};

/// All that code.h allows, but for the operations that have no operands.
const std::vector<Overload>& all_overloads();

/// Often small, or a special value of the lane.
std::uint64_t random_bits(Random& random, Lane lane);

class RandomCode {
 public:
  RandomCode(Random& random, int outputs, int most_inputs)
      : random_(random), outputs_(outputs), most_inputs_(most_inputs) {}

  /// From now on, makes no stream of wider elements.
  void limit_streams(int bytes) { widest_stream_ = bytes; }

  /// From now on, this many of a hundred new operands are not loads.
  void set_steady_share(int percent) { steady_share_ = percent; }

  /// The operands are new if `fresh`, and else mostly earlier results.
  void add(const Overload& overload, bool fresh);

  /// Every result that nothing has used goes into an output.
  Code finish();

  std::uint64_t held() const { return held_; }

 private:
  Value leaf(Lane lane);
  Value operand(Lane lane, bool fresh);

  Random& random_;
  int outputs_;
  int most_inputs_;
  int widest_stream_ = 8;
  int steady_share_ = 30;
  int inputs_ = 0;
  std::uint64_t held_ = 0;
  Builder builder_;
  std::vector<Value> values_;
  std::vector<Value> unused_;
};

}  // namespace tilecast::cpu
