// Values in host memory that a call passes in place of a tensor.
#pragma once

#include <cstddef>
#include <vector>

#include "acl/acl.h"

namespace tilecast_sim::nnopbase {

using Bytes = std::vector<std::byte>;

Bytes bytes_at(const void* data, std::size_t size);

/// Converts each element. Throws acl::Failure for a dtype that is not a real number's.
Bytes converted(const Bytes& values, aclDataType from, aclDataType to);

}  // namespace tilecast_sim::nnopbase
