// Runs the instructions of tilecast_sim/cast.h.
#include "sim/device/instructions/vector/conversions.h"
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/operands.h"

namespace tilecast_sim::lanewise {
namespace {

constexpr std::array kModeNames = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                   "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

/// Reports a mode that the pair lacks, and gives one that it has.
AscendC::RoundMode checked_mode(Core& core, AscendC::RoundMode mode, const Call& call) {
  const unsigned modes = core.architecture().cast_modes(call.src0.type, call.dst.type);
  const auto index = static_cast<std::size_t>(mode);
  if (index < kModeNames.size() && (modes >> index & 1) != 0) return mode;
  std::string choices;
  for (std::size_t i = 0; i < kModeNames.size(); ++i) {
    if ((modes >> i & 1) != 0)
      choices += fmt::format("{}{}", choices.empty() ? "" : " or ", kModeNames[i]);
  }
  core.error(Check::bad_parameter, call.site, "{} has no Cast from {} to {} with {}",
             core.architecture().products, spelling(call.src0.type), spelling(call.dst.type),
             index < kModeNames.size() ? kModeNames[index] : "this mode")
      .fix(fmt::format("use {}", choices));
  return AscendC::RoundMode::CAST_RINT;
}

bool is_scaled(const Core& core, const Call& call) {
  return call.src0.type == Type::i32 && call.dst.type == Type::f16 &&
         core.architecture().scales_int32_to_half;
}

float deq_scale(Core& core, const Call& call) {
  if (!is_scaled(core, call)) return 1;
  if (!core.registers.deq_scale) {
    core.error(Check::bad_parameter, call.site,
               "{} from int32_t to half multiplies by a scale that nothing has set", call.name)
        .fix("call SetDeqScale(half(1)) first, or cast through float");
  }
  return core.registers.deq_scale.value_or(1);
}

/// Two elements of 4 bits share a byte, and so must be in use together.
Extent in_pairs(Core& core, const Extent& extent, Site site) {
  constexpr std::uint64_t kEvenLanes = 0x5555555555555555;
  const auto is_paired = [](std::uint64_t mask) { return ((mask ^ mask >> 1) & kEvenLanes) == 0; };
  if (extent.is_count ? extent.count % 2 == 0 : std::ranges::all_of(extent.mask, is_paired))
    return extent;
  core.error(Check::bad_parameter, site, "Cast uses only one of the two int4b_t in a byte")
      .fix("make the count or mask even");
  return Extent::of_count(0);
}

void convert_run(const Walk& walk, const Walk::Run& run, const Conversion& how) {
  const std::uint64_t from_width = element_width(how.from);
  const std::uint64_t to_width = element_width(how.to);
  for_each_piece(run.count, [&](std::size_t first, std::size_t count) {
    const std::byte* from = walk.data<std::byte>(run, 1) + first * from_width / 8;
    std::byte* to = walk.data<std::byte>(run, 0) + first * to_width / 8;
    const std::size_t bytes = count * from_width / 8;
    if (to >= from + bytes || from >= to + count * to_width / 8)
      return convert(how, from, to, count);
    Piece<std::uint64_t> copy;
    std::memcpy(copy.data(), from, bytes);
    convert(how, copy.data(), to, count);
  });
}

/// The arithmetic of a fused cast, in the type of its sources.
template <class T>
T fuse(Fusion fusion, T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, float>;
  const auto x = static_cast<Wide>(a);
  const auto y = static_cast<Wide>(b);
  if (fusion == Fusion::multiply) return static_cast<T>(x * y);
  return static_cast<T>(fusion == Fusion::add_relu ? x + y : x - y);
}

template <class T>
void fuse_run(const Walk& walk, const Walk::Run& run, Fusion fusion, const Conversion& how) {
  for (std::uint64_t i = 0; i < run.count; ++i) {
    T value = fuse(fusion, walk.data<T>(run, 1)[i], walk.data<T>(run, 2)[i]);
    if (fusion != Fusion::multiply && static_cast<float>(value) * how.scale <= 0) value = T(0);
    if constexpr (std::is_same_v<T, std::int16_t>) {
      walk.data<std::int8_t>(run, 0)[i] = static_cast<std::int8_t>(std::min<T>(value, INT8_MAX));
    } else {
      convert(how, &value, walk.data<std::byte>(run, 0) + i * element_width(how.to) / 8, 1);
    }
  }
}

}  // namespace

void cast(AscendC::RoundMode mode, const Call& call) {
  Core& core = Core::enter(call.site);
  const Type from = call.src0.type;
  const Type to = call.dst.type;
  const bool is_float = !is_integer(to);
  const AscendC::RoundMode allowed = checked_mode(core, mode, call);
  const Conversion how = {
      from, to, is_scaled(core, call) ? AscendC::RoundMode::CAST_RINT : allowed,
      // Where its own choice counts, the call chooses to saturate.
      !core.registers.overrides_cast_traits ||
          (is_float ? core.registers.saturates_floats : core.registers.saturates_casts),
      deq_scale(core, call)};
  Extent extent =
      take_lanes(core, call.layout.lanes, std::max(element_width(from), element_width(to)),
                 call.name, call.site);
  if (element_width(from) == 4 || element_width(to) == 4)
    extent = in_pairs(core, extent, call.site);
  Walk walk(core,
            {walked("dst", Mode::write, call.dst, call.layout.dst),
             walked("src", Mode::read, call.src0, call.layout.src0)},
            extent);
  if (!walk.issue(call.name, Family::cast, call.site)) return;
  walk.for_each_run([&](const Walk::Run& run) { convert_run(walk, run, how); });
}

void fused_cast(Fusion fusion, const Call& call) {
  Core& core = Core::enter(call.site);
  const Type from = call.src0.type;
  const Conversion how = {
      from, call.dst.type, AscendC::RoundMode::CAST_RINT,
      call.dst.type == Type::f16 ? core.registers.saturates_floats : core.registers.saturates_casts,
      deq_scale(core, call)};
  Walk walk(core,
            {walked("dst", Mode::write, call.dst, call.layout.dst),
             walked("src0", Mode::read, call.src0, call.layout.src0),
             walked("src1", Mode::read, call.src1, call.layout.src1)},
            take_lanes(core, call.layout.lanes, element_width(from), call.name, call.site));
  // AddDeqRelu is no instruction: the vendor's routine adds, converts, scales and clamps.
  const std::uint32_t passes = from == Type::i32 ? 7 : 1;
  const Family family = fusion == Fusion::multiply ? Family::multiply : Family::add;
  if (!walk.issue(call.name, family, call.site, false, nullptr, passes)) return;
  const auto run_of = from == Type::f16   ? fuse_run<half>
                      : from == Type::f32 ? fuse_run<float>
                      : from == Type::i16 ? fuse_run<std::int16_t>
                                          : fuse_run<std::int32_t>;
  walk.for_each_run([&](const Walk::Run& run) { run_of(walk, run, fusion, how); });
}

void cast_scalar(float value, AscendC::RoundMode mode, Type to, void* result) {
  convert({Type::f32, to, mode, to == Type::i32}, &value, result, 1);
}

void set_deq_scale(float scale, Site site) { Core::enter(site).registers.deq_scale = scale; }

}  // namespace tilecast_sim::lanewise
