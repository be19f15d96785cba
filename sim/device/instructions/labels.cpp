// What a kernel may attach to a tensor: a shape and a tag.
#include <algorithm>
#include <map>
#include <mutex>

#include "sim/device/machine/core.h"
#include "tilecast_sim/tensor.h"

namespace tilecast_sim {
namespace {

Buffer* tagged_buffer(Core& core, const Local& tensor, const char* name, Site site) {
  if (core.buffers.of(tensor) != nullptr) return &core.buffers.all[tensor.buffer];
  core.error(Check::bad_parameter, site, "{} is called on a tensor that has no TPipe buffer", name)
      .fix("take the tensor from a queue or a TBuf");
  return nullptr;
}

}  // namespace

uint8_t checked_rank(uint8_t rank, Site site) {
  if (rank <= kMostShapeDims) return rank;
  Core::enter(site)
      .error(Check::bad_parameter, site, "a ShapeInfo has {} dimensions, but the most is {}", rank,
             kMostShapeDims)
      .fix("merge neighbouring dimensions");
  return kMostShapeDims;
}

const AscendC::ShapeInfo* keep_shape(const AscendC::ShapeInfo& info) {
  using Key = std::array<std::uint32_t, 3 + 2 * kMostShapeDims>;
  static std::mutex mutex;
  static std::map<Key, AscendC::ShapeInfo> kept;
  Key key = {info.shapeDim, info.originalShapeDim, static_cast<std::uint32_t>(info.dataFormat)};
  std::ranges::copy(info.originalShape, std::ranges::copy(info.shape, &key[3]).out);
  const std::scoped_lock lock(mutex);
  return &kept.try_emplace(key, info).first->second;
}

void set_user_tag(const Local& tensor, int32_t tag, Site site) {
  Buffer* buffer = tagged_buffer(Core::enter(site), tensor, "SetUserTag", site);
  if (buffer != nullptr) buffer->user_tag = tag;
}

int32_t user_tag(const Local& tensor, Site site) {
  Core& core = Core::enter(site);
  const Buffer* buffer = tagged_buffer(core, tensor, "GetUserTag", site);
  if (buffer == nullptr) return 0;
  if (!buffer->user_tag) {
    core.warning(Check::uninitialized, site, "GetUserTag reads a tag that nothing has set")
        .fix("call SetUserTag first");
  }
  return buffer->user_tag.value_or(0);
}

}  // namespace tilecast_sim
