// Tensors, scalars and a stream for the tests of aclnn functions.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "aclnnop/aclnn_add.h"
#include "sim/device/machine/device.h"
#include "sim/host/nnopbase/executor.h"

namespace tilecast_sim {

using nnopbase::Handles;
using testing::ElementsAre;
using testing::HasSubstr;
using Shape = std::vector<std::int64_t>;
using Floats = std::vector<float>;

constexpr int kNull = ACLNN_ERR_PARAM_NULLPTR;
constexpr int kInvalid = ACLNN_ERR_PARAM_INVALID;
constexpr aclDataType kF32 = ACL_FLOAT;
constexpr aclDataType kF16 = ACL_FLOAT16;
constexpr aclDataType kI32 = ACL_INT32;
constexpr aclDataType kI64 = ACL_INT64;

inline std::string recent_message() {
  const char* message = aclGetRecentErrMsg();
  return message != nullptr ? message : "";
}

/// Every test ends with no object or device memory left over, and with no finding.
class Aclnn : public testing::Test {
 protected:
  void SetUp() override {
    Settings settings = Device::get().settings();
    settings.announces = false;
    Device::get().configure(settings);
    unsetenv("TILECAST_BACKEND");
    aclrtSetDevice(0);
    aclrtCreateStream(&stream_);
  }

  void TearDown() override {
    EXPECT_EQ(aclrtDestroyStream(stream_), 0);
    for (const aclTensor* tensor : tensors_) EXPECT_EQ(aclDestroyTensor(tensor), 0);
    for (const aclScalar* scalar : scalars_) EXPECT_EQ(aclDestroyScalar(scalar), 0);
    for (void* memory : memory_) aclrtFree(memory);
    aclrtResetDevice(0);
    EXPECT_EQ(Handles::get().count(), 0);
    EXPECT_EQ(Device::get().bytes_in_use(), 0);
    for (const Finding& finding : Device::get().take_findings()) ADD_FAILURE() << to_text(finding);
  }

  aclTensor* tensor(aclDataType type, const Shape& shape, void* data = nullptr,
                    const Shape& strides = {}, std::int64_t offset = 0,
                    aclFormat format = ACL_FORMAT_ND) {
    return tensors_.emplace_back(aclCreateTensor(shape.data(), shape.size(), type,
                                                 strides.empty() ? nullptr : strides.data(), offset,
                                                 format, shape.data(), shape.size(), data));
  }

  template <class T>
  aclScalar* scalar(aclDataType type, T value) {
    return scalars_.emplace_back(aclCreateScalar(&value, type));
  }
  aclScalar* real(float value) { return scalar(kF32, value); }
  aclScalar* whole(std::int64_t value) { return scalar(kI64, value); }

  void* allocate(std::size_t bytes) {
    aclrtMalloc(&memory_.emplace_back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    return memory_.back();
  }

  template <class T = float>
  void* upload(const std::vector<T>& values) {
    const std::size_t bytes = values.size() * sizeof(T);
    aclrtMemcpy(allocate(bytes), bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return memory_.back();
  }

  aclTensor* floats(const Shape& shape, const Floats& values) {
    return tensor(kF32, shape, upload(values));
  }

  /// All of the tensor's allocation.
  template <class T = float>
  std::vector<T> read(const aclTensor* tensor) {
    EXPECT_EQ(aclrtSynchronizeStream(stream_), 0) << recent_message();
    const std::size_t bytes = Device::get().allocation_near(*tensor->storage)->bytes.size();
    std::vector<T> values(bytes / sizeof(T));
    aclrtMemcpy(values.data(), bytes, *tensor->storage, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    return values;
  }

  /// Phase one alone.
  template <class Function, class... Args>
  int plan(Function function, Args... args) {
    aclOpExecutor* executor = nullptr;
    const int status = function(args..., &bytes_, &executor);
    EXPECT_EQ(executor != nullptr, status == 0);
    if (status == 0) aclDestroyAclOpExecutor(executor);
    return status;
  }

  /// Both phases. All operators share the second.
  template <class Function, class... Args>
  int run(Function function, Args... args) {
    aclOpExecutor* executor = nullptr;
    const int status = function(args..., &bytes_, &executor);
    return status != 0 ? status : aclnnAdd(nullptr, bytes_, executor, stream_);
  }

  aclrtStream stream_ = nullptr;
  std::uint64_t bytes_ = 0;

 private:
  std::vector<aclTensor*> tensors_;
  std::vector<aclScalar*> scalars_;
  std::vector<void*> memory_;
};

}  // namespace tilecast_sim
