// Runs the instructions of tilecast_sim/compare.h.
#include "sim/device/instructions/library/support.h"
#include "sim/device/instructions/vector/masks.h"
#include "sim/device/instructions/vector/operands.h"

namespace tilecast_sim::lanewise {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;
using MaskBits = std::array<std::uint64_t, 2>;

constexpr MaskBits kAllLanes = {~0ULL, ~0ULL};

MaskBits compare_mask(Core& core, const char* name, Site site) {
  if (!core.registers.compare_mask) {
    core.error(Check::uninitialized, site, "{} reads the compare register, which nothing has set",
               name)
        .fix("call SetCmpMask, or the Compare that has no dst, first");
  }
  return core.registers.compare_mask.value_or(MaskBits{});
}

/// A comparison into UB works on whole repeats, or bytes of the result. It neither reads nor sets
/// the mask.
Extent whole_repeats(Core& core, const Call& call) {
  const Lanes& lanes = call.layout.lanes;
  const std::uint32_t width = element_width(call.src0.type);
  const std::uint64_t step = 8 * kRepeatBytes / width;
  if (lanes.form != Lanes::Form::count) {
    const std::uint64_t repeats = take_repeats(core, lanes.repeats, call.name, call.site);
    // A repeat of bytes has more lanes than a mask has bits.
    return width == 8 ? Extent::of_count(repeats * step) : Extent::of_mask(kAllLanes, repeats);
  }
  const std::uint64_t count = take_count(core, lanes.mask[0], call.name, call.site).count;
  if (core.architecture().has_vector_registers) return Extent::of_count(count);
  if (core.architecture().compares_any_count) return Extent::of_count((count + 7) / 8 * 8);
  if (count % step != 0) {
    core.error(
            Check::truncated, call.site,
            "{} has count {}, but works in whole repeats of {} elements, so it skips the last {}",
            call.name, count, step, count % step)
        .fix("round the count, and the buffers, up to 256 bytes");
  }
  return Extent::of_count(count - count % step);
}

/// On Ascend 950, NE is the opposite of EQ, and so holds for NaN.
template <class T>
void compare_piece(const Core& core, CMPMODE mode, const T* a, const T* b, std::uint8_t* bits,
                   std::size_t count) {
  if (mode != CMPMODE::NE || !core.architecture().has_vector_registers)
    return compare_lanes(mode, a, b, bits, count);
  compare_lanes(CMPMODE::EQ, a, b, bits, count);
  for (std::size_t i = 0; i < count; i += 8)
    bits[i / 8] ^= (1U << std::min<std::size_t>(count - i, 8)) - 1;
}

template <class T>
void compare_runs(const Core& core, const Walk& walk, CMPMODE mode, const Call& call) {
  Source<T> a(walk, 1, call.src0);
  Source<T> b(walk, 2, call.src1);
  walk.for_each_run([&](const Walk::Run& run) {
    for_each_piece(run.count, [&](std::size_t first, std::size_t count) {
      const T* left = a.read(run, first, count);
      const T* right = b.read(run, first, count);
      if (call.scalar_is_first) std::swap(left, right);
      compare_piece(core, mode, left, right, walk.data<std::uint8_t>(run, 0) + first / 8, count);
    });
    // Bits past the count are 0.
    const Lanes& lanes = call.layout.lanes;
    if (lanes.form == Lanes::Form::count && lanes.mask[0] < run.count) {
      walk.data<std::uint8_t>(run, 0)[lanes.mask[0] / 8] &= (1U << lanes.mask[0] % 8) - 1;
    }
  });
}

void compare_into_tensor(Core& core, CMPMODE mode, const Call& call) {
  const Extent extent = whole_repeats(core, call);
  const VectorOperand dst = {"dst", Mode::write, *call.dst.tensor, 1};
  const VectorOperand src0 = walked("src0", Mode::read, call.src0, call.layout.src0);
  Walk walk = call.src1.tensor == nullptr
                  ? Walk(core, {dst, src0}, extent)
                  : Walk(core, {dst, src0, walked("src1", Mode::read, call.src1, call.layout.src1)},
                         extent);
  if (!walk.issue(call.name, Family::compare, call.site)) return;
  const Type type = call.src0.type;
  if (type == Type::i16) return compare_runs<std::int16_t>(core, walk, mode, call);
  if (type == Type::u16) return compare_runs<std::uint16_t>(core, walk, mode, call);
  if (type == Type::i32) return compare_runs<std::int32_t>(core, walk, mode, call);
  if (type == Type::u32) return compare_runs<std::uint32_t>(core, walk, mode, call);
  if (type == Type::i8) return compare_runs<std::int8_t>(core, walk, mode, call);
  if (type == Type::u8) return compare_runs<std::uint8_t>(core, walk, mode, call);
  if (type == Type::i64) return compare_runs<std::int64_t>(core, walk, mode, call);
  if (type == Type::u64) return compare_runs<std::uint64_t>(core, walk, mode, call);
  if (type == Type::f64) return compare_runs<double>(core, walk, mode, call);
  require_type(call.name, type, {Type::f16, Type::bf16, Type::f32});
  compare_runs<float>(core, walk, mode, call);
}

void compare_into_register(Core& core, CMPMODE mode, const Call& call) {
  const std::uint32_t width = element_width(call.src0.type);
  Extent extent = take_lanes(core, call.layout.lanes, width, call.name, call.site);
  extent.count = std::min<std::uint64_t>(extent.count, 8 * kRepeatBytes / width);
  Walk walk(core,
            {walked("src0", Mode::read, call.src0, call.layout.src0),
             walked("src1", Mode::read, call.src1, call.layout.src1)},
            extent);
  const FlowsBy none([](std::vector<Flow>& /*flows*/) {});
  MaskBits& result = core.registers.compare_mask.emplace();
  if (!walk.issue(call.name, Family::compare, call.site, false, &none)) return;
  Source<float> a(walk, 0, call.src0);
  Source<float> b(walk, 1, call.src1);
  walk.for_each_run([&](const Walk::Run& run) {
    std::array<std::uint8_t, sizeof result> bits{};
    compare_piece(core, mode, a.read(run, 0, run.count), b.read(run, 0, run.count), bits.data(),
                  run.count);
    for (std::uint64_t i = 0, lane = run.lane; i < run.count; ++i, ++lane) {
      if (bit_at(bits.data(), i)) result[lane / 64] |= 1ULL << lane % 64;
    }
  });
}

/// One Select. Its walk has dst, src0, then src1 and the bits where those are tensors.
class Selection {
 public:
  /// Without `bits`, every repeat uses `fixed`.
  Selection(Core& core, const Call& call, const VectorOperand* bits, const MaskBits& fixed)
      : call_(call),
        fixed_(fixed),
        bits_index_(bits == nullptr ? 0
                    : has_src1()    ? 3
                                    : 2),
        walk_(make_walk(core, bits)) {}

