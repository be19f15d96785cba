#include "sim/device/machine/unified_buffer.h"

#include <mutex>
#include <new>
#include <vector>

#include "sim/arch/chip.h"

namespace tilecast_sim {
namespace {

/// Mapping a buffer takes longer than most blocks do, so they are kept.
struct Spares {
  std::mutex mutex;
  std::vector<std::unique_ptr<Mapping>> mappings;
};

Spares& spares() {
  static auto& kept = *new Spares;  // Kernels may run during exit.
  return kept;
}

std::unique_ptr<Mapping> take_mapping() {
  const std::lock_guard lock(spares().mutex);
  if (!spares().mappings.empty()) {
    std::unique_ptr<Mapping> mapping = std::move(spares().mappings.back());
    spares().mappings.pop_back();
    return mapping;
  }
  auto mapping = std::make_unique<Mapping>(kUbBytes, std::uint64_t{1} << 32);
  const Range bytes = {mapping->range().begin, mapping->range().begin + kUbBytes};
  if (!mapping->open(bytes)) throw std::bad_alloc();
  fill_with_garbage(bytes);
  return mapping;
}

}  // namespace

UnifiedBuffer::UnifiedBuffer() : mapping_(take_mapping()), base_(mapping_->range().begin) {}

UnifiedBuffer::~UnifiedBuffer() {
  const Range written = written_ & Range{0, kUbBytes};
  fill_with_garbage({base_ + written.begin, base_ + written.end});
  const std::lock_guard lock(spares().mutex);
  spares().mappings.push_back(std::move(mapping_));
}

}  // namespace tilecast_sim
