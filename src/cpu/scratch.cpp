#include "cpu/scratch.h"

#include <memory>
#include <stdexcept>

#include "core/integers.h"

namespace tilecast::cpu {
namespace {

struct alignas(kLineBytes) Block {
  std::array<std::byte, Scratch::kBlockBytes> bytes;
};

std::byte* thread_block() {
  // Not `make_unique`, which would clear it: pages that no call needs are never touched.
  thread_local const std::unique_ptr<Block> block(new Block);
  return block->bytes.data();
}

}  // namespace

std::byte* Scratch::take_bytes(std::int64_t bytes) {
  bytes = round_up(bytes, kLineBytes);
  if (local_used_ + bytes <= std::ssize(local_)) {
    local_used_ += bytes;
    return local_.data() + local_used_ - bytes;
  }
  block_used_ += bytes;
  if (block_used_ > kBlockBytes) throw std::logic_error("tilecast: a tiling outgrew its scratch");
  return thread_block() + block_used_ - bytes;
}

}  // namespace tilecast::cpu
