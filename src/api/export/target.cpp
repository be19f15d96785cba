#include "api/export/target.h"

#include <fmt/format.h>

#include <string>

#include "formula/suggestions.h"
#include "sim/arch/chip.h"
#include "tilecast/tilecast.h"

namespace tilecast {

Target target_for(std::string_view chip) {
  const tilecast_sim::Architecture& served = *tilecast_sim::find_architecture("dav-2201");
  const tilecast_sim::Chip* found = tilecast_sim::find_chip(chip);
  if (chip.empty() || (found != nullptr && &architecture_of(*found) == &served)) {
    return {served.products};
  }
  std::string names;
  for (const tilecast_sim::Chip& known : served.chips) names.append(" ").append(known.name);
  throw ValueError(fmt::format("{} {}; export serves {}:{}",
                               found == nullptr ? "unknown chip" : "cannot export for the chip",
                               formula::quoted(chip), served.products, names));
}

}  // namespace tilecast
