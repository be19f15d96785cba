#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {

std::optional<Costs> costs_of(const Chip& chip, const Architecture& architecture) {
  if (architecture.pace == nullptr) return std::nullopt;
  Costs costs = {architecture.pace(), 1.0 / chip.megahertz,
                 static_cast<std::uint64_t>(chip.l2_mib) << 20, architecture.banks};
  if (const int usual = architecture.chips.begin()->memory_rate;
      usual != 0 && chip.memory_rate != 0)
    costs.hbm_bandwidth *= static_cast<double>(chip.memory_rate) / usual;
  return costs;
}

std::optional<Costs> costs_of(const Chip& chip) { return costs_of(chip, architecture_of(chip)); }

}  // namespace tilecast_sim::timing
