// Seeded valid calls of random formulas, with their right answers.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/formula_reference.h"
#include "support/random_call.h"

namespace tilecast::test {

struct FormulaRecipe {
  Recipe call;  ///< Its `in_place` also covers outputs that overlap an input in other ways.
  int inputs = 3;
  int steps = 6;  ///< More may follow, so that every one leads to an output.
  int outputs = 1;
  int shared = 0;       ///< The odds in percent that an input is a slice of an earlier one.
  int interleaved = 0;  ///< The odds that two outputs take turns in one buffer.
  /// If not empty, the first half of the inputs have this shape, and half the steps use only them.
  Shape small_shape = {};
  bool has_maths = true;
  std::vector<std::string> left_out = {};  ///< Names of other steps that are not drawn.
};

inline int between(Random& random, int low, int high) {
  return static_cast<int>(random.between(low, high));
}

/// A short formula with up to four outputs, whose operands have every kind of type and layout.
inline FormulaRecipe any_layout(Random& random) {
  return {.call = {.mixed = 40,
                   .cast = 30,
                   .number = 10,
                   .broadcast = 40,
                   .in_place = 40,
                   .inputs =
                       {.permuted = 35, .reversed = 12, .stepped = 8, .padded = 10, .repeated = 4},
                   .output = {.permuted = 20, .reversed = 8, .stepped = 5, .padded = 10}},
          .inputs = between(random, 1, 6),
          .steps = between(random, 1, 8),
          .outputs = between(random, 1, 4),
          .shared = 15,
          .interleaved = 20};
}

class RandomFormula {
 public:
  RandomFormula(Random& random, const Shape& shape, const FormulaRecipe& recipe);

  /// Puts every buffer back as it was, and runs the call. The outputs must then have the
  /// reference's bits, NaN payloads aside, and no other byte may have changed.
  testing::AssertionResult check(Backend backend = Backend::cpu);

  std::string describe() const;

 private:
  struct Contents {
    DType dtype;
    std::vector<std::byte> before;
    std::vector<std::byte> expected;
  };

  void remember(const Tensor& tensor);
  static std::string compare(const GuardedBuffer& buffer, Contents& contents);

  std::vector<Input> inputs_;
  std::vector<Tensor> outputs_;
  std::string text_;
  std::optional<Formula> formula_;
  std::map<const GuardedBuffer*, Contents> buffers_;
};

}  // namespace tilecast::test
