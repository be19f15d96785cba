// CreateVecIndex and Arange. The vendor's routines store the first values from the scalar unit and
// make the rest by Adds. So do these, which gives the same races, masks, roundings and time.
#include "sim/device/instructions/library/support.h"
#include "sim/device/instructions/scalar.h"
#include "sim/device/instructions/vector/elements.h"
#include "sim/device/instructions/vector/operands.h"
#include "tilecast_sim/maths.h"
#include "tilecast_sim/vector.h"

namespace tilecast_sim {
namespace {

using lanewise::Strides;

class Progression {
 public:
  Progression(Core& core, const char* name, Type type, const Local& dst, double first, double step,
              Strides strides, Site site)
      : core_(core),
        name_(name),
        type_(type),
        dst_(dst),
        first_(first),
        step_(step),
        strides_(strides),
        site_(site),
        element_(lanewise::element_width(type) / 8) {
    require_type(name, type, {Type::f16, Type::f32, Type::i16, Type::i32});
  }

  std::uint64_t in_block() const { return kBlockBytes / element_; }
  std::uint64_t in_repeat() const { return kRepeatBytes / element_; }

  /// Auto-sync takes the call as scalar work on its whole result, of this many bytes.
  void begin(std::uint64_t bytes) const {
    const Bursts all = {dst_.address, bytes};
    const Access access = core_.access("dst", Mode::write, dst_, {&all, 1});
    core_.sync_automatically({name_, site_, Pipe::scalar, Family::scalar, {&access, 1}});
  }

  /// Stores these lanes of the first repeat.
  void store_lanes(std::array<std::uint64_t, 2> mask) const {
    for (std::uint64_t lane = 0; lane < in_repeat(); ++lane) {
      if ((mask[lane / 64] >> lane % 64 & 1) == 0) continue;
      Local place = block(lane / in_block());
      place.address += lane % in_block() * element_;
      const std::uint64_t bits = value(first_, lane);
      if (std::byte* to = scalar_access(core_, name_, Mode::write, place, element_, site_))
        std::memcpy(to, &bits, element_);
    }
    order_inside(core_, {Pipe::scalar, Pipe::vector}, name_, site_);
  }

  /// Makes the first `lanes` of the first repeat, each block from the one before.
  void make_first_repeat(std::uint64_t lanes) const {
    store_lanes(lanes_as_bits(std::min(lanes, in_block())));
    for (std::uint64_t i = 1; i * in_block() < lanes; ++i) {
      const std::uint64_t count = std::min(in_block(), lanes - i * in_block());
      add(block(i), block(i - 1), in_block(), Mask(count).repeated(1));
      settle();
    }
  }

  void make_repeat(std::uint64_t index, const Lanes& lanes) const {
    add(repeat(index), repeat(index - 1), in_repeat(), lanes);
  }

  /// Leaves no barrier after a tail beyond the first repeat.
  void make_dense(std::uint64_t count) const {
    begin(count * element_);
    make_first_repeat(std::min(count, in_repeat()));
    // One repeat beyond UB is enough for the finding.
    for (std::uint64_t i = 1; i * in_repeat() < count && repeat(i - 1).address < core_.ub().size();
         ++i) {
      const std::uint64_t lanes = std::min(in_repeat(), count - i * in_repeat());
      make_repeat(i, Mask(lanes).repeated(1));
      if (lanes == in_repeat()) settle();
    }
  }

  void settle() const { order_inside(core_, {Pipe::vector, Pipe::vector}, name_, site_); }

 private:
  Local after(std::uint64_t blocks) const {
    Local place = dst_;
    place.address += blocks * kBlockBytes;
    return place;
  }
  Local block(std::uint64_t index) const { return after(index * strides_.block); }
  Local repeat(std::uint64_t index) const {
    return after(index * (strides_.repeat == Strides::kDense ? 8 : strides_.repeat));
  }

  /// The bits of the value that is `steps` steps beyond `start`.
  std::uint64_t value(double start, std::uint64_t steps) const {
    if (type_ == Type::i16 || type_ == Type::i32)
      return static_cast<std::int64_t>(start + step_ * static_cast<double>(steps));
    const float sum =
        static_cast<float>(start) + static_cast<float>(step_ * static_cast<double>(steps));
    return type_ == Type::f16 ? bits_of(half(sum)) : bits_of(sum);
  }

  void add(const Local& to, const Local& from, std::uint64_t steps, const Lanes& lanes) const {
    const Strides strides = {strides_.block, 8};
    lanewise::compute(lanewise::Op::add, {name_,
                                          {&to, type_},
                                          {&from, type_},
                                          {nullptr, type_, value(0, steps)},
                                          {lanes, strides, strides, {}},
                                          site_});
    core_.registers.mask_origin.is_leftover = true;
  }

