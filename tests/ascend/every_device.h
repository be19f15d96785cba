// Runs a check on the Ascend back end. On the simulator every check is on, and must find nothing.
#pragma once

#include <gtest/gtest.h>

#include <functional>

namespace tilecast::test {

/// On the simulator, with several numbers of cores, and with auto-sync on and off.
testing::AssertionResult holds_on_every_device(
    const std::function<testing::AssertionResult()>& check);

}  // namespace tilecast::test
