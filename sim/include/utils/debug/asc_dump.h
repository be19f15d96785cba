// Prints the elements behind a pointer or in a register, also from a vector function.
#pragma once

#include "kernel_operator.h"

namespace tilecast_sim {

/// A dump may show bytes that nothing wrote, so the checks do not see its reads.
template <class T>
__attribute__((no_sanitize("thread"))) void print_elements(const T* elements, uint32_t label,
                                                           uint32_t count) {
  AscendC::printf("asc_dump: desc=%u, dump_size=%u\n[", label, count);
  for (uint32_t i = 0; i < count; ++i) {
    const T element = elements[i];
    const char* comma = i == 0 ? "" : ", ";
    if constexpr (!std::is_integral<T>::value) {
      AscendC::printf("%s%f", comma, static_cast<float>(element));
    } else if constexpr (std::is_signed<T>::value) {
      AscendC::printf("%s%ld", comma, static_cast<int64_t>(element));
    } else {
      AscendC::printf("%s%lu", comma, static_cast<uint64_t>(element));
    }
  }
  AscendC::printf("]\n");
}

}  // namespace tilecast_sim

template <class T>
void asc_dump_ubuf(__ubuf__ T* input, uint32_t desc, uint32_t dump_size) {
  tilecast_sim::print_elements((const T*)input, desc, dump_size);
}

template <class T>
void asc_dump(T* input, uint32_t desc, uint32_t dump_size) {
  tilecast_sim::print_elements(input, desc, dump_size);
}

template <class T, class R>
void asc_dump_reg(R& input, uint32_t desc, uint32_t dump_size) {
  const uint32_t lanes = sizeof input.reg[0].bytes / sizeof(T);
  tilecast_sim::print_elements(reinterpret_cast<const T*>(input.reg[0].bytes), desc,
                               dump_size < lanes ? dump_size : lanes);
}

template <class T, class R, class = typename R::ActualT>
void asc_dump(R& input, uint32_t desc, uint32_t dump_size) {
  asc_dump_reg<T>(input, desc, dump_size);
}