  void run() {
    const FlowsBy chosen([this](std::vector<Flow>& flows) { list_flows(flows); });
    if (!walk_.issue(call_.name, Family::select, call_.site, false, &chosen)) return;
    const std::uint32_t width = element_width(call_.dst.type);
    if (width == 8) return blend<std::uint8_t>();
    if (width == 16) return blend<std::uint16_t>();
    if (width == 32) return blend<std::uint32_t>();
    blend<std::uint64_t>();
  }

  bool touches(Range bytes) const {
    bool found = false;
    for (std::size_t i = 0; i <= std::max<std::size_t>(bits_index_, 2); ++i) {
      if (walk_.access(i).hull.meets(bytes))
        walk_.access(i).for_each_range([&](Range part) { found = found || part.meets(bytes); });
    }
    return found;
  }

 private:
  /// Elements of a run whose bits are neighbours.
  struct Stretch {
    const Walk::Run& run;
    std::size_t first;
    std::size_t count;
    const std::uint8_t* bits;
    std::size_t first_bit;
  };

  bool has_src1() const { return call_.src1.tensor != nullptr; }

  Walk make_walk(Core& core, const VectorOperand* bits) const {
    const Extent extent =
        take_lanes(core, call_.layout.lanes, element_width(call_.dst.type), call_.name, call_.site);
    const VectorOperand dst = walked("dst", Mode::write, call_.dst, call_.layout.dst);
    const VectorOperand src0 = walked("src0", Mode::read, call_.src0, call_.layout.src0);
    if (!has_src1()) return {core, {dst, src0, *bits}, extent};
    const VectorOperand src1 = walked("src1", Mode::read, call_.src1, call_.layout.src1);
    return bits == nullptr ? Walk(core, {dst, src0, src1}, extent)
                           : Walk(core, {dst, src0, src1, *bits}, extent);
  }

