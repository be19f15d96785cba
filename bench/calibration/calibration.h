// Runs kernels under the timing model, without the runtime.
#pragma once

#include <cstdint>
#include <functional>

#include "kernel_operator.h"
#include "sim/device/machine/listener.h"
#include "sim/device/machine/memory.h"
#include "sim/listeners/timing/profile.h"

namespace calibration {

void use_chip(const tilecast_sim::Chip& chip);

/// Runs on the chip in use. Throws std::runtime_error if a check finds fault with the kernel,
/// except for a race between pipes if `may_race`.
void launch(int blocks, const std::function<void()>& kernel, bool may_race = false);

/// Launches the kernel with a cold L2.
tilecast_sim::Profile profile(const char* chip, int blocks, const std::function<void()>& kernel);

/// The device has the listener for as long as this lives.
class Listening {
 public:
  explicit Listening(tilecast_sim::Listener& listener);
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening();

 private:
  tilecast_sim::Listener& listener_;
};

/// Global memory that counts as initialised. Times do not depend on its values.
class Buffer {
 public:
  explicit Buffer(std::uint64_t bytes);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  std::uint64_t bytes() const { return allocation_->bytes.size(); }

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
