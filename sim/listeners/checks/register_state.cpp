// register-state: the mask, its mode, atomic copies and saturation outlive the call that set them,
// and the kernel too.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

class RegisterStateCheck final : public CoreListener {
 public:
  explicit RegisterStateCheck(Core& core) : core_(core), registers_(core.registers) {}

  void on_reliance(MaskRegister which, const char* name, Site site) override {
    if (which == MaskRegister::bits) {
      require_set(registers_.mask_origin, "mask", name, site);
      check_leftover(name, site);
    } else {
      require_set(registers_.mode_origin, "mask mode", name, site);
      check_bits_as_count(name, site);
    }
  }

  void on_instruction(const Instruction& it) override {
    if (it.pipe == Pipe::mte3)
      require_set(registers_.atomic_origin, "atomic mode", it.name, it.site);
  }

  void on_return() override {
    if (registers_.atomic != Atomic::none)
      report_left_on(registers_.atomic_origin, "atomic mode", "SetAtomicNone");
    if (registers_.counter_mode) {
      report_left_on(registers_.mode_origin, "counter mode", "SetMaskNorm and ResetMask");
    } else if (has_partial_mask_by_hand()) {
      report_left_on(registers_.mask_origin, "partial mask", "ResetMask");
    }
    for (const auto* loops : {&registers_.load_loops, &registers_.store_loops}) {
      if (*loops)
        report_left_on({"SetLoopModePara", (*loops)->site}, "loop mode", "ResetLoopModePara");
    }
    if (core_.architecture().has_vector_registers) {
      // The next kernel's InitSocState resets the other bits.
      if (registers_.saturates_floats && registers_.saturation_origin.name != nullptr)
        report_left_on(registers_.saturation_origin, "saturation of floats",
                       "SetCtrlSpr<48, 48> with the old value");
    } else if (registers_.saturates_floats || registers_.saturates_integers ||
               !registers_.saturates_casts) {
      report_left_on(registers_.saturation_origin, "changed saturation mode",
                     "SetSaturationFlag with the old value");
    }
  }

 private:
  /// Every call with a mask argument leaves one too, and the vendor asks for no reset after those.
  bool has_partial_mask_by_hand() const {
    const char* name = registers_.mask_origin.name;
    return registers_.mask[0] != ~0ULL && name != nullptr &&
           std::string_view(name) == "SetVectorMask";
  }

  /// One call mends every register, so one finding is enough.
  void require_set(const Origin& origin, const char* what, const char* name, Site site) {
    if (origin.name != nullptr || std::exchange(lacks_init_, true)) return;
    core_
        .warning(Check::register_state, site,
                 "{} depends on the {}, which is whatever an earlier kernel left", name, what)
        .fix("start a kernel that has no TPipe with InitSocState()");
  }

  void check_leftover(const char* name, Site site) {
    const Origin& origin = registers_.mask_origin;
    if (!origin.is_leftover || registers_.mask[0] == ~0ULL) return;
    core_
        .warning(Check::register_state, site,
                 "{} does not set the mask, and so runs under the mask {:#x} that {} left behind",
                 name, registers_.mask[0], origin.name)
        .note_at(origin.site, "{} is", origin.name)
        .fix("call SetVectorMask or ResetMask between them");
  }

  void check_bits_as_count(const char* name, Site site) {
    const Origin& origin = registers_.mask_origin;
    if (!registers_.counter_mode || origin.lanes <= 1) return;
    Notes notes = core_.error(
        Check::register_state, site,
        "{} runs in counter mode under a mask of {} lanes, whose bits are read as the count {}",
        name, origin.lanes, static_cast<std::uint32_t>(registers_.mask[0]));
    notes.note_at(registers_.mode_origin.site, "SetMaskCount is");
    if (!(origin.site == site)) notes.note_at(origin.site, "{} set the mask", origin.name);
    notes.fix(
        "call SetMaskNorm first, or give the count with SetVectorMask<T, MaskMode::COUNTER> to a "
        "call with isSetMask = false");
  }

  void report_left_on(const Origin& origin, const char* what, const char* mend) {
    core_
        .warning(Check::register_state, origin.site,
                 "the kernel ends with this {}, which stays on for the next kernel", what)
        .note("fix: call {} before the kernel ends", mend);
  }

  Core& core_;
  const Registers& registers_;
  bool lacks_init_ = false;
};

}  // namespace

std::unique_ptr<Listener> make_register_state_check() {
  return std::make_unique<OnEachCore<RegisterStateCheck>>();
}

}  // namespace tilecast_sim
