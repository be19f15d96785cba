#include "ascend/every_device.h"

#include "tilecast/error.h"

#ifndef TILECAST_NPU
#include "sim/device/machine/device.h"
#endif

namespace tilecast::test {

testing::AssertionResult holds_on_every_device(
    const std::function<testing::AssertionResult()>& check) {
#ifdef TILECAST_NPU
  return check();
#else
  static bool auto_sync = false;
  tilecast_sim::Device& device = tilecast_sim::Device::get();
  for (const int cores : {1, 7, 40, 48}) {
    tilecast_sim::Settings settings = device.settings();
    settings.cores = cores;
    settings.announces = false;
    settings.allows_auto_sync = auto_sync = !auto_sync;
    device.configure(settings);
    testing::AssertionResult result = testing::AssertionSuccess();
    try {
      result = check();
    } catch (const DeviceError& error) {
      result = testing::AssertionFailure() << error.what() << "\n";
    }
    for (const tilecast_sim::Finding& finding : device.take_findings()) {
      result = testing::AssertionFailure() << result.message() << to_text(finding);
    }
    if (!result)
      return result << "\non " << cores << " cores, with auto-sync " << (auto_sync ? "on" : "off");
  }
  auto_sync = !auto_sync;  // So that each core count meets both.
  return testing::AssertionSuccess();
#endif
}

}  // namespace tilecast::test
