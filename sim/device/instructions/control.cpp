// The control register of Ascend 950. Its bits are views of the core's Registers.
#include "tilecast_sim/a5/control.h"

#include "sim/device/instructions/control.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kResetControl = 0x1000000000000008;

constexpr int kAtomicTypeBit = 6;
constexpr int kAtomicOperationBit = 9;
constexpr int kInfinityBit = 48;
constexpr int kIntegerSaturationBit = 53;
constexpr int kCastWrappingBit = 59;
constexpr int kOverrideBit = 60;

/// By the values of their fields. The first type turns atomic copies off.
constexpr std::array kAtomicTypes = {Type::other, Type::f32, Type::f16,  Type::i16,
                                     Type::i32,   Type::i8,  Type::bf16, Type::other};
constexpr std::array kAtomicOperations = {Atomic::add, Atomic::max, Atomic::min, Atomic::add};

constexpr std::uint64_t with_field(std::uint64_t word, int first, int bits, std::uint64_t value) {
  const std::uint64_t field = ((std::uint64_t{1} << bits) - 1) << first;
  return (word & ~field) | (value << first & field);
}

std::uint64_t control_word(const Registers& registers) {
  std::uint64_t word = with_field(registers.other_control_bits, kAtomicTypeBit, 3, 0);
  if (registers.atomic != Atomic::none) {
    const auto position = [](const auto& all, auto one) {
      return std::ranges::find(all, one) - all.begin();
    };
    word = with_field(word, kAtomicTypeBit, 3, position(kAtomicTypes, registers.atomic_type));
    word = with_field(word, kAtomicOperationBit, 2, position(kAtomicOperations, registers.atomic));
  }
  word = with_field(word, kInfinityBit, 1, registers.saturates_floats ? 0 : 1);
  word = with_field(word, kIntegerSaturationBit, 1, registers.saturates_integers ? 1 : 0);
  word = with_field(word, kCastWrappingBit, 1, registers.saturates_casts ? 0 : 1);
  return with_field(word, kOverrideBit, 1, registers.overrides_cast_traits ? 1 : 0);
}

void set_control_word(Registers& registers, std::uint64_t word, const Origin& origin) {
  const auto is_set = [word](int bit) { return (word >> bit & 1) != 0; };
  const Type type = kAtomicTypes[word >> kAtomicTypeBit & 7];
  const Atomic atomic =
      type == Type::other ? Atomic::none : kAtomicOperations[word >> kAtomicOperationBit & 3];
  if (atomic != registers.atomic) registers.atomic_origin = origin;
  if (is_set(kInfinityBit) == registers.saturates_floats) registers.saturation_origin = origin;
  registers.atomic = atomic;
  registers.atomic_type = type;
  registers.saturates_floats = !is_set(kInfinityBit);
  registers.saturates_integers = is_set(kIntegerSaturationBit);
  registers.saturates_casts = !is_set(kCastWrappingBit);
  registers.overrides_cast_traits = is_set(kOverrideBit);
  registers.other_control_bits = word;
}

}  // namespace

void init_soc_state(Core& core, const Origin& origin) {
  Registers& registers = core.registers;
  registers.reset_modes(origin);
  if (!core.architecture().has_vector_registers) return;
  const std::uint64_t kept = control_word(registers) & std::uint64_t{1} << kInfinityBit;
  set_control_word(registers, kResetControl | kept, origin);
  registers.load_loops.reset();
  registers.store_loops.reset();
  registers.deq_scale = 1.0F;
}

Saturation saturation(Site site) {
  const Registers& registers = Core::enter(site).registers;
  return {registers.saturates_floats, registers.saturates_integers, registers.saturates_casts,
          registers.overrides_cast_traits};
}

uint64_t read_control(Site site) { return control_word(Core::enter(site).registers); }

void write_control(uint64_t field, uint64_t bits, Site site) {
  Core& core = Core::enter(site);
  if ((bits & ~field) != 0) {
    core.error(Check::bad_parameter, site,
               "SetCtrlSpr is given a value that does not fit its bits, and so changes others")
        .fix("pass the value of the field alone, not shifted");
  }
  const std::uint64_t word = (control_word(core.registers) & ~field) | (bits & field);
  set_control_word(core.registers, word, {"SetCtrlSpr", site});
}

void reset_control(uint64_t field, Site site) {
  write_control(field, kResetControl & field, site);
  // The reset value is not a change that the kernel must undo.
  if ((field >> kInfinityBit & 1) != 0) Core::enter(site).registers.saturation_origin = {};
}

uint32_t ub_size(Site site) { return Core::enter(site).ub().size(); }

}  // namespace tilecast_sim
