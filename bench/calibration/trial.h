// One launch of a kernel whose time on a card has been published.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "bench/calibration/calibration.h"

namespace calibration {

struct Trial {
  /// One of the arguments that the list of times gives.
  std::uint32_t number(const std::string& name, std::uint32_t otherwise = 0) const {
    const auto found = arguments.find(name);
    return found != arguments.end() ? static_cast<std::uint32_t>(found->second) : otherwise;
  }

  /// The kernel does this fraction of its work, to save time. The size of L2 shrinks with it.
  std::uint32_t divisor() const { return number("divisor", 1); }

  /// The chip has this fraction of its cores, and of the bandwidths and the L2 that they share.
  std::uint32_t share() const { return number("share", 1); }

  template <class T>
  AscendC::GlobalTensor<T> tensor(std::uint64_t elements) {
    return buffers.emplace_back(elements * sizeof(T)).template as<T>();
  }

  std::map<std::string, double> arguments;
  std::deque<Buffer> buffers;
  int blocks = 1;
  std::function<void()> kernel;
  bool may_race = false;  ///< As the published kernel does.
};

/// Each function fills in a trial that has only its arguments.
using Kernels = std::map<std::string, void (*)(Trial&)>;

Kernels maximum_kernels();
Kernels third_party_kernels();
Kernels register_kernels();
namespace dav_2201 {
Kernels vendor_kernels();
}  // namespace dav_2201
namespace dav_3510 {
Kernels vendor_kernels();
}  // namespace dav_3510

}  // namespace calibration
