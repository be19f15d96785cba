// What is timed, and the file format that lists it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/operand_spec.h"
#include "api/operators.h"

namespace tilecast::bench {

/// A call that the operator accepts. Its output is dense, row-major and not empty.
struct Case {
  std::string name;
  const Operator* op;
  std::vector<OperandSpec> inputs;
  std::vector<Number> factors;
  OperandSpec output;
};

/// Throws Error if the operator would refuse the call.
Case make_case(std::string name, std::string_view op, const std::vector<std::string>& inputs,
               const std::optional<std::string>& alpha = {},
               const std::optional<std::string>& beta = {});

std::int64_t elements_of(const OperandSpec& tensor);
std::int64_t bytes_of(const OperandSpec& tensor);

/// The least that a call can move: every input read once, and the output written once.
std::int64_t bytes_moved(const Case& c);

struct Suite {
  std::vector<Case> large;    ///< Bound by memory, so compared with a streaming loop.
  std::vector<Case> small;    ///< Held in cache, so timed per call.
  std::vector<Case> scaling;  ///< One call at rising sizes, timed per element.
};

Suite built_in_suite();

/// Throws ValueError, naming the file and the case at fault.
Suite read_suite(const std::string& path);

}  // namespace tilecast::bench
