// The operators, one element at a time. This shares no code with the planner or the engines.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "support/call.h"

namespace tilecast::test {

/// How an input takes part. A column or a row is a vector that runs down or across a matrix.
enum class Use { value, condition, column, row };

struct Reference {
  std::string name;
  std::vector<Use> inputs;
  int factor_count;
  /// Everything arrives in the computing type, except that a condition is a bool.
  Value (*formula)(const Value* inputs, const Value* factors);
};

const std::vector<Reference>& references();

/// Throws for an operator that has none.
const Reference& reference_for(const std::string& name);

/// The promoted type of the call's inputs. Its output and factors are not looked at.
DType result_type(const Call& call);

/// What the whole of the output's buffer should hold after a valid call.
std::vector<std::byte> expected_buffer(const Call& call);

}  // namespace tilecast::test
