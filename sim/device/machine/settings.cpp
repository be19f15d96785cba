#include "sim/device/machine/settings.h"

#include <fmt/core.h>
#include <sched.h>

#include <atomic>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

#include "tilecast_sim/launch.h"

namespace tilecast_sim {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

int count_from(const char* name, int otherwise, int most = 1024) {
  const std::string_view text = variable(name);
  if (text.empty()) return otherwise;
  int count = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  if (end != text.data() + text.size() || count < 1 || count > most) {
    throw std::invalid_argument(
        fmt::format("{} must be a number from 1 to {}, but is '{}'", name, most, text));
  }
  return count;
}

bool switch_from(const char* name) {
  const std::string_view text = variable(name);
  if (text.empty() || text == "0" || text == "1") return text == "1";
  throw std::invalid_argument(fmt::format("{} must be 0 or 1, but is '{}'", name, text));
}

/// The chip if none is named.
std::atomic<const Chip*> preferred_chip = nullptr;

const Chip& chosen_chip() {
  if (const Chip* named = named_chip()) return *named;
  return preferred_chip != nullptr ? *preferred_chip : chips().front();
}

int host_processors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

const Chip* named_chip() {
  const std::string_view name = variable("TILECAST_SIM_CHIP");
  if (name.empty()) return nullptr;
  if (const Chip* chip = find_chip(name)) return chip;
  throw std::invalid_argument(fmt::format(
      "TILECAST_SIM_CHIP is '{}', but only these chips are simulated: {}", name, chip_names()));
}

void prefer_architecture(std::uint32_t number) {
  if (const Architecture* it = find_architecture(number)) preferred_chip = it->chips.begin();
}

Settings suited_to(const Architecture& architecture, Settings settings) {
  const std::string_view chosen = settings.chip->name;
  for (const Chip& chip : architecture.chips) {
    if (chip.name == chosen) return settings;
  }
  settings.chip = architecture.chips.begin();
  settings.cores = settings.chip->vector_cores;
  return settings;
}

Settings settings_from_environment() {
  Settings settings;
  settings.chip = &chosen_chip();
  settings.cores = count_from("TILECAST_SIM_CORES", settings.chip->vector_cores);
  settings.megahertz = count_from("TILECAST_SIM_MHZ", 0, /*most=*/10000);
  settings.threads = count_from("TILECAST_SIM_THREADS", host_processors());
  settings.is_strict = switch_from("TILECAST_SIM_STRICT");
  settings.findings_file = variable("TILECAST_SIM_FINDINGS");
  return settings;
}

}  // namespace tilecast_sim
