#pragma once

#include "register/op_impl_registry.h"

namespace Ops {
namespace Base {

/// Whether the chip has the register API, which Atlas A2 and A3 do not.
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) { return false; }

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one = {1};
  return shape.IsScalar() ? one : shape;
}

}  // namespace Base
}  // namespace Ops
