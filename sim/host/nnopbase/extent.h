// Where a tensor lies in device memory.
#pragma once

#include "sim/device/machine/range_map.h"
#include "sim/host/nnopbase/objects.h"

namespace tilecast_sim::nnopbase {

/// From the lowest element to the end of the highest; empty for an empty tensor. Fails with
/// ACLNN_ERR_PARAM_INVALID unless that is within one live allocation on the device.
Range checked_extent(const aclTensor& tensor, const char* name);

/// The unbroken runs of bytes that make up a view.
struct Pieces {
  std::vector<Range> ranges;
  bool is_sample;  ///< Listing all would cost too much, so these are spread evenly among them.
};

/// For a tensor that is not empty, and whose extent has been checked.
Pieces pieces_of(const aclTensor& tensor, Range extent);

}  // namespace tilecast_sim::nnopbase