  template <class Visit>
  void for_each_stretch(const Visit& visit) const {
    const std::size_t step = bits_index_ == 0 ? walk_.lanes_in_repeat() : kPiece;
    walk_.for_each_run([&](const Walk::Run& run) {
      for (std::size_t first = 0; first < run.count; first += step) {
        const std::size_t count = std::min<std::size_t>(step, run.count - first);
        if (bits_index_ == 0) {
          visit(Stretch{run, first, count, reinterpret_cast<const std::uint8_t*>(fixed_.data()),
                        run.lane});
        } else {
          visit(Stretch{run, first, count, walk_.data<std::uint8_t>(run, bits_index_),
                        run.bit[bits_index_] % 8 + first});
        }
      }
    });
  }

  void list_flows(std::vector<Flow>& flows) const {
    for_each_stretch([&](const Stretch& it) {
      const auto takes_src0 = [&](std::size_t i) {
        return bit_at(it.bits, it.first_bit + i) != call_.scalar_is_first;
      };
      for (std::size_t i = 0, end = 0; i < it.count; i = end) {
        const bool is_src0 = takes_src0(i);
        while (end < it.count && takes_src0(end) == is_src0) ++end;
        if (is_src0 || has_src1())
          flows.push_back(walk_.flow(it.run, is_src0 ? 1 : 2, it.first + i, end - i));
      }
      if (bits_index_ != 0) flows.push_back(walk_.flow(it.run, bits_index_, it.first, it.count));
    });
  }

  template <class T>
  void blend() const {
    Source<T> b(walk_, 2, {call_.src1.tensor, type_of<T>(), call_.src1.scalar});
    for_each_stretch([&](const Stretch& it) {
      const T* if_set = walk_.data<T>(it.run, 1) + it.first;
      const T* if_clear = b.read(it.run, it.first, it.count);
      if (call_.scalar_is_first) std::swap(if_set, if_clear);
      select_lanes(it.bits, it.first_bit, if_set, if_clear, walk_.data<T>(it.run, 0) + it.first,
                   it.count);
    });
  }

  const Call& call_;
  MaskBits fixed_;
  std::size_t bits_index_;  ///< In the walk, or 0.
  Walk walk_;
};

SELMODE checked_mode(Core& core, SELMODE mode, const Call& call) {
  const bool is_scalar = call.src1.tensor == nullptr;
  if (mode <= SELMODE::VSEL_TENSOR_TENSOR_MODE &&
      is_scalar == (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE))
    return mode;
  core.error(Check::bad_parameter, call.site, "Select has mode {}, but src1 is a {}",
             static_cast<int>(mode), is_scalar ? "scalar" : "tensor")
      .fix(is_scalar ? "use VSEL_TENSOR_SCALAR_MODE" : "use VSEL_TENSOR_TENSOR_MODE");
  return is_scalar ? SELMODE::VSEL_TENSOR_SCALAR_MODE : SELMODE::VSEL_TENSOR_TENSOR_MODE;
}

void check_scratch(Core& core, const Selection& selection, Site site) {
  const Architecture& architecture = core.architecture();
  const Range scratch = {architecture.scratch_begin, architecture.scratch_begin + 128};
  const Buffer* buffer = core.buffers.at(scratch);
  if (buffer == nullptr && !selection.touches(scratch)) return;
  Notes notes = core.error(
      Check::ub_overflow, site,
      "Select in this mode overwrites its scratch space at byte {} of UB, where a buffer is",
      scratch.begin);
  if (buffer != nullptr) notes.note_at(buffer->made, "the buffer was made by InitBuffer");
  notes.fix(fmt::format("leave the last {} KiB of UB free: keep all buffers within {} KiB",
                        (architecture.ub_bytes - scratch.begin) >> 10, scratch.begin >> 10));
}

Local tensor_at(const Core& core, std::uint32_t address) {
  const Buffer* buffer = core.buffers.at({address, address + 1ULL});
  Local tensor = buffer != nullptr ? buffer->place : Local{0, 0, core.ub().size(), Local::kByHand};
  tensor.address = address;
  return tensor;
}

/// Announces a move of the compare register, and gives its place in UB if that is safe.
std::byte* move_compare_mask(Core& core, const char* name, Mode mode, const Local& tensor,
                             Site site) {
  const Bursts bytes = {tensor.address, sizeof(MaskBits)};
  const Access access = core.access(mode == Mode::read ? "src" : "dst", mode, tensor, {&bytes, 1});
  const bool is_safe =
      core.issue({name, site, Pipe::vector, Family::move, {&access, 1}, nullptr, 1, 1});
  return is_safe ? core.ub(tensor.address) : nullptr;
}

/// The forms of Select that take a mask set it, whatever `isSetMask` says.
Call with_mask_set(Core& core, Call call) {
  Lanes& lanes = call.layout.lanes;
  if (!lanes.sets_mask && lanes.mask[0] == 0 && lanes.mask[1] == 0) {
    core.warning(
            Check::register_state, call.site,
            "this overload of Select ignores isSetMask, so it sets the placeholder as its mask and "
            "has no lane on")
        .fix("pass the real mask, or use SetCmpMask and a Select that takes no mask");
  }
  lanes.sets_mask = true;
  return call;
}

/// The card passes the bits, their address or the scalar through the compare register, and puts a
/// barrier between that and the selection.
void select_by_routine(Core& core, bool repeats_bits, const Local& bits, const Call& call) {
  const bool is_counted = call.layout.lanes.form == Lanes::Form::count;
  const bool has_src1 = call.src1.tensor != nullptr;
  MaskBits& passed = core.registers.compare_mask.emplace();
  passed[0] = has_src1 ? bits.address : call.src1.scalar;
  if (repeats_bits) {
    if (const std::byte* place = move_compare_mask(core, call.name, Mode::read, bits, call.site))
      std::memcpy(passed.data(), place, sizeof passed);
  } else if (!is_counted) {
    use_lanes_inside(core, 32, call.name, call.site);  // To fill its scratch space.
  }
  order_inside(core, {Pipe::vector, Pipe::vector}, call.name, call.site);
  const VectorOperand operand = {"selMask", Mode::read, bits,
                                 1,         1,          repeats_bits ? 0 : VectorOperand::kDense};
  Selection selection(core, call, &operand, {});
  if (!repeats_bits) check_scratch(core, selection, call.site);
  selection.run();
  if (is_counted && has_src1)
    order_inside(core, {Pipe::vector, Pipe::vector}, call.name, call.site);
}

}  // namespace

