// The device, its streams and its events, as PyTorch asks for them.
#include "device.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>

#include "tilecast_sim/host/framework.h"

namespace tilecast_npu {
namespace {

/// 0 is the default stream. Any other id is its stream's handle.
thread_local c10::StreamId current_stream = 0;

aclrtStream new_stream() {
  use_device();
  aclrtStream stream = nullptr;
  NPU_CHECK_ERROR(aclrtCreateStream(&stream));
  return stream;
}

aclrtStream handle_of(c10::StreamId id) {
  use_device();
  static const aclrtStream default_stream = new_stream();
  return id == 0 ? default_stream : reinterpret_cast<aclrtStream>(id);
}

c10::Stream stream_with(c10::StreamId id, c10::Device device) {
  use_device(device.index());
  return c10::Stream(c10::Stream::UNSAFE, kDevice, id);
}

void raise_findings() {
  const char* errors = tilecast_sim_take_errors();
  TORCH_CHECK(errors == nullptr, "the simulator found errors:\n", errors);
}

/// An error need not belong to a stream, so a wait that succeeds may still have one to raise.
void finish_wait(aclError status) {
  c10_npu::check_status(status, "synchronisation");
  raise_findings();
}

class Guard final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return kDevice.type(); }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  c10::Device getDevice() const override { return kDevice; }
  void setDevice(c10::Device device) const override { use_device(device.index()); }
  void uncheckedSetDevice(c10::Device /*device*/) const noexcept override {}

  c10::Device exchangeDevice(c10::Device device) const override {
    setDevice(device);
    return kDevice;
  }

  c10::Stream getStream(c10::Device device) const override {
    return stream_with(current_stream, device);
  }

  c10::Stream getDefaultStream(c10::Device device) const override { return stream_with(0, device); }

  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    return stream_with(reinterpret_cast<c10::StreamId>(new_stream()), device);
  }

  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*is_urgent*/) const override {
    return getNewStream(device, 0);
  }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    return stream_with(std::exchange(current_stream, stream.id()), kDevice);
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*device*/,
              c10::EventFlag /*flag*/) const override {
    const aclrtStream handle = handle_of(stream.id());
    if (*event == nullptr) NPU_CHECK_ERROR(aclrtCreateEvent(event));
    NPU_CHECK_ERROR(aclrtRecordEvent(*event, handle));
  }

  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) NPU_CHECK_ERROR(aclrtStreamWaitEvent(handle_of(stream.id()), event));
  }

  void destroyEvent(void* event, c10::DeviceIndex /*device*/) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }

  double elapsedTime(void* start, void* end, c10::DeviceIndex /*device*/) const override {
    synchronizeEvent(start);
    synchronizeEvent(end);
    float milliseconds = 0;
    NPU_CHECK_ERROR(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }

  void synchronizeEvent(void* event) const override {
    if (event != nullptr) finish_wait(aclrtSynchronizeEvent(event));
  }

  void synchronizeStream(const c10::Stream& stream) const override {
    finish_wait(aclrtSynchronizeStream(handle_of(stream.id())));
  }

  void synchronizeDevice(c10::DeviceIndex device) const override {
    use_device(device);
    finish_wait(aclrtSynchronizeDevice());
  }

  // All work has in fact run. A caller who hears so may rely on it, which makes asking a wait.
  bool queryEvent(void* event) const override {
    synchronizeEvent(event);
    return true;
  }

  bool queryStream(const c10::Stream& stream) const override {
    synchronizeStream(stream);
    return true;
  }
};

class Hooks final : public at::PrivateUse1HooksInterface {
 public:
  // PyTorch has these two only from version 2.7.
  bool isBuilt() const { return true; }
  bool isAvailable() const { return true; }

  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  at::Device getDeviceFromPtr(void* /*data*/) const override { return kDevice; }
  c10::Allocator* getPinnedMemoryAllocator() const override { return c10::GetCPUAllocator(); }

  /// Random operators run on the CPU.
  at::Generator getNewGenerator(c10::DeviceIndex /*device*/) const override {
    return at::detail::createCPUGenerator();
  }

  void resizePrivateUse1Bytes(const c10::Storage& storage, std::size_t bytes) const override {
    resize_storage(storage, bytes);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard)
const bool has_hooks = (at::RegisterPrivateUse1HooksInterface(new Hooks), true);

c10::Device device_with(c10::DeviceIndex index) { return {kDevice.type(), index}; }

}  // namespace

void use_device(c10::DeviceIndex index) {
  TORCH_CHECK(index <= 0, "there is no device npu:", +index, "; only npu:0 is simulated");
  thread_local bool has_context = false;
  if (!has_context) NPU_CHECK_ERROR(aclrtSetDevice(0));
  has_context = true;
}

extern "C" C10_EXPORT void* tilecast_npu_stream(c10::StreamId id) { return handle_of(id); }

}  // namespace tilecast_npu

namespace c10_npu {

using tilecast_npu::device_with;
using tilecast_npu::Guard;

void check_status(int status, const char* what) {
  if (status == ACL_SUCCESS) return;
  const char* reason = aclGetRecentErrMsg();
  tilecast_npu::raise_findings();
  TORCH_CHECK(false, what, " failed with error code ", status, reason != nullptr ? ": " : "",
              reason != nullptr ? reason : "");
}

void set_device(c10::DeviceIndex device) { tilecast_npu::use_device(device); }
void device_synchronize() { Guard().synchronizeDevice(0); }

aclrtStream NPUStream::stream() const { return tilecast_npu::handle_of(id()); }

NPUStream getDefaultNPUStream(c10::DeviceIndex device) {
  return NPUStream(Guard().getDefaultStream(device_with(device)));
}

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  return NPUStream(Guard().getStream(device_with(device)));
}

NPUStream getNPUStreamFromPool(c10::DeviceIndex device) {
  return NPUStream(Guard().getNewStream(device_with(device), 0));
}

void setCurrentNPUStream(NPUStream stream) { Guard().exchangeStream(stream); }

}  // namespace c10_npu
