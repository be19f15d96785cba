#include "sim/device/machine/events.h"

#include <array>

#include "sim/arch/chip.h"

namespace tilecast_sim {

std::string_view name_of(Pipe pipe) {
  constexpr std::array<std::string_view, kPipes> kNames = {"S", "V", "MTE2", "MTE3"};
  return kNames[index_of(pipe)];
}

std::string name_of(Route route) {
  return std::string(name_of(route.from)) + "_" + std::string(name_of(route.to));
}

std::string_view verb_for(Mode mode) {
  if (mode == Mode::atomic) return "updates";
  return mode == Mode::write ? "writes" : "reads";
}

}  // namespace tilecast_sim
