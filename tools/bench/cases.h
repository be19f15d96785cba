// What is timed, and the file format that lists it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "api/call_options.h"
#include "api/callee.h"
#include "api/operand_spec.h"

namespace tilecast::bench {

/// A valid call. Its outputs are dense, row-major and not empty.
struct Case {
  std::string name;
  Callee callee;
  std::vector<std::variant<Number, OperandSpec>> inputs;
  std::vector<OperandSpec> outputs;
};

/// Throws Error if the call would be refused. The outputs have the results' types.
Case make_case(std::string name, const Callee& callee, const std::vector<std::string>& inputs);

/// The same, named as the command line spells it.
Case spelt_case(const CallOptions& call);

/// The outputs, and then the inputs that are tensors.
std::vector<OperandSpec> tensors_of(const Case& c);

std::int64_t elements_of(const OperandSpec& tensor);
std::int64_t bytes_of(const OperandSpec& tensor);

/// The least that a call can move: every input read once, and every output written once.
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
