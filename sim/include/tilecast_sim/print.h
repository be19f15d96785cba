// A kernel's printf, which the vendor's compiler knows without an #include.
#pragma once

#include "tilecast_sim/half.h"
#include "tilecast_sim/system.h"

namespace tilecast_sim {

/// An argument of printf. It knows its kind, so a wrong format cannot crash the simulator.
struct Printed {
  enum class Kind : uint8_t { integer, real, text, pointer };

  template <class T,
            std::enable_if_t<std::is_integral<T>::value || std::is_enum<T>::value, int> = 0>
  explicit Printed(T value)
      : kind(Kind::integer), is_wide(sizeof(T) > 4), bits(static_cast<uint64_t>(value)) {}
  template <class T, std::enable_if_t<std::is_floating_point<T>::value, int> = 0>
  explicit Printed(T value) : kind(Kind::real), real(static_cast<double>(value)) {}
  template <int Fraction>
  explicit Printed(Float16<Fraction> value) : Printed(static_cast<float>(value)) {}
  explicit Printed(BuiltIn value) : Printed(static_cast<int64_t>(value)) {}
  explicit Printed(const char* value) : kind(Kind::text), bits(reinterpret_cast<uint64_t>(value)) {}
  explicit Printed(const volatile void* value)
      : kind(Kind::pointer), bits(reinterpret_cast<uint64_t>(value)) {}

  Kind kind;
  bool is_wide = true;
  uint64_t bits = 0;
  double real = 0;
};

int print(bool kernels_print, const char* format, const Printed* arguments, size_t count);

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool kKernelsPrint = false;
#else
constexpr bool kKernelsPrint = true;
#endif

}  // namespace tilecast_sim

namespace AscendC {

template <class... Args>
int printf(const char* format, const Args&... args) {
  const tilecast_sim::Printed arguments[] = {tilecast_sim::Printed(args)...,
                                             tilecast_sim::Printed(0)};
  return tilecast_sim::print(tilecast_sim::kKernelsPrint, format, arguments, sizeof...(args));
}

template <class... Args>
void PRINTF(const char* format, const Args&... args) {
  AscendC::printf(format, args...);
}

}  // namespace AscendC
