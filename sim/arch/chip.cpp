#include "sim/arch/chip.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "sim/arch/tables.h"

namespace tilecast_sim {
namespace {

constexpr std::array kArchitectures = {TILECAST_TABLES};

// The timing model keeps one bit for each bank in a word.
static_assert(std::ranges::all_of(kArchitectures, [](const Architecture& it) {
  return it.ub_bytes <= kMostUbBytes && it.scratch_begin + it.scratch_bytes <= kMostUbBytes &&
         (it.banks.groups == 0 || kMostUbBytes / it.banks.row_bytes * it.banks.groups <= 64);
}));

constexpr std::size_t count_chips() {
  std::size_t count = 0;
  for (const Architecture& it : kArchitectures) count += it.chips.end() - it.chips.begin();
  return count;
}

constexpr auto kAllChips = [] {
  std::array<Chip, count_chips()> all{};
  auto* next = all.data();
  for (const Architecture& it : kArchitectures)
    next = std::copy(it.chips.begin(), it.chips.end(), next);
  return all;
}();

bool same_letters(std::string_view a, std::string_view b) {
  return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

/// No chip starts with an older name of its family.
const Chip* first_chip_of(const Architecture& architecture, std::string_view family) {
  const auto* found = std::ranges::find_if(kAllChips, [&](const Chip& chip) {
    return same_letters(std::string_view(chip.name).substr(0, family.size()), family);
  });
  return found != kAllChips.end() ? found : find_chip(architecture.chips.begin()->name);
}

}  // namespace

std::span<const Architecture> architectures() { return kArchitectures; }

const Architecture* find_architecture(std::uint32_t number) {
  const auto* found = std::ranges::find(kArchitectures, number, &Architecture::number);
  return found != kArchitectures.end() ? found : nullptr;
}

const Architecture* find_architecture(std::string_view name) {
  if (name.ends_with("-vec")) name.remove_suffix(4);
  const auto* found = std::ranges::find_if(kArchitectures, [&](const Architecture& it) {
    return it.name == name || it.core_name == name;
  });
  return found != kArchitectures.end() ? found : nullptr;
}

const Architecture* architecture_for_soc(std::string_view soc) {
  for (const Architecture& architecture : kArchitectures) {
    for (const std::string_view family : architecture.families) {
      if (same_letters(soc.substr(0, family.size()), family)) return &architecture;
    }
  }
  return nullptr;
}

const Architecture& architecture_of(const Chip& chip) {
  for (const Architecture& architecture : kArchitectures) {
    for (const Chip& known : architecture.chips) {
      if (same_letters(known.name, chip.name)) return architecture;
    }
  }
  throw std::invalid_argument(std::string("no architecture has the chip ") + chip.name);
}

std::string describe_architectures() {
  std::string text;
  for (const Architecture& it : kArchitectures)
    text.append(text.empty() ? "" : ", ").append(it.products).append(" (").append(it.name) += ')';
  return text;
}

std::span<const Chip> chips() { return kAllChips; }

const Chip* find_chip(std::string_view name) {
  constexpr std::string_view kMaker = "Ascend";
  for (const Chip& chip : kAllChips) {
    if (same_letters(name, chip.name) || same_letters(name, chip.name + kMaker.size()))
      return &chip;
  }
  for (const Architecture& architecture : kArchitectures) {
    for (const std::string_view family : architecture.families) {
      if (!same_letters(name, family) && !same_letters(name, family.substr(kMaker.size())))
        continue;
      return first_chip_of(architecture, family);
    }
  }
  return nullptr;
}

std::string chip_names() {
  std::string names;
  for (const Chip& chip : kAllChips) names.append(names.empty() ? "" : " ").append(chip.name);
  return names;
}

}  // namespace tilecast_sim
