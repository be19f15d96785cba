// Printing and assertions. Host code that says `using namespace AscendC` reaches these too.
#pragma once

#include <stdio.h>

#include "tilecast_sim/tensor.h"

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
  explicit Printed(const char* value) : kind(Kind::text), bits(reinterpret_cast<uint64_t>(value)) {}
  explicit Printed(const volatile void* value)
      : kind(Kind::pointer), bits(reinterpret_cast<uint64_t>(value)) {}

  Kind kind;
  bool is_wide = true;
  uint64_t bits = 0;
  double real = 0;
};

int print(bool kernels_print, const char* format, const Printed* arguments, size_t count);
[[noreturn]] void fail(Site site, const char* condition, const char* format,
                       const Printed* arguments, size_t count);
[[noreturn]] void trap(Site site);
void dump(const Local& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site);
void dump(const Global& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site);

template <class... Args>
[[noreturn]] void fail_with(Site site, const char* condition, const char* format,
                            const Args&... args) {
  const Printed arguments[] = {Printed(args)..., Printed(0)};
  fail(site, condition, format, arguments, sizeof...(args));
}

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

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, TILECAST_HERE) {
  static_assert(tilecast_sim::type_of<T>() != tilecast_sim::Type::other,
                "DumpTensor prints numbers");
  if (tilecast_sim::kKernelsPrint)
    tilecast_sim::dump(tensor.tilecast_place(), tilecast_sim::type_of<T>(), sizeof(T), desc,
                       dumpSize, site);
}

[[noreturn]] inline void Trap(TILECAST_HERE) { tilecast_sim::trap(site); }

}  // namespace AscendC

#define TILECAST_ASSERT(condition, ...)                                                    \
  ((condition) ? void()                                                                    \
               : ::tilecast_sim::fail_with(::tilecast_sim::Site::here(__FILE__, __LINE__), \
                                           #condition, __VA_ARGS__))

// The vendor's `assert` also replaces the C library's, to take a format and its arguments.
#undef assert
#if defined(NDEBUG) || (defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0)
#define ascendc_assert(...) void()
#else
#define ascendc_assert(...) TILECAST_ASSERT(__VA_ARGS__, "")
#endif
#define assert(...) ascendc_assert(__VA_ARGS__)

// These two are compiled out on the card.
#ifndef ASSERT
#ifdef ASCENDC_CPU_DEBUG
#define ASSERT(condition) ascendc_assert(condition)
#else
#define ASSERT(condition)
#endif
#endif
#ifdef ASCENDC_CPU_DEBUG
#define ASCENDC_ASSERT(condition, ...) TILECAST_ASSERT(condition, "")
#else
#define ASCENDC_ASSERT(condition, ...)
#endif
