#include "result_memory.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>

namespace tilecast::python {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kMostCachedBytes = std::size_t{256} << 20;
constexpr int kMostCachedBlocks = 8;

/// Stands just before the data.
struct alignas(64) Block {
  void* start;
  std::size_t capacity;

  bool is_mapped() const { return capacity >= kLargeResult; }
  void* data() { return this + 1; }
  static Block* of(void* data) { return static_cast<Block*>(data) - 1; }
};

std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

char* align_up(void* pointer, std::size_t unit) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  return static_cast<char*>(pointer) + (round_up(address, unit) - address);
}

Block* allocate_small(std::size_t bytes) {
  // aligned_alloc would take several times as long.
  void* start = std::malloc(bytes + sizeof(Block) + alignof(Block));
  return start == nullptr ? nullptr : new (align_up(start, alignof(Block))) Block{start, bytes};
}

/// Only aligned stretches can be huge pages, so this maps too much and trims both ends.
Block* map(std::size_t bytes) {
  const std::size_t length = round_up(sizeof(Block) + bytes, sysconf(_SC_PAGESIZE));
  void* mapped =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  char* start = align_up(mapped, kHugePage);
  const std::size_t lead = start - static_cast<char*>(mapped);
  if (lead > 0) munmap(mapped, lead);
  munmap(start + length, kHugePage - lead);
  madvise(start, length, MADV_HUGEPAGE);
  return new (start) Block{start, length - sizeof(Block)};
}

void unmap(Block* block) { munmap(block->start, sizeof(Block) + block->capacity); }

/// Freed blocks, oldest first. It has no destructor, since results may die during exit.
class Cache {
 public:
  /// The newest block that is large enough and wastes at most a quarter, or null.
  Block* take(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    for (int i = count_ - 1; i >= 0; --i) {
      const std::size_t capacity = blocks_[i]->capacity;
      if (capacity >= bytes && capacity - bytes <= bytes / 4) return remove(i);
    }
    return nullptr;
  }

  void keep(Block* block) {
    if (block->capacity > kMostCachedBytes) return unmap(block);
    const std::lock_guard lock(mutex_);
    while (count_ == kMostCachedBlocks || bytes_ + block->capacity > kMostCachedBytes) {
      unmap(remove(0));
    }
    blocks_[count_++] = block;
    bytes_ += block->capacity;
  }

  std::size_t clear() {
    const std::lock_guard lock(mutex_);
    const std::size_t released = bytes_;
    while (count_ > 0) unmap(remove(0));
    return released;
  }

  std::mutex& mutex() { return mutex_; }

 private:
  Block* remove(int index) {
    Block* block = blocks_[index];
    std::shift_left(blocks_.begin() + index, blocks_.begin() + count_--, 1);
    bytes_ -= block->capacity;
    return block;
  }

  std::mutex mutex_;
  std::array<Block*, kMostCachedBlocks> blocks_{};
  int count_ = 0;
  std::size_t bytes_ = 0;
};

constinit Cache cache;

void lock_cache() { cache.mutex().lock(); }
void unlock_cache() { cache.mutex().unlock(); }

/// Writing to an inherited block would copy it a small page at a time, so a child starts afresh.
void restart_cache() {
  unlock_cache();
  cache.clear();
}

[[maybe_unused]] const int kForkHandler = pthread_atfork(lock_cache, unlock_cache, restart_cache);

Block* allocate_large(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX) return nullptr;
  if (Block* block = cache.take(bytes)) return block;
  Block* block = map(bytes);
  return block == nullptr && cache.clear() > 0 ? map(bytes) : block;
}

}  // namespace

void* allocate_result(std::size_t bytes) noexcept {
  Block* block = bytes < kLargeResult ? allocate_small(bytes) : allocate_large(bytes);
  return block == nullptr ? nullptr : block->data();
}

void* resize_result(void* data, std::size_t bytes) noexcept {
  void* resized = allocate_result(bytes);
  if (resized != nullptr && data != nullptr) {
    std::memcpy(resized, data, std::min(bytes, Block::of(data)->capacity));
    free_result(data);
  }
  return resized;
}

void free_result(void* data) noexcept {
  if (data == nullptr) return;
  Block* block = Block::of(data);
  if (block->is_mapped()) {
    cache.keep(block);
  } else {
    std::free(block->start);
  }
}

std::size_t empty_cache() noexcept { return cache.clear(); }

}  // namespace tilecast::python
