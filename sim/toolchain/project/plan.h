// One call of a project's operator: its dtype column, its tiling, its kernel and its launch.
#pragma once

#include "sim/host/nnopbase/executor.h"
#include "sim/host/nnopbase/values.h"
#include "sim/toolchain/project/project.h"

namespace tilecast_sim::project {

using nnopbase::Bytes;
using nnopbase::bytes_at;
using nnopbase::converted;

struct Operand {
  aclTensor tensor;
  /// A scalar's or an array's. The tensor then has no address.
  std::optional<Bytes> values = {};
  /// A hand-written layer passes it with its strides, which the tiling function must then read.
  bool is_view = false;
};

/// For each parameter its operands: none for an absent one, any number for a dynamic one.
using Operands = std::vector<std::vector<Operand>>;

struct Arguments {
  Operands inputs;
  Operands outputs;
  std::vector<opdef::Value> attributes;
};

struct Launchable {
  const opdef::Operator* op;
  Arguments arguments;
  opdef::Tiling tiling;
  Kernel kernel;
};

/// Borrows the operands' values.
opdef::Call call_of(const opdef::Operator& op, const Arguments& arguments);

/// Empty if the operator is registered for the architecture that it would run on.
std::string chip_fault(const opdef::Operator& op);

/// Phase one. Throws acl::Failure, or BuildError.
aclOpExecutor plan(Project& project, const opdef::Operator& op, Arguments arguments);

/// Phase two.
void start(const Launchable& launchable, const nnopbase::Run& run);

}  // namespace tilecast_sim::project
