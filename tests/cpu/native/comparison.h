// Runs generated code beside the interpreter, on random rows that lie against guard pages.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <vector>

#include "cpu/native/native.h"
#include "support/random.h"

namespace tilecast::cpu {

using test::Random;

class Comparison {
 public:
  Comparison(Random& random, const Code& code, const LoopKind& kind, VectorWidth width);

  /// Whether both leave the same bytes in and around all rows. With `in_place`, inputs lie on
  /// outputs where they can. For a streaming loop, `count` is rounded up to whole lines.
  testing::AssertionResult agree(int count, int rows, bool in_place);

 private:
  struct Operand {
    Lane lane = Lane::i8;
    bool is_held = false;
  };

  Random& random_;
  int outputs_;
  bool streaming_;
  std::vector<Operand> operands_;
  std::unique_ptr<Loop> interpreted_;
  std::unique_ptr<Loop> generated_;
};

}  // namespace tilecast::cpu
