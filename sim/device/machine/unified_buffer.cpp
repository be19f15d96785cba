#include "sim/device/machine/unified_buffer.h"

#include <map>
#include <mutex>
#include <new>
#include <vector>

namespace tilecast_sim {
namespace {

/// Mapping a buffer takes longer than most blocks do, so they are kept.
struct Spares {
  std::mutex mutex;
  std::map<std::uint32_t, std::vector<std::unique_ptr<Mapping>>> by_size;
};

Spares& spares() {
  static auto& kept = *new Spares;  // Kernels may run during exit.
  return kept;
}

std::unique_ptr<Mapping> take_mapping(std::uint32_t size) {
  const std::lock_guard lock(spares().mutex);
  auto& kept = spares().by_size[size];
  if (!kept.empty()) {
    std::unique_ptr<Mapping> mapping = std::move(kept.back());
    kept.pop_back();
    return mapping;
  }
  auto mapping = std::make_unique<Mapping>(size, std::uint64_t{1} << 32, Mapping::Use::sparse);
  const Range bytes = {mapping->range().begin, mapping->range().begin + size};
  if (!mapping->open(bytes)) throw std::bad_alloc();
  fill_with_garbage(bytes);
  return mapping;
}

}  // namespace

UnifiedBuffer::UnifiedBuffer(std::uint32_t bytes)
    : mapping_(take_mapping(bytes)), base_(mapping_->range().begin), size_(bytes) {}

UnifiedBuffer::~UnifiedBuffer() {
  const Range written = written_ & Range{0, size_};
  fill_with_garbage({base_ + written.begin, base_ + written.end});
  const std::lock_guard lock(spares().mutex);
  spares().by_size[size_].push_back(std::move(mapping_));
}

}  // namespace tilecast_sim
