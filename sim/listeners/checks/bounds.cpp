// out-of-bounds and misaligned: where each operand lies.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kNearNull = 1 << 20;

class BoundsCheck final : public CoreListener {
 public:
  explicit BoundsCheck(Core& core) : core_(core) {}

  void on_instruction(const Instruction& instruction) override {
    for (const Access& access : instruction.accesses) {
      if (access.space == Space::ub) {
        check_in_ub(instruction, access);
      } else {
        check_in_gm(instruction, access);
      }
    }
  }

 private:
  void check_in_ub(const Instruction& it, const Access& access) {
    if (access.tensor.buffer == Local::kUnset) {
      core_
          .error(Check::bad_parameter, it.site,
                 "{} is given a LocalTensor that has no memory, as {}", it.name, access.name)
          .fix("get the tensor from AllocTensor, DeQue or a TBuf first");
      return;
    }
    if ((access.tensor.address & (access.alignment - 1)) != 0) {
      core_
          .note_memory(
              core_.error(Check::misaligned, it.site,
                          "{} has {} starting {} bytes past a {}-byte boundary of UB", it.name,
                          access.name, access.tensor.address % access.alignment, access.alignment),
              access)
          .fix("offset a LocalTensor only by whole blocks: 8 floats, or 16 halves");
    }
    if (access.allowed.holds(access.hull)) {
      if (access.hull.end > access.tensor.end && access.writes()) {
        explain(core_.warning(Check::out_of_bounds, it.site_for(access),
                              "{}, in UB that no buffer has", summary(it, access)),
                access);
      }
      return;
    }
    if (access.tensor.end > access.ub_bytes && access.hull.end > access.ub_bytes) {
      core_
          .note_memory(
              core_.error(Check::ub_overflow, it.site_for(access), "{}, but UB ends after {} bytes",
                          summary(it, access), access.ub_bytes),
              access)
          .fix(core_.architecture().has_vector_registers && access.hull.end <= kMostUbBytes
                   ? "use smaller tiles, or release the reserved 8 KiB with "
                     "--cce-disable-vf-stack-reserved-ubuf and --cce-disable-asc-reserved-ubuf"
                   : "use smaller tiles");
      return;
    }
    // Extra lanes do no harm unless their results are used, which `uninitialized` follows.
    if (it.pipe == Pipe::vector && !access.writes() && access.hull.end <= access.ub_bytes) {
      explain(core_.warning(Check::out_of_bounds, it.site, "{}", summary(it, access)), access);
    } else {
      explain(core_.error(Check::out_of_bounds, it.site_for(access), "{}", summary(it, access)),
              access);
    }
  }

  void check_in_gm(const Instruction& it, const Access& access) {
    if ((access.hull.begin & (access.alignment - 1)) != 0 && !access.allowed.empty()) {
      core_
          .warning(Check::misaligned, it.site,
                   "{} has {} starting in the middle of a {}-byte element of GM", it.name,
                   access.name, access.alignment)
          .fix("offset the pointer by whole elements, or use DataCopyPad");
    }
    if (access.allowed.empty()) {
      core_
          .error(Check::out_of_bounds, it.site, "{} {} {}", it.name, verb_for(access.mode),
                 describe_nowhere(access))
          .fix(
              "check that the pointer came from aclrtMalloc and is not freed, the offset, and that "
              "SetGlobalBuffer was called");
    } else if (access.allocation->bytes.holds(access.hull)) {
      return;
    } else if (access.allowed.holds(access.hull) && (it.pipe != Pipe::scalar || !access.writes())) {
      // A copy moves whole blocks, so its tail may end there. A scalar store has no such reason.
      explain(core_.warning(Check::out_of_bounds, it.site,
                            "{}, which strays into the allocator's padding", summary(it, access)),
              access);
    } else {
      explain(core_.error(Check::out_of_bounds, it.site, "{}", summary(it, access)), access);
    }
  }

  static std::string describe_nowhere(const Access& access) {
    if (access.allocation != nullptr)
      return "memory from aclrtMallocHost, which a kernel cannot reach";
    // Addresses differ from run to run, so they are not shown.
    if (access.hull.begin < kNearNull) return "through a null pointer";
    return Memory::owns(access.hull.begin)
               ? "device memory that is freed, or far from any allocation"
               : "an address that is not in device memory";
  }

  static std::string summary(const Instruction& it, const Access& access) {
    const std::string text = fmt::format("{} {} {}", it.name_for(access), verb_for(access.mode),
                                         Core::describe(access, access.hull));
    const bool has_others = it.accesses.size() > 1 && access.call == nullptr;
    return has_others ? fmt::format("{}, as {}", text, access.name) : text;
  }

  void explain(Notes notes, const Access& access) {
    core_.note_memory(notes, access).fix(fix_for(access));
  }

  static const char* fix_for(const Access& access) {
    if (access.space == Space::ub) {
      return "make the buffer larger or the count smaller; InitBuffer counts bytes, and this call "
             "may not";
    }
    if (access.allocation->is_workspace) {
      return "ask for a workspace of GetLibApiWorkSpaceSize() plus all the bytes that the kernel "
             "uses";
    }
    return "give the last tile and the last core their true length, and copy it with DataCopyPad";
  }

  Core& core_;
};

}  // namespace

std::unique_ptr<Listener> make_bounds_check() {
  return std::make_unique<OnEachCore<BoundsCheck>>();
}

}  // namespace tilecast_sim
