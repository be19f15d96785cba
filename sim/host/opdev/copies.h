// Moves and converts a layer's tensors on the host, in place of CANN's built-in kernels.
#pragma once

#include "sim/host/nnopbase/executor.h"
#include "sim/host/nnopbase/values.h"

namespace tilecast_sim::opdev {

/// As `nnopbase::converted`, but an integer that does not fit another wraps, as in CANN's Cast.
nnopbase::Bytes cast(const nnopbase::Bytes& values, aclDataType from, aclDataType to);

/// A step that expands `from` to the shape of `to`, and casts it to that dtype. Either may have any
/// strides, and they may overlap. Throws acl::Failure.
aclOpExecutor copy_step(const aclTensor& from, const aclTensor& to);

}  // namespace tilecast_sim::opdev
