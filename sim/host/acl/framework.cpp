#include "tilecast_sim/host/framework.h"

#include "sim/device/machine/announcer.h"
#include "sim/device/machine/device.h"
#include "sim/host/acl/runtime.h"

using namespace tilecast_sim;
using namespace tilecast_sim::acl;

void tilecast_sim_free_in_order(void* pointer) {
  call(__func__, [&] {
    if (const Allocation* allocation = Device::get().allocation_near(pointer))
      Runtime::get().timeline().forget(allocation->padded);
    aclrtFree(pointer);
  });
}

const char* tilecast_sim_take_errors() {
  thread_local std::string text;
  text.clear();
  call(__func__, [] {
    const bool is_strict = Device::get().settings().is_strict;
    for (const Finding& finding : Device::get().take_findings()) {
      if (is_strict || finding.severity == Severity::error) text += to_text(finding);
    }
    Announcer::withdraw_failure();
  });
  return text.empty() ? nullptr : text.c_str();
}
