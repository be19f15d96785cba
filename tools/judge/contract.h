// What passes between the host program and the code compiled with a submission.
#pragma once

#include <cstdint>

namespace tilecast::judge {

/// These two are laid out as the contest's TensorInfo and TensorGroupInfo.
struct TensorInfo {
  const std::int64_t* shape;
  std::int64_t rank;
  std::int32_t type;
};

struct TensorGroupInfo {
  const TensorInfo* tensors;
  std::int64_t count;
};

/// Calls `run_kernel`. Inputs come before outputs, and attributes are as in attributes.h.
using Entry = void (*)(void* const* data, const TensorGroupInfo* groups, std::int64_t cores,
                       void* stream, const void* const* attributes);
inline constexpr const char* kEntryName = "tilecast_call_submission";

/// The host program's descriptors. A byte on the socket says that it is the other side's turn.
inline constexpr int kSocket = 3;
/// Two other bytes from the host program say that it is building a kernel, and that it has done so.
inline constexpr char kBuilding = 'b';
inline constexpr char kBuilt = 'd';
inline constexpr int kMessageFile = 4;
inline constexpr int kTensorFile = 5;  ///< The inputs and then the outputs, with no gaps.

}  // namespace tilecast::judge
