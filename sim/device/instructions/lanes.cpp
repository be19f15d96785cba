#include "sim/device/instructions/lanes.h"

namespace tilecast_sim {
namespace {

using MaskBits = std::array<std::uint64_t, 2>;

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

/// No lanes, if there are too many.
MaskBits first_lanes(Core& core, std::uint64_t lanes, std::uint32_t width, const char* name,
                     Site site) {
  const std::uint64_t most = std::min<std::uint64_t>(8 * kRepeatBytes / width, 128);
  if (lanes <= most) return {low_bits(lanes), lanes > 64 ? low_bits(lanes - 64) : 0};
  core.error(Check::bad_parameter, site, "{} has mask {}, but a repeat has {} lanes of this type",
             name, static_cast<std::int64_t>(lanes), most)
      .fix("use more repeats, or the form that takes a count");
  return {};
}

Extent counted_extent(Core& core, std::uint64_t count, const char* name, Site site) {
  if (static_cast<std::int32_t>(count) >= 0)
    return Extent::of_count(static_cast<std::uint32_t>(count));
  core.error(Check::bad_parameter, site, "{} has the negative count {}", name,
             static_cast<std::int32_t>(count))
      .fix("check the length of the last tile: an unsigned subtraction may have wrapped");
  return Extent::of_count(0);
}

}  // namespace

Extent take_lanes(Core& core, const Lanes& lanes, std::uint32_t width, const char* name,
                  Site site) {
  Registers& registers = core.registers;
  if (lanes.form == Lanes::Form::count && lanes.sets_mask) {
    registers.mask = {~0ULL, ~0ULL};
    registers.counter_mode = false;
    return counted_extent(core, lanes.mask[0], name, site);
  }
  if (lanes.sets_mask) {
    const bool as_given = lanes.form == Lanes::Form::bits || registers.counter_mode;
    registers.mask = as_given ? MaskBits{lanes.mask[0], lanes.mask[1]}
                              : first_lanes(core, lanes.mask[0], width, name, site);
  }
  if (registers.counter_mode) return counted_extent(core, registers.mask[0], name, site);
  return Extent::of_mask(registers.mask, take_repeats(core, lanes.repeats, name, site));
}

std::uint64_t take_repeats(Core& core, std::int64_t repeats, const char* name, Site site) {
  const auto kept = static_cast<std::uint8_t>(repeats);
  if (kept != repeats) {
    core.error(Check::truncated, site,
               "{} has repeatTime {}, which has only 8 bits, so it runs {} times", name, repeats,
               kept)
        .fix("use at most 255 repeats a call, or the form that takes a count");
  }
  return kept;
}

void set_counter_mode(bool on, Site site) { Core::enter(site).registers.counter_mode = on; }

void set_mask(uint64_t low, uint64_t high, Site site) {
  Core::enter(site).registers.mask = {low, high};
}

void set_mask_lanes(int64_t lanes, uint32_t width, Site site) {
  Core& core = Core::enter(site);
  const auto count = static_cast<std::uint64_t>(lanes);
  core.registers.mask = core.registers.counter_mode
                            ? MaskBits{count, 0}
                            : first_lanes(core, count, width, "SetVectorMask", site);
}

}  // namespace tilecast_sim
