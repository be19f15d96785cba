#include "cpu/native/scalar_call.h"

#include <cstdint>
#include <cstring>

namespace tilecast::cpu::native {
namespace {

template <class T>
void call_for(const CallSite& site, std::byte* registers) {
  const auto read = [&](int offset) {
    T value;
    std::memcpy(&value, registers + offset, sizeof(T));
    return value;
  };
  // A value that is the same along a row fills its register, and needs only one call.
  bool has_called = false;
  T last_b = 0;
  T last_c = 0;
  T result = 0;
  for (int lane = 0; lane < site.lanes; ++lane, registers += sizeof(T)) {
    if (read(site.mask) == 0) continue;
    const T b = read(site.b);
    const T c = read(site.c);
    if (!has_called || b != last_b || c != last_c) result = static_cast<T>(site.function(b, c));
    has_called = true;
    last_b = b;
    last_c = c;
    std::memcpy(registers + site.result, &result, sizeof(T));
  }
}

}  // namespace

void call_for_lanes(const CallSite* site, std::byte* registers) noexcept {
  switch (site->lane_bytes) {
    case 1:
      return call_for<std::uint8_t>(*site, registers);
    case 2:
      return call_for<std::uint16_t>(*site, registers);
    case 4:
      return call_for<std::uint32_t>(*site, registers);
    default:
      return call_for<std::uint64_t>(*site, registers);
  }
}

}  // namespace tilecast::cpu::native
