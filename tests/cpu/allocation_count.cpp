// Replaces every form of operator new and delete: a sanitizer would supply any that were left out,
// and then object when its block reached one of ours.
#include "cpu/allocation_count.h"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

namespace {

using std::align_val_t;
using std::nothrow_t;
using std::size_t;

std::atomic<size_t> total{0};
std::atomic<size_t> live{0};
std::atomic<size_t> peak{0};

void* try_allocate(size_t size, align_val_t alignment = {}) noexcept {
  size = std::max<size_t>(size, 1);
  total.fetch_add(size, std::memory_order_relaxed);
  void* block = nullptr;
  const size_t boundary = std::max(static_cast<size_t>(alignment), alignof(std::max_align_t));
  if (posix_memalign(&block, boundary, size) != 0) return nullptr;
  const size_t now = live += malloc_usable_size(block);
  size_t highest = peak;
  while (highest < now && !peak.compare_exchange_weak(highest, now)) {
  }
  return block;
}

void release(void* block) noexcept {
  live -= malloc_usable_size(block);
  std::free(block);
}

void* allocate(size_t size, align_val_t alignment = {}) {
  void* block = try_allocate(size, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

size_t tilecast::test::bytes_allocated() { return total.load(); }

size_t tilecast::test::peak_on_a_new_thread(const std::function<void()>& body) {
  const size_t before = live;
  peak = before;
  std::thread(body).join();
  return peak - before;
}

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
void* operator new(size_t n) { return allocate(n); }
void* operator new[](size_t n) { return allocate(n); }
void* operator new(size_t n, align_val_t a) { return allocate(n, a); }
void* operator new[](size_t n, align_val_t a) { return allocate(n, a); }
void* operator new(size_t n, const nothrow_t&) noexcept { return try_allocate(n); }
void* operator new[](size_t n, const nothrow_t&) noexcept { return try_allocate(n); }
void* operator new(size_t n, align_val_t a, const nothrow_t&) noexcept {
  return try_allocate(n, a);
}
void* operator new[](size_t n, align_val_t a, const nothrow_t&) noexcept {
  return try_allocate(n, a);
}

void operator delete(void* p) noexcept { release(p); }
void operator delete[](void* p) noexcept { release(p); }
void operator delete(void* p, size_t) noexcept { release(p); }
void operator delete[](void* p, size_t) noexcept { release(p); }
void operator delete(void* p, align_val_t) noexcept { release(p); }
void operator delete[](void* p, align_val_t) noexcept { release(p); }
void operator delete(void* p, size_t, align_val_t) noexcept { release(p); }
void operator delete[](void* p, size_t, align_val_t) noexcept { release(p); }
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
