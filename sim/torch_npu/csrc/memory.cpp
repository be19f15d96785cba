// Each tensor has an allocation of its own, so that the checks know its bounds.
#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "device.h"
#include "tilecast_sim/host/framework.h"

namespace tilecast_npu {
namespace {

struct Heap {
  std::mutex mutex;
  std::unordered_map<void*, std::size_t> sizes;
  /// On a card, a dead tensor's memory stays as it is until the next allocation. Extensions rely on
  /// that when they keep only the address of a workspace.
  std::vector<void*> dead;
  std::size_t in_use = 0;
  std::size_t peak = 0;

  void free_dead() {
    for (void* pointer : std::exchange(dead, {})) tilecast_sim_free_in_order(pointer);
  }
};

Heap& heap = *new Heap;  // Tensors may die after this library's globals.

void release(void* pointer) {
  if (pointer == nullptr) return;
  const std::lock_guard lock(heap.mutex);
  heap.in_use -= heap.sizes.extract(pointer).mapped();
  heap.dead.push_back(pointer);
}

class Allocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(std::size_t bytes) override {
    if (bytes == 0) return {nullptr, kDevice};
    use_device();
    const std::lock_guard lock(heap.mutex);
    heap.free_dead();
    void* pointer = nullptr;
    TORCH_CHECK_WITH(OutOfMemoryError,
                     aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS,
                     "NPU out of memory: there is no room for ", bytes, " bytes");
    heap.sizes[pointer] = bytes;
    heap.in_use += bytes;
    heap.peak = std::max(heap.peak, heap.in_use);
    return {pointer, pointer, release, kDevice};
  }

  c10::DeleterFnPtr raw_deleter() const override { return release; }

  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    copy_bytes(to, from, bytes);
  }
};

REGISTER_ALLOCATOR(c10::DeviceType::PrivateUse1, allocator())

}  // namespace

c10::Allocator* allocator() {
  static auto* const instance = new Allocator;
  return instance;
}

void resize_storage(const c10::Storage& storage, std::size_t bytes) {
  TORCH_CHECK(storage.resizable(), "this storage cannot be resized");
  c10::DataPtr data = allocator()->allocate(bytes);
  copy_bytes(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

extern "C" {

C10_EXPORT std::size_t tilecast_npu_bytes_in_use() {
  const std::lock_guard lock(heap.mutex);
  return heap.in_use;
}

C10_EXPORT std::size_t tilecast_npu_peak_bytes() {
  const std::lock_guard lock(heap.mutex);
  return heap.peak;
}

C10_EXPORT void tilecast_npu_reset_peak() {
  const std::lock_guard lock(heap.mutex);
  heap.peak = heap.in_use;
}

C10_EXPORT void tilecast_npu_empty_cache() {
  const std::lock_guard lock(heap.mutex);
  heap.free_dead();
}
}

}  // namespace tilecast_npu
