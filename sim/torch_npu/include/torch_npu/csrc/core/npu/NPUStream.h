#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"
#include "torch_npu/csrc/core/npu/npu_log.h"

namespace c10_npu {

class C10_EXPORT NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device().is_privateuseone(), "expected an npu stream, but got ", stream);
  }

  aclrtStream stream() const;
  /// The flag is about a queue of calls on the host, which the stand-in does not have.
  aclrtStream stream(bool /*need_empty*/) const { return stream(); }
  c10::Stream unwrap() const { return stream_; }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }

  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }

  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

C10_EXPORT NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
C10_EXPORT NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
C10_EXPORT NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
C10_EXPORT void setCurrentNPUStream(NPUStream stream);

inline bool npuSynchronizeDevice(bool /*check_error*/ = true) {
  device_synchronize();
  return true;
}

}  // namespace c10_npu
