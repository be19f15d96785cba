// An entry of the operator table as an aclnn executor.
#pragma once

#include <optional>

#include "aclnn/arguments.h"
#include "sim/host/nnopbase/executor.h"

namespace tilecast::aclnn {

struct Named {
  const aclTensor& tensor;
  const char* name;  ///< As in the function's signature.
};

/// An input that is a number of a given type.
struct Constant {
  DType dtype;
  Element value;
};

struct Request {
  std::string_view op;
  std::vector<Named> inputs;
  Named out;
  std::vector<Number> factors = {};
  std::optional<Constant> last_input = {};
  bool casts_to_any_type = false;
};

/// Applies the operator's own rules. Data pointers may still be null, to be bound later.
aclOpExecutor make_executor(const Request& request);

}  // namespace tilecast::aclnn
