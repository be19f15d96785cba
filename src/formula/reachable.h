// Which steps or nodes the results need.
#pragma once

#include <span>
#include <vector>

#include "formula/program.h"

namespace tilecast::formula {

/// The items that `roots` need, in their order and with their operands renumbered. `places` gets
/// the new number of each item that stays.
template <class Item>
std::vector<Item> keep_reachable(const std::vector<Item>& items, std::span<const int> roots,
                                 std::vector<int>& places) {
  std::vector<bool> needed(items.size());
  for (const int root : roots) needed[root] = true;
  for (std::size_t i = items.size(); i-- > 0;) {
    for (const int operand : items[i].operands) {
      if (needed[i] && operand != kNoStep) needed[operand] = true;
    }
  }
  std::vector<Item> kept;
  places.assign(items.size(), kNoStep);
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!needed[i]) continue;
    places[i] = static_cast<int>(kept.size());
    for (int& operand : kept.emplace_back(items[i]).operands) {
      if (operand != kNoStep) operand = places[operand];
    }
  }
  return kept;
}

}  // namespace tilecast::formula
