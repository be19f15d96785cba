// A test bench: runs a lambda as a kernel, and gives back what the checks found.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <ostream>
#include <vector>

#include "kernel_operator.h"
#include "sim/device/machine/device.h"

namespace tilecast_sim {

void PrintTo(const Finding& finding, std::ostream* out);

namespace test {

/// An allocation with the padding that `aclrtMalloc` adds.
class GmBytes {
 public:
  explicit GmBytes(std::size_t bytes);
  GmBytes(const GmBytes&) = delete;
  GmBytes& operator=(const GmBytes&) = delete;
  ~GmBytes();

  void* data() const { return pointer_to(allocation_->bytes.begin); }
  std::size_t bytes() const { return allocation_->bytes.size(); }
  void fill_from(const void* values);

 private:
  const Allocation* allocation_;
};

template <class T>
class Gm : public GmBytes {
 public:
  /// Uninitialised.
  explicit Gm(std::size_t count) : GmBytes(count * sizeof(T)) {}
  Gm(const std::vector<T>& values) : Gm(values.size()) { fill_from(values.data()); }

  AscendC::GlobalTensor<T> tensor() const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T*>(data()), bytes() / sizeof(T));
    return tensor;
  }

  std::vector<T> values() const {
    std::vector<T> values(bytes() / sizeof(T));
    std::memcpy(values.data(), data(), bytes());
    return values;
  }
};

/// `first`, `first + 1` and so on.
template <class T>
std::vector<T> counting(std::size_t count, int first = 0) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(first++);
  return values;
}

struct Rig {
  int blocks = 1;
  bool auto_sync = true;
  int threads = 2;
  int cores = 48;
  const Architecture* architecture = &architectures().front();
  bool inits_state = true;  ///< Whether InitSocState is called before the kernel.
};

std::vector<Finding> run(const Rig& rig, const std::function<void()>& kernel);
inline std::vector<Finding> run(const std::function<void()>& kernel) { return run({}, kernel); }

testing::Matcher<const Finding&> is_error(Check check, int line);
testing::Matcher<const Finding&> is_warning(Check check, int line);

}  // namespace test
}  // namespace tilecast_sim
