// How findings name the memory that a core touches.
#include "sim/device/machine/core.h"

namespace tilecast_sim {

std::string Core::describe(const Access& access, Range bytes) {
  if (access.allocation != nullptr) return tilecast_sim::describe(bytes, *access.allocation);
  if (access.space == Space::gm) return fmt::format("{} bytes", bytes.size());
  const auto first = static_cast<std::int32_t>(bytes.begin - access.tensor.begin);
  return fmt::format("bytes {} to {} of a {}-byte buffer", first,
                     first + static_cast<std::int64_t>(bytes.size()) - 1,
                     access.tensor.end - access.tensor.begin);
}

Notes Core::note_memory(Notes notes, const Access& access) const {
  if (access.allocation != nullptr)
    return notes.note_at(access.allocation->site, "the allocation was made");
  if (access.space == Space::gm) return notes;
  const Buffer* buffer = buffers.of(access.tensor);
  if (buffer == nullptr)
    return notes.note("the buffer starts at byte {} of UB", access.tensor.begin);
  return notes.note_at(buffer->made, "the buffer, from byte {} of UB, was made by InitBuffer",
                       access.tensor.begin);
}

}  // namespace tilecast_sim
