// Kernel launches, by <<<>>> and by ICPU_RUN_KF.
#include "tilecast_sim/launch.h"

#include <system_error>

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/core.h"
#include "sim/device/machine/device.h"
#include "sim/device/machine/faults.h"
#include "sim/device/machine/rescue.h"
#include "sim/host/acl/runtime.h"
#include "tilecast_sim/cpu_debug.h"

namespace tilecast_sim {
namespace {

std::atomic<std::uint64_t> current_tiling_key = 0;

acl::Action action_for(const LaunchRequest& request) {
  return {fmt::format("kernel {}", request.kernel), request.site, {}, {}};
}

acl::Status run(const LaunchRequest& request, acl::Action& action) {
  const auto body = [&request] {
    prepare_thread_for_faults();
    rescue_at_exit();
    request.body(request.closure);
  };
  const Architecture* architecture = find_architecture(request.architecture);
  if (architecture == nullptr) {
    throw std::invalid_argument(
        fmt::format("__NPU_ARCH__ {} is not simulated", request.architecture));
  }
  // A program that only uses our library keeps its signals to itself.
  if (catches_kernel_faults()) watch_launches();
  const Outcome outcome =
      Device::get().run({request.kernel, request.site, request.blocks, body, request.auto_sync,
                         architecture, request.released_ub_bytes});
  for (const Footprint& footprint : outcome.footprints) {
    action.reads.insert(action.reads.end(), footprint.read.begin(), footprint.read.end());
    action.writes.insert(action.writes.end(), footprint.written.begin(), footprint.written.end());
  }
  if (!outcome.findings.has_error()) return {};
  return {ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, acl::first_error(outcome.findings)};
}

acl::Status refuse_launch(const LaunchRequest& request, const std::exception& failure) {
  Findings findings;
  findings.error(Check::bad_parameter, request.site, "kernel {} cannot be launched: {}",
                 request.kernel, failure.what());
  Device::get().report(findings);
  return {ACL_ERROR_INTERNAL_ERROR, acl::first_error(findings)};
}

/// The host lacks memory or threads, which says nothing about the kernel.
acl::Status give_up(const LaunchRequest& request, std::string_view cause) {
  const std::string reason =
      fmt::format("this machine cannot run kernel {}: {}", request.kernel, cause);
  Announcer::get().give_up(reason, Device::get().settings());
  return {ACL_ERROR_INTERNAL_ERROR, reason};
}

/// A launch has no result to carry a failure, so that becomes a finding.
void try_launch(const LaunchRequest& request, const std::function<void()>& start) {
  acl::call("a launch", [&] {
    try {
      start();
    } catch (const std::exception& failure) {
      refuse_launch(request, failure);
      throw;
    }
  });
}

}  // namespace

ArgumentFilter& argument_filter() {
  static ArgumentFilter filter = nullptr;
  return filter;
}

void launch(const LaunchRequest& request) {
  // The stream keeps a failure for its next synchronisation.
  const auto work = [&](acl::Action& action) {
    try {
      return run(request, action);
    } catch (const std::bad_alloc&) {
      return give_up(request, "it is out of memory");
    } catch (const std::system_error& failure) {
      return give_up(request, failure.what());
    } catch (const std::exception& failure) {
      return refuse_launch(request, failure);
    }
  };
  try_launch(request,
             [&] { acl::Runtime::get().enqueue(request.stream, action_for(request), work); });
}

void launch_and_wait(const LaunchRequest& request) {
  try_launch(request, [&] {
    acl::Action action = action_for(request);
    run(request, action);
    Findings races;
    acl::Runtime::get().timeline().check_host(action, races);
    Device::get().report(races);
  });
}

void set_kernel_mode(KernelMode mode, Site site) {
  if (mode == KernelMode::AIV_MODE) return;
  acl::call("SetKernelMode", [&] {
    Findings findings;
    (mode == KernelMode::AIC_MODE
         ? findings.error(Check::bad_parameter, site, "cube cores are not simulated")
         : findings.warning(Check::bad_parameter, site,
                            "cube cores are not simulated, so each block runs on one vector core"))
        .fix("use KernelMode::AIV_MODE");
    Device::get().report(findings);
  });
}

void set_tiling_key(uint64_t key) { current_tiling_key = key; }
uint64_t tiling_key() { return current_tiling_key; }

}  // namespace tilecast_sim
