// Dumps and assertions. Host code that says `using namespace AscendC` reaches these too.
#pragma once

#include <assert.h>  // First, so that including it again replaces our macro without a warning.
#include <stdio.h>

#include "tilecast_sim/print.h"
#include "tilecast_sim/tensor.h"

namespace tilecast_sim {

[[noreturn]] void fail(Site site, const char* condition, const char* format,
                       const Printed* arguments, size_t count);
[[noreturn]] void trap(Site site);
void dump(const Local& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site, const AscendC::ShapeInfo& shape = {});
void dump(const Global& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site, const AscendC::ShapeInfo& shape = {});

template <class... Args>
[[noreturn]] void fail_with(Site site, const char* condition, const char* format,
                            const Args&... args) {
  const Printed arguments[] = {Printed(args)..., Printed(0)};
  fail(site, condition, format, arguments, sizeof...(args));
}

}  // namespace tilecast_sim

namespace AscendC {

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                const ShapeInfo& shapeInfo, TILECAST_HERE) {
  static_assert(tilecast_sim::type_of<T>() != tilecast_sim::Type::other,
                "DumpTensor prints numbers");
  if (tilecast_sim::kKernelsPrint)
    tilecast_sim::dump(tensor.tilecast_place(), tilecast_sim::type_of<T>(), sizeof(T), desc,
                       dumpSize, site, shapeInfo);
}

template <template <class> class Tensor, class T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, TILECAST_HERE) {
  DumpTensor(tensor, desc, dumpSize, ShapeInfo(), site);
}

template <template <class> class Tensor, class T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize,
                     TILECAST_HERE) {
  DumpTensor(tensor[countOff], index, dumpSize, site);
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
#define ASSERT_MSG(...) ascendc_assert(__VA_ARGS__)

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
