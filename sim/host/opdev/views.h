// Views of a tensor, which a copy then makes dense. Both throw acl::Failure.
#pragma once

#include "sim/host/nnopbase/objects.h"

namespace tilecast_sim::opdev {

using Indices = std::vector<std::int64_t>;

/// A negative axis counts from the end.
aclTensor transposed(const aclTensor& x, const Indices& axes);
/// A size of -1 reaches to the end of its axis.
aclTensor sliced(const aclTensor& x, const Indices& offsets, const Indices& sizes);

}  // namespace tilecast_sim::opdev