void compare(CMPMODE mode, const Call& call) {
  Core& core = Core::enter(call.site);
  if (mode > CMPMODE::NE) {
    core.error(Check::bad_parameter, call.site, "{} has the unknown mode {}", call.name,
               static_cast<int>(mode))
        .fix("use LT, GT, EQ, LE, GE or NE");
  } else if (call.src0.type == Type::i32 && mode != CMPMODE::EQ &&
             !core.architecture().orders_integers) {
    core.error(Check::bad_parameter, call.site, "on {}, {} on int32_t has only the mode EQ",
               core.architecture().products, call.name)
        .fix("for a <= b, test whether Min(a, b) equals a");
  }
  if (call.dst.tensor == nullptr) return compare_into_register(core, mode, call);
  compare_into_tensor(core, mode, call);
}

void select(SELMODE mode, const Local* bits, const Call& call) {
  Core& core = Core::enter(call.site);
  mode = checked_mode(core, mode, call);
  const bool repeats_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
  if (bits != nullptr && call.src1.type != Type::other &&
      core.architecture().has_vector_registers) {
    const VectorOperand operand = {"selMask", Mode::read, *bits,
                                   1,         1,          repeats_bits ? 0 : VectorOperand::kDense};
    if (!lacks_strided_form(core, call, call.dst.type)) Selection(core, call, &operand, {}).run();
    return;
  }
  if (bits != nullptr && call.src1.type != Type::other)
    return select_by_routine(core, repeats_bits, *bits, with_mask_set(core, call));
  const MaskBits held = compare_mask(core, call.name, call.site);
  Call completed = call;
  completed.src1.scalar = held[0];
  const VectorOperand operand = {
      "selMask", Mode::read,
      bits != nullptr ? *bits : tensor_at(core, static_cast<std::uint32_t>(held[0])), 1};
  Selection(core, completed, repeats_bits ? nullptr : &operand, held).run();
}

void store_compare_mask(const Local& to, Site site) {
  Core& core = Core::enter(site);
  const MaskBits bits = compare_mask(core, "GetCmpMask", site);
  if (std::byte* place = move_compare_mask(core, "GetCmpMask", Mode::write, to, site))
    std::memcpy(place, bits.data(), sizeof bits);
}

void load_compare_mask(const Local& from, Site site) {
  Core& core = Core::enter(site);
  MaskBits& bits = core.registers.compare_mask.emplace();
  if (const std::byte* place = move_compare_mask(core, "SetCmpMask", Mode::read, from, site))
    std::memcpy(bits.data(), place, sizeof bits);
}

}  // namespace tilecast_sim::lanewise
