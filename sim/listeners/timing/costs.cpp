#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {

std::optional<Costs> costs_of(const Chip& chip, const Architecture& architecture) {
  if (architecture.pace == nullptr) return std::nullopt;
  return Costs{architecture.pace(), 1.0 / chip.megahertz,
               static_cast<std::uint64_t>(chip.l2_mib) << 20, architecture.banks};
}

std::optional<Costs> costs_of(const Chip& chip) { return costs_of(chip, architecture_of(chip)); }

}  // namespace tilecast_sim::timing
