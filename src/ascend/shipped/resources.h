// What a tiler may use of the chip. C++14.
#pragma once

#include <cstdint>

namespace tilecast {
namespace ascend {

struct Platform {
  std::int64_t cores;
  std::int64_t ub_bytes;
};

}  // namespace ascend
}  // namespace tilecast
