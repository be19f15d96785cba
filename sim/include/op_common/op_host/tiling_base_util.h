#pragma once

#include "register/op_impl_registry.h"

namespace Ops {
namespace Base {

/// Whether the chip has the register API, as Ascend 950 does.
inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext* /*context*/) {
  return platform_ascendc::PlatformAscendC(nullptr).GetCurNpuArch() == NpuArch::DAV_3510;
}

/// A template, since opbase's broadcast_tiling.h defines the same function.
template <class = void>
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape one = {1};
  return shape.IsScalar() ? one : shape;
}

}  // namespace Base
}  // namespace Ops
