#include "sim/device/instructions/lanes.h"

namespace tilecast_sim {
namespace {

using MaskBits = std::array<std::uint64_t, 2>;

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

/// The number becomes bits in either mode.
void set_first_lanes(Core& core, std::uint64_t lanes, std::uint32_t width, const char* name,
                     Site site) {
  const std::uint64_t most = std::min<std::uint64_t>(8 * kRepeatBytes / width, 128);
  // In counter mode the number was meant as a count, and is reported where it is used as one.
  if (lanes > most && !core.registers.counter_mode) {
    core.error(Check::bad_parameter, site, "{} has mask {}, but a repeat has {} lanes of this type",
               name, static_cast<std::int64_t>(lanes), most)
        .fix("use a larger repeatTime, or the overload that takes a count");
  }
  core.registers.set_mask(lanes_as_bits(lanes), {name, site, false, lanes});
}

}  // namespace

MaskBits lanes_as_bits(std::uint64_t lanes) {
  return {low_bits(lanes), lanes > 64 ? low_bits(lanes - 64) : 0};
}

Extent take_count(Core& core, std::uint64_t count, const char* name, Site site) {
  if (static_cast<std::int32_t>(count) >= 0)
    return Extent::of_count(static_cast<std::uint32_t>(count));
  core.error(Check::bad_parameter, site, "{} has the negative count {}", name,
             static_cast<std::int32_t>(count))
      .fix("check the length of the last tile: an unsigned subtraction may have wrapped");
  return Extent::of_count(0);
}

Extent take_lanes(Core& core, const Lanes& lanes, std::uint32_t width, const char* name,
                  Site site) {
  Registers& registers = core.registers;
  if (!lanes.sets_mask) {
    core.announce(&CoreListener::on_reliance, MaskRegister::bits, name, site);
  } else if (lanes.form == Lanes::Form::count) {
    registers.reset_mask({name, site});
    return take_count(core, lanes.mask[0], name, site);
  } else if (lanes.form == Lanes::Form::bits) {
    registers.set_mask({lanes.mask[0], lanes.mask[1]}, {name, site});
  } else {
    set_first_lanes(core, lanes.mask[0], width, name, site);
  }
  core.announce(&CoreListener::on_reliance, MaskRegister::mode, name, site);
  if (!registers.counter_mode)
    return Extent::of_mask(registers.mask, take_repeats(core, lanes.repeats, name, site));
  // Going on with the count that was meant gives one finding for one mistake.
  const std::uint64_t meant = registers.mask_origin.lanes;
  return take_count(core, meant != 0 ? meant : registers.mask[0], name, site);
}

void use_lanes_inside(Core& core, std::uint64_t lanes, const char* name, Site site) {
  core.registers.set_mask(lanes_as_bits(lanes), {name, site, true, lanes});
  core.announce(&CoreListener::on_reliance, MaskRegister::mode, name, site);
}

std::uint64_t take_repeats(Core& core, std::int64_t repeats, const char* name, Site site) {
  const auto kept = static_cast<std::uint8_t>(repeats);
  if (kept != repeats) {
    core.error(Check::truncated, site,
               "{} has repeatTime {}, which has only 8 bits, so it runs {} times", name, repeats,
               kept)
        .fix("use a repeatTime of at most 255, or the overload that takes a count");
  }
  return kept;
}

void set_counter_mode(bool on, Site site) {
  Core::enter(site).registers.set_mode(on, {on ? "SetMaskCount" : "SetMaskNorm", site});
}

void set_mask(uint64_t low, uint64_t high, Site site) {
  Core::enter(site).registers.set_mask({low, high}, {"SetVectorMask", site});
}

void set_mask_lanes(int64_t lanes, uint32_t width, Site site) {
  set_first_lanes(Core::enter(site), static_cast<std::uint64_t>(lanes), width, "SetVectorMask",
                  site);
}

}  // namespace tilecast_sim
