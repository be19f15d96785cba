#pragma once

#include <functional>
#include <string>
#include <utility>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

/// Runs a function that launches kernels. The vendor's built-in operators, which `Input`, `Output`
/// and `Attr` would describe, are not simulated.
class OpCommand {
 public:
  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }

  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }

  void Run() { RunOpApi(name_, handler_); }

  static void RunOpApi(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    TORCH_CHECK(handler, name, " has no custom handler, and built-in operators are not simulated");
    const c10_npu::NPUStream stream = c10_npu::getCurrentNPUStream();
    c10_npu::check_status(handler(), name.c_str());
    if (sync) stream.synchronize();
  }

  static void RunOpApiV2(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    RunOpApi(name, handler, sync);
  }

 private:
  std::string name_;
  PROC_FUNC handler_;
};

}  // namespace at_npu::native
