#include "api/export/target.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "formula/suggestions.h"
#include "sim/arch/chip.h"
#include "tilecast/tilecast.h"

namespace tilecast {

namespace {

std::array<const tilecast_sim::Architecture*, 2> served() {
  return {tilecast_sim::find_architecture("dav-2201"), tilecast_sim::find_architecture("dav-3510")};
}

}  // namespace

std::string Target::enclose(const std::string& code) const {
  if (scope.empty()) return code;
  return fmt::format("namespace {0} {{\n{1}\n}}  // namespace {0}\n",
                     scope.substr(0, scope.find(':')), code);
}

std::array<Target, 2> all_targets() {
  return {Target{served()[0]->products, false, "", "ascend/shipped/"},
          Target{served()[1]->products, true, "arch35::", "ascend/shipped/arch35/"}};
}

Target target_for(std::string_view chip) {
  const tilecast_sim::Chip* found = tilecast_sim::find_chip(chip);
  std::vector<std::string> lists;
  for (std::size_t i = 0; i < served().size(); ++i) {
    const tilecast_sim::Architecture& architecture = *served().at(i);
    if (chip.empty() || (found != nullptr && &architecture_of(*found) == &architecture))
      return all_targets().at(i);
    std::string& list = lists.emplace_back(fmt::format("{}:", architecture.products));
    for (const tilecast_sim::Chip& known : architecture.chips) list.append(" ").append(known.name);
  }
  throw ValueError(fmt::format("{} {}; export serves {}",
                               found == nullptr ? "unknown chip" : "cannot export for the chip",
                               formula::quoted(chip), fmt::join(lists, "; and ")));
}

}  // namespace tilecast
