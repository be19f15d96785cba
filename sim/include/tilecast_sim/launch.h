// What `kernel<<<blocks, ub, stream>>>(arguments)` becomes.
#pragma once

#include <type_traits>
#include <utility>

#include "tilecast_sim/base.h"

namespace tilecast_sim {

/// Makes this architecture's first chip the simulated one, unless TILECAST_SIM_CHIP names a chip.
/// It must come before the first call of ACL.
void prefer_architecture(uint32_t number);

#if TILECAST_ARCH != TILECAST_DEFAULT_ARCH
/// Host code must see the cores and the UB that its kernels will have.
__attribute__((constructor(101))) static void prefer_target() {
  prefer_architecture(TILECAST_ARCH);
}
#endif

struct LaunchRequest {
  const char* kernel;
  Site site;
  int64_t blocks;
  void* stream;  ///< Null for the default one.
  bool auto_sync;
  void (*body)(const void* closure);  ///< Runs the kernel once, with fresh copies of its arguments.
  const void* closure;
  uint32_t architecture;  ///< The `__NPU_ARCH__` that the kernel was compiled for.
  uint32_t released_ub_bytes;
};

/// Puts the launch on its stream. The closure is not used after this returns.
void launch(const LaunchRequest& request);

/// For each block of a launch whose second argument is not 0. False, after a finding, if too large.
bool grant_dynamic_ub(uint64_t bytes, Site launch);

/// If set, it sees the launch's copy of each argument that could hold a pointer, and may change it.
using ArgumentFilter = void (*)(void* argument, size_t bytes, Site site);
ArgumentFilter& argument_filter();

/// Gives the type of a kernel that has only one, as opposed to overloads or a template to deduce.
struct Probe {
  template <class... Parameters>
  auto operator()(void (*kernel)(Parameters...)) const -> decltype(kernel);
};

struct Unknown {};

template <class Ask>
auto kernel_type(Ask* ask) -> decltype((*ask)(Probe()));
auto kernel_type(...) -> void (*)(Unknown);

template <class Call, class Kernel>
class Launcher;

/// `Call` calls the kernel by name, which leaves overloads and default arguments to the compiler.
template <class Call, class... Parameters>
class Launcher<Call, void (*)(Parameters...)> {
 public:
  Launcher(const LaunchRequest& request, Call call) : request_(request), call_(call) {}

  template <class Ub = int>
  Launcher& on(int64_t blocks, Ub ub = 0, void* stream = nullptr) {
    request_.blocks = blocks;
    request_.stream = stream;
    // A pointer is the older form, for L2 control. Any but null is then too large a size.
    dynamic_ub_ = (uint64_t)ub;
    return *this;
  }

  template <class Blocks, class Threads, class Ub, class Stream>
  Launcher& on(Blocks, Threads, Ub, Stream) {
    static_assert(sizeof(Blocks) == 0,
                  "four arguments in <<<>>> make a SIMT launch, and tilecast simulates only the "
                  "vector cores of " TILECAST_PRODUCT);
    return *this;
  }

  template <class... Arguments>
  auto operator()(Arguments... arguments) -> decltype(std::declval<Call&>()(arguments...)) {
    filter<Arguments...>(arguments...);
    run([&] { call_(arguments...); });
  }

  /// For what only the parameters' types can convert: 0 or NULL for a pointer, and braced lists.
  template <class = void>
  void operator()(Parameters... arguments) {
    filter<Parameters...>(arguments...);
    run([&] { call_(arguments...); });
  }

 private:
  template <class... Types>
  void filter(Types&... arguments) const {
    const int each[] = {0, (filter_one<Types>(arguments), 0)...};
    (void)each;
  }

  template <class T>
  void filter_one(T& argument) const {
    if (std::is_reference<T>::value || std::is_floating_point<T>::value ||
        alignof(T) < alignof(void*))
      return;
    if (argument_filter() != nullptr) argument_filter()((void*)&argument, sizeof(T), request_.site);
  }

  template <class Body>
  void run(const Body& kernel) {
    const auto body = [&] {
      if (dynamic_ub_ == 0 || grant_dynamic_ub(dynamic_ub_, request_.site)) kernel();
    };
    using Closure = decltype(&body);
    request_.body = [](const void* closure) { (*static_cast<Closure>(closure))(); };
    request_.closure = &body;
    launch(request_);
  }

  LaunchRequest request_;
  Call call_;
  uint64_t dynamic_ub_ = 0;
};

#ifdef TILECAST_SIM_NO_AUTO_SYNC
constexpr bool kLaunchWithAutoSync = false;
#else
constexpr bool kLaunchWithAutoSync = true;
#endif

#ifndef TILECAST_SIM_RELEASED_UB_BYTES
#define TILECAST_SIM_RELEASED_UB_BYTES 0
#endif

/// A launch is rewritten to `launcher("kernel", ask, call).on(blocks, ub, stream)(arguments)`.
/// `ask` is never called: its result's type is that of a Probe applied to the kernel.
template <class Ask, class Call>
auto launcher(const char* kernel, Ask ask, Call call, TILECAST_HERE) {
  LaunchRequest request = {};
  request.kernel = kernel;
  request.site = site;
  request.architecture = TILECAST_ARCH;
  request.released_ub_bytes = TILECAST_SIM_RELEASED_UB_BYTES;
  request.auto_sync = kLaunchWithAutoSync;
  return Launcher<Call, decltype(kernel_type(&ask))>(request, call);
}

}  // namespace tilecast_sim
