#pragma once

#include "core/signature.h"

namespace tilecast {

/// One of the operator types in src/ops, as a value.
struct Operator {
  Signature signature;
  int index;  ///< Its place in the table.
  int (*form)(const FactorKind* factors);
  unsigned (*reads)(int form);
};

}  // namespace tilecast
