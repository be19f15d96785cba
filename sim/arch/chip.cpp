#include "sim/arch/chip.h"

#include <strings.h>

#include <array>

namespace tilecast_sim {
namespace {

// From the platform files of the vendor's runtime.
constexpr std::array<Chip, 10> kChips = {{
    {"Ascend910B1", 48, 1850, 192, 64},
    {"Ascend910B2", 48, 1800, 192, 64},
    {"Ascend910B3", 40, 1800, 192, 64},
    {"Ascend910B4", 40, 1500, 96, 32},
    {"Ascend910_9391", 48, 1850, 192, 64},
    {"Ascend910_9392", 48, 1850, 192, 64},
    {"Ascend910_9381", 48, 1800, 192, 64},
    {"Ascend910_9382", 48, 1800, 192, 64},
    {"Ascend910_9372", 40, 1800, 192, 64},
    {"Ascend910_9362", 40, 1500, 168, 64},
}};

bool same_letters(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

std::span<const Chip> chips() { return kChips; }

const Chip* find_chip(std::string_view name) {
  constexpr std::string_view kMaker = "Ascend";
  for (const Chip& chip : kChips) {
    if (same_letters(name, chip.name) || same_letters(name, chip.name.substr(kMaker.size())))
      return &chip;
  }
  return nullptr;
}

}  // namespace tilecast_sim
