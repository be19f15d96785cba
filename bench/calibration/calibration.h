// Kernels whose times on a card have been published, run under the timing model.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "kernel_operator.h"
#include "sim/device/machine/memory.h"
#include "sim/listeners/timing/profile.h"

namespace calibration {

struct Row {
  std::string name;
  double published_us;
  double modelled_us;
};

/// The model's constants were chosen with these two tables in view.
std::vector<Row> add_table();
std::vector<Row> copy_table();

/// No constant was fitted to this one.
std::vector<Row> maximum_table();

inline constexpr int kCores = 48;

/// Runs the kernel with a cold L2. Throws std::runtime_error if a check finds fault with it,
/// except for a race between pipes if `may_race`.
tilecast_sim::Profile profile(const char* chip, int blocks, const std::function<void()>& kernel,
                              bool may_race = false);

/// Global memory that counts as initialised. Times do not depend on its values.
class Buffer {
 public:
  explicit Buffer(std::uint64_t bytes);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  template <class T>
  AscendC::GlobalTensor<T> as() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(tilecast_sim::pointer_to(allocation_->bytes.begin)),
                           allocation_->bytes.size() / sizeof(T));
    return tensor;
  }

 private:
  const tilecast_sim::Allocation* allocation_;
};

}  // namespace calibration
