// Runs a formula's loops on given values, and compares them with the scalar evaluator.
#pragma once

#include <gtest/gtest.h>

#include <string_view>
#include <vector>

#include "cpu/loop/loop.h"
#include "formula/program.h"

namespace tilecast::test {

struct Column {
  DType type;
  std::vector<Element> values;
};

/// Where a type's arithmetic and conversions change their behaviour, and some random values.
Column edge_values(DType type);

/// Drawn from the edge values.
Column random_values(DType type, int count, unsigned seed);

/// Of a type of 8 or 16 bits.
Column every_value(DType type);

/// Columns of one length, which hold every combination of the values.
std::vector<Column> combinations(const std::vector<Column>& columns);

formula::Program program_of(std::string_view text, const std::vector<DType>& types);

struct Arrangement {
  cpu::LoopKind kind;
  int rows = 1;  ///< Must divide the columns' length. A held input has each row's first value.
  bool in_place = false;  ///< Each output lies on the input of the same number.
  int ulps = 0;  ///< How far a float result may be off. With 0, only a NaN's bits may differ.
};

/// Tries every way of making a loop that this machine has.
testing::AssertionResult loops_are_right(std::string_view text, const std::vector<Column>& inputs,
                                         const Arrangement& arrangement = {});

}  // namespace tilecast::test
