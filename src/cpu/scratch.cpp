#include "cpu/scratch.h"

#include <memory>
#include <span>

#include "core/integers.h"

namespace tilecast::cpu {
namespace {

struct alignas(kLineBytes) ThreadBlock {
  std::array<std::byte, Scratch::kBlockBytes> bytes;
};

std::span<std::byte> thread_block() {
  // Not `make_unique`, which would clear it: pages that no call needs are never touched.
  thread_local const std::unique_ptr<ThreadBlock> block(new ThreadBlock);
  return block->bytes;
}

std::int64_t bytes_to_boundary(const std::byte* address, std::uintptr_t unit) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(address) % unit);
}

/// Null if the memory has no room.
std::byte* take_from(std::span<std::byte> memory, std::int64_t& used, std::int64_t bytes) {
  const std::int64_t left_in_page = bytes_to_boundary(memory.data() + used, kPageBytes);
  const std::int64_t first =
      used + (bytes > left_in_page && bytes <= kPageBytes ? left_in_page : 0);
  if (first + bytes > std::ssize(memory)) return nullptr;
  used = first + bytes;
  return memory.data() + first;
}

}  // namespace

std::byte* Scratch::take_bytes(std::int64_t bytes) {
  bytes = round_up(bytes, kLineBytes);
  if (std::byte* taken = take_from(local_, local_used_, bytes)) return taken;
  if (std::byte* taken = take_from(thread_block(), block_used_, bytes)) return taken;
  const std::int64_t room = bytes + kPageBytes + kLineBytes;
  std::byte* extra = extras_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(room)).get();
  std::int64_t used = bytes_to_boundary(extra, kLineBytes);
  return take_from({extra, static_cast<std::size_t>(room)}, used, bytes);
}

}  // namespace tilecast::cpu
