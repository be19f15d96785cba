// Global memory. Device pointers are host pointers into one reserved stretch of address space, with
// wide gaps between allocations, so that a stray address still says which one it strayed from.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>

#include "sim/arch/chip.h"
#include "sim/device/machine/mapping.h"
#include "tilecast_sim/base.h"

namespace tilecast_sim {

struct Allocation {
  enum class Kind {
    device,  ///< From `aclrtMalloc`. The host may not touch it.
    shared,  ///< From `GmAlloc`. The host may, so it never counts as uninitialised.
    host,    ///< From `aclrtMallocHost`. Kernels may not touch it.
  };

  Range bytes;
  Range padded;  ///< With what the allocator adds.
  Kind kind;
  Site site;
  std::uint64_t number;  ///< In the order of making. Numbers are never used again.
  /// Set by whoever knows that it holds no results, from any thread.
  mutable std::atomic<bool> is_workspace = false;
  /// Set by whoever knows that every byte is a result, so that none may be filler.
  mutable std::atomic<bool> is_all_results = false;
};

/// As in "bytes 64 to 95 of a 100-byte allocation".
std::string describe(Range range, const Allocation& allocation);

class Memory {
 public:
  /// Null if there is no room. The contents are garbage.
  const Allocation* allocate(std::uint64_t bytes, std::uint64_t padded_bytes, Allocation::Kind kind,
                             Site site);
  void free(const Allocation& allocation);

  /// The live allocation that `address` is in or near. Null if there is none.
  const Allocation* near(std::uint64_t address) const;

  std::uint64_t device_bytes_in_use() const { return in_use_; }

  /// Whether the address is in the reserved stretch. This is quick, and safe on any thread.
  static bool owns(std::uint64_t address) {
    return address - begin_.load(std::memory_order_relaxed) < size_.load(std::memory_order_relaxed);
  }

 private:
  void reserve();
  std::uint64_t find_room(std::uint64_t from, std::uint64_t bytes) const;

  // Not inline, or a program that hides its symbols would get copies of its own.
  static std::atomic<std::uint64_t> begin_;
  static std::atomic<std::uint64_t> size_;

  std::unique_ptr<Mapping> space_;
  std::map<std::uint64_t, Allocation> allocations_;  ///< By where their surroundings end.
  std::uint64_t cursor_ = 0;
  std::uint64_t made_ = 0;
  std::uint64_t in_use_ = 0;
};

/// A quick test that few other addresses pass. Every core's UB starts at a multiple of 4 GiB, and
/// an access further into those than this looks for will fault.
inline bool may_be_simulated(const volatile void* pointer) {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  return Memory::owns(address) || static_cast<std::uint32_t>(address) < kMostUbBytes;
}

}  // namespace tilecast_sim