  Core& core_;
  const char* name_;
  Type type_;
  Local dst_;
  double first_;
  double step_;
  Strides strides_;
  Site site_;
  std::uint64_t element_;
};

/// With vector registers, one instruction makes all the values.
void count_in_registers(Core& core, const lanewise::Call& call, long double first,
                        long double step) {
  using namespace lanewise;
  const Type type = call.dst.type;
  if (lacks_strided_form(core, call, type)) return;
  Walk walk(core, {walked("dst", Mode::write, call.dst, call.layout.dst)},
            take_lanes(core, call.layout.lanes, element_width(type), call.name, call.site));
  if (!walk.issue(call.name, Family::with_scalar, call.site)) return;
  walk.for_each_run([&](const Walk::Run& run) {
    const std::uint64_t start = run.repeat * walk.lanes_in_repeat() + run.lane;
    for (std::uint64_t i = 0; i < run.count; ++i) {
      const long double value = first + step * static_cast<long double>(start + i);
      if (is_integer(type)) {
        store_whole(type, walk.data<std::byte>(run, 0), i, static_cast<Whole>(value), false);
      } else {
        store_real(type, walk.data<std::byte>(run, 0), i, static_cast<double>(value));
      }
    }
  });
}

double number_of(const lanewise::Operand& scalar) {
  using lanewise::scalar_as;
  if (scalar.type == Type::f16) return static_cast<float>(scalar_as<half>(scalar));
  if (scalar.type == Type::f32) return scalar_as<float>(scalar);
  return scalar.type == Type::i16 ? scalar_as<std::int16_t>(scalar)
                                  : scalar_as<std::int32_t>(scalar);
}

/// The lanes of a mask that is given as a number.
std::uint64_t checked_lanes(Core& core, const Progression& it, const lanewise::Call& call) {
  const std::uint64_t lanes = call.layout.lanes.mask[0];
  if (lanes > it.in_repeat()) {
    take_lanes(core, call.layout.lanes, lanewise::element_width(call.dst.type), call.name,
               call.site);
  } else if (lanes != 0 && lanes < it.in_block()) {
    core.warning(Check::bad_parameter, call.site,
                 "{} has mask {}, which is less than a block, so the vendor's routine computes its "
                 "result from the bytes before dst",
                 call.name, lanes)
        .fix("use the overload that takes a count, or an array as the mask");
  }
  return std::min(lanes, it.in_repeat());
}

}  // namespace

void lanewise::count_up(const Call& call) {
  Core& core = Core::enter(call.site);
  if (core.architecture().has_vector_registers) {
    const Type type = call.dst.type;
    const long double first = is_integer(type)
                                  ? static_cast<long double>(load_whole(type, &call.src0.scalar, 0))
                                  : load_real(type, &call.src0.scalar, 0);
    return count_in_registers(core, call, first, 1);
  }
  const Progression it(core, call.name, call.dst.type, *call.dst.tensor, number_of(call.src0), 1,
                       call.layout.dst, call.site);
  Lanes lanes = call.layout.lanes;
  if (lanes.form == Lanes::Form::count)
    return it.make_dense(take_count(core, lanes.mask[0], call.name, call.site).count);
  const std::uint64_t repeats = take_repeats(core, lanes.repeats, call.name, call.site);
  lanes.repeats = 1;
  it.begin((std::max<std::uint64_t>(repeats, 1) - 1) * call.layout.dst.repeat * kBlockBytes +
           kBlockBytes);
  if (lanes.form == Lanes::Form::bits) {
    it.store_lanes({lanes.mask[0], lanes.mask[1]});
  } else {
    it.make_first_repeat(checked_lanes(core, it, call));
  }
  for (std::uint64_t i = 1; i < repeats; ++i) {
    it.make_repeat(i, lanes);
    it.settle();
  }
}

void arange(const char* name, Type type, const Local& dst, double first, double step, int32_t count,
            Site site) {
  Core& core = Core::enter(site);
  if (core.architecture().has_vector_registers)
    return count_in_registers(core, {name, {&dst, type}, {}, {}, lanewise::dense(count), site},
                              first, step);
  const Progression it(core, name, type, dst, first, step, {}, site);
  const std::uint64_t length = take_count(core, count, name, site).count;
  if (length <= it.in_block()) {
    order_inside(core, {Pipe::vector, Pipe::scalar}, name, site);
    return it.make_dense(length);
  }
  const std::uint64_t written = round_up(length, it.in_block());
  it.make_dense(written);
  if (written > it.in_repeat() && written % it.in_repeat() != 0) it.settle();
}

}  // namespace tilecast_sim
