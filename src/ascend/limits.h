// How large one kernel can be. The kernel that walks calls includes this, so it is C++14.
#pragma once

namespace tilecast {
namespace ascend {

constexpr int kMostTensorInputs = 16;
constexpr int kMostResults = 4;

constexpr int kMostStages = 40;
constexpr int kMostEdges = 64;
constexpr int kMostJoins = 64;
constexpr int kMostSlots = 160;

}  // namespace ascend
}  // namespace tilecast
