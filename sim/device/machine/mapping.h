#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/device/machine/range_map.h"

namespace tilecast_sim {

inline std::byte* pointer_to(std::uint64_t address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Address space that nothing else will use. It faults when touched, until parts of it are opened.
class Mapping {
 public:
  enum class Use {
    whole,
    /// Only a little of it is ever open. Under a limit on address space, which counts closed parts
    /// too, it is not reserved but lies far from where the system puts things.
    sparse,
  };

  /// `alignment` is a power of two, at least a page. The range is empty if the system refuses.
  Mapping(std::uint64_t bytes, std::uint64_t alignment, Use use = Use::whole);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  Range range() const { return range_; }

  /// `part` starts a page. False if the system has no memory for it.
  bool open(Range part);
  /// Gives the memory back.
  void close(Range part);

 private:
  Range range_;
  bool is_reserved_;
};

/// What memory holds before it is written: a NaN in every float type, and no round integer.
void fill_with_garbage(Range bytes);

}  // namespace tilecast_sim
