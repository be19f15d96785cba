// uninitialized: follows values that nothing wrote, bit by bit, through copies and vector
// instructions. Computing on them is harmless. It is an error once one reaches the scalar unit, or
// stays in GM as a result. Filler that only completes a result's block is a warning.
#include <atomic>
#include <mutex>
#include <set>

#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

Range in_bits(Range bytes) { return {8 * bytes.begin, 8 * bytes.end}; }
Range in_bytes(Range bits) { return {bits.begin / 8, (bits.end + 7) / 8}; }

/// Where an undefined value comes from, and where it went.
struct Origin {
  enum class Cause : std::uint8_t {
    unwritten_ub,
    unwritten_gm,
    filler,
    garbage,
    past_buffer,
    past_allocation,
    unwritten_register,
    unordered
  };

  Cause cause;
  const char* reader = nullptr;  ///< The first instruction to use it. Null until one does.
  Site read = {};
  const char* storer = nullptr;  ///< The instruction that put it in GM, if any.
  Site stored = {};
  bool is_beside_result = false;  ///< It was stored to fill up a block that starts with a result.

  bool operator==(const Origin&) const = default;
};

using Undefined = RangeMap<Origin>;  ///< Over addresses of bits.

/// `where` is a note on where the value went, at `site`.
void report(Findings& findings, const Origin& origin, std::string_view consequence,
            std::string_view where, Site site) {
  using Cause = Origin::Cause;
  struct Wording {
    Check check;
    const char* what;
    const char* fix;
  };
  constexpr std::array<Wording, 8> kWordings = {{
      {Check::uninitialized, "bytes of UB that nothing has written",
       "copy in or compute every element that is used; a buffer starts as garbage"},
      {Check::uninitialized, "global memory that nothing has written",
       "copy the input in, or clear it with aclrtMemset; aclrtMalloc does not"},
      {Check::uninitialized, "the padding that DataCopyPad puts after blockLen bytes",
       "leave the padding out, or give it a value with isPad, rightPadding and paddingValue"},
      {Check::uninitialized, "garbage from a temporary buffer or a misaligned Gather",
       "keep no data in a work buffer or sharedTmpBuffer, and count offsets in bytes"},
      {Check::out_of_bounds, "past the end of its buffer",
       "make the buffer larger, or the count smaller"},
      {Check::out_of_bounds, "past the end of an allocation", "give the last tile its true length"},
      {Check::uninitialized, "a register, or lanes of one, that nothing has written",
       "load or compute every lane that is stored; MERGING keeps the lanes that a register had"},
      {Check::local_mem_bar, "bytes that a store of the same vector function may still be writing",
       "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>() between them"},
  }};
  static_assert(static_cast<std::size_t>(Cause::unordered) + 1 == kWordings.size());
  const Wording& wording = kWordings[static_cast<std::size_t>(origin.cause)];
  Notes notes = findings.error(wording.check, origin.read, "{} reads {}, and {}", origin.reader,
                               wording.what, consequence);
  if (origin.storer != nullptr) notes.note_at(origin.stored, "{} stores the value", origin.storer);
  if (site != origin.read) notes.note_at(site, "{}", where);
  notes.fix(wording.fix);
}

void warn_of_padding(Findings& findings, const Origin& origin, Range bytes,
                     const Allocation& allocation) {
  findings
      .warning(Check::uninitialized, origin.stored,
               "{} stores undefined padding beside a result, in {}", origin.storer,
               describe(bytes, allocation))
      .note_at(allocation.site, "the allocation was made")
      .fix("make sure that nothing uses those bytes, or store only the result with DataCopyPad");
}

/// What all cores share.
struct GlobalState {
  std::mutex mutex;
  Undefined undefined;
  std::atomic<std::uint64_t> spoilings = 0;  ///< How often a kernel has added to `undefined`.
  /// For this launch: the allocations that it put undefined values in, each with the first block to
  /// do so, and those from which it read some back.
  std::map<std::uint64_t, std::pair<const Allocation*, std::int64_t>> spoilt;
  std::set<const Allocation*> read_back;
  /// What was undefined before this launch, in each allocation that it writes.
  std::map<const Allocation*, std::vector<Undefined::Entry>> before_launch;

  void save(const Allocation& allocation) {
    const std::lock_guard lock(mutex);
    const auto [entry, is_new] = before_launch.try_emplace(&allocation);
    if (!is_new) return;
    std::vector<Undefined::Entry>& saved = entry->second;
    undefined.for_each(in_bits(allocation.padded), [&](Range bits, const Origin& origin) {
      saved.push_back({bits, origin});
    });
  }

  void restore() {
    for (const auto& [allocation, saved] : before_launch) {
      undefined.erase(in_bits(allocation->padded));
      for (const auto& [bits, origin] : saved) undefined.assign(bits, origin);
    }
  }
};

class Tracker final : public CoreListener, public Validity {
 public:
  Tracker(Core& core, GlobalState& gm) : core_(core), gm_(gm) {
    ub_.assign(in_bits({0, core.ub().size()}), {Origin::Cause::unwritten_ub});
    core.validity = this;
  }

  ~Tracker() override { publish_now(); }

  void on_meeting(std::span<const Block> /*blocks*/) override { publish_now(); }

  Range defined_start(Range bytes) const override {
    const auto next = ub_.find(in_bits(bytes));
    return {bytes.begin, next ? next->range.begin / 8 : bytes.end};
  }

  void find_gaps(Range bytes, const char* name, Site site, std::vector<Gap>& gaps) override {
    ub_.for_each(in_bits(bytes), [&](Range bits, const Origin& origin) {
      // A mask's last bits come along with the part of their byte that is used.
      const Range whole = {(bits.begin + 7) / 8, bits.end / 8};
      if (!whole.empty()) gaps.push_back({whole, reason_of(read_by(origin, name, site))});
    });
  }

  Reason reason_for(Fault fault, const char* name, Site site) override {
    return reason_of(
        {fault == Fault::past_buffer ? Origin::Cause::past_buffer : Origin::Cause::unordered, name,
         site});
  }

  void define(Range bytes) override { ub_.erase(in_bits(bytes)); }

  void spoil(const Gap& gap, const char* name, Site site) override {
    ub_.assign(in_bits(gap.bytes), read_by(reasons_[gap.reason], name, site));
  }

  void use_on_scalar_unit(const Gap& gap, Site site) override {
    const Origin& origin = reasons_[gap.reason];
    if (origin.cause == Origin::Cause::past_allocation) return;
    report(core_.findings(), origin, "the scalar unit uses the value", "it is used", site);
  }

  void on_instruction(const Instruction& it) override {
    if (it.keeps_validity) return;
    for (const Access& access : it.accesses) {
      if (access.allocation == nullptr || !access.writes()) continue;
      const Allocation*& saved = saved_[access.allocation->number % saved_.size()];
      if (std::exchange(saved, access.allocation) != access.allocation) gm_.save(*saved);
    }
    const bool is_plain =
        !it.writes_filler &&
        std::all_of(it.accesses.begin(), it.accesses.end(), [this](const Access& access) {
          return access.mode == Mode::write || is_surely_defined(access);
        });
    if (!is_plain) return trace(it);
    for (const Access& access : it.accesses) {
      if (access.writes()) access.for_each_range([&](Range bytes) { define(access.space, bytes); });
    }
  }

 private:
  struct Result {
    const Access* access;
    Range bits;
    Origin origin;
  };

  static Origin read_by(const Origin& origin, const char* name, Site site) {
    return origin.reader != nullptr ? origin : Origin{origin.cause, name, site};
  }

  Reason reason_of(const Origin& origin) {
    const auto place = std::ranges::find(reasons_, origin) - reasons_.begin();
    if (place == std::ssize(reasons_)) reasons_.push_back(origin);
    return static_cast<Reason>(place);
  }

  // Cores would spend most of their time queueing for the shared state. So each remembers what it
  // has seen to be defined, and holds back its writes, which no other may read before they meet.
  bool is_surely_defined(const Access& access) {
    if (!access.allowed.holds(access.hull)) return false;
    if (access.space == Space::ub) return !may_be_undefined(access);
    if (const std::uint64_t now = gm_.spoilings; std::exchange(spoilings_, now) != now)
      defined_ = {};
    Range& known = defined_[access.allocation->number % defined_.size()];
    if (known.holds(access.hull)) return true;
    const std::lock_guard lock(gm_.mutex);
    publish();
    const auto next = gm_.undefined.find(in_bits({access.hull.begin, access.allowed.end}));
    known = {access.hull.begin, next ? next->range.begin / 8 : access.allowed.end};
    return known.holds(access.hull);
  }

  void define(Space space, Range bytes) {
    constexpr std::size_t kMostHeldBack = 256;
    if (space == Space::ub) {
      ub_.erase(in_bits(bytes));
    } else if (!held_back_.empty() && held_back_.back().end == bytes.begin) {
      held_back_.back().end = bytes.end;
    } else {
      if (held_back_.size() == kMostHeldBack) publish_now();
      held_back_.push_back(bytes);
    }
  }

  /// The caller holds the lock.
  void publish() {
    for (const Range bytes : held_back_) gm_.undefined.erase(in_bits(bytes));
    held_back_.clear();
  }

  void publish_now() {
    const std::lock_guard lock(gm_.mutex);
    publish();
  }

  void trace(const Instruction& it) {
    std::unique_lock lock(gm_.mutex, std::defer_lock);
    bool meets_undefined = it.writes_filler;
    for (const Access& access : it.accesses) {
      if (access.space == Space::gm && !lock.owns_lock()) {
        lock.lock();
        publish();
      }
      meets_undefined = meets_undefined || (access.mode != Mode::write && may_be_undefined(access));
    }
    // A call that was cut short or refused leaves gaps, and has been reported already.
    meets_undefined = meets_undefined && !core_.findings().has(Check::truncated) &&
                      !core_.findings().has(Check::bad_parameter);
    results_.clear();
    if (meets_undefined && it.pipe == Pipe::scalar) {
      check_scalar_read(it);
    } else if (meets_undefined && it.dependences != nullptr) {
      flows_.clear();
      it.dependences->list(flows_);
      for (const Flow& flow : flows_) {
        const std::size_t known = results_.size();
        follow(it, flow);
        if (flow.to->space == Space::gm) mark_filler(flow, std::span(results_).subspan(known));
      }
    }
    for (const Access& access : it.accesses) {
      if (access.writes())
        access.for_each_range([&](Range bytes) { state_of(access).erase(in_bits(bytes)); });
    }
    for (const Result& result : results_) {
      state_of(*result.access).assign(result.bits, result.origin);
      if (result.access->space == Space::gm) ++gm_.spoilings;
    }
  }

  /// Finds the undefined stretches of one stored burst that begin inside a block, and only fill up
  /// that block or its cache line. Whole blocks of undefined values are results that are missing.
  static void mark_filler(const Flow& burst, std::span<Result> results) {
    constexpr std::uint64_t kBlockBits = std::uint64_t{8} * kBlockBytes;
    for (std::size_t first = 0, end = 0; first < results.size(); first = end) {
      Range bits = results[first].bits;
      for (end = first + 1; end < results.size() && results[end].bits.begin == bits.end; ++end)
        bits.end = results[end].bits.end;
      if ((bits.begin - burst.to_address) % kBlockBits == 0 ||
          (bits.end - burst.to_address) % kBlockBits != 0 || bits.size() / 8 >= kCacheLineBytes)
        continue;
      for (Result& result : results.subspan(first, end - first)) {
        const Origin::Cause cause = result.origin.cause;
        result.origin.is_beside_result =
            cause != Origin::Cause::past_buffer && cause != Origin::Cause::past_allocation;
      }
    }
  }

  void warn_of_unwritten(const Instruction& it, const Access& access, Range bits) {
    core_
        .note_memory(
            core_.warning(Check::uninitialized, it.site, "{} reads {}, which nothing has written",
                          it.name, Core::describe(access, in_bytes(bits))),
            access)
        .fix("copy the input in, or clear it with aclrtMemset; aclrtMalloc does not");
  }

  Undefined& state_of(const Access& access) {
    return access.space == Space::ub ? ub_ : gm_.undefined;
  }

  bool may_be_undefined(const Access& access) {
    if (!access.allowed.holds(access.hull)) return true;
    if (!state_of(access).find(in_bits(access.hull))) return false;
    bool found = false;
    access.for_each_range(
        [&](Range bytes) { found = found || state_of(access).find(in_bits(bytes)); });
    return found;
  }

  /// Calls `visit` for the undefined parts of `bits`, with `it` as their reader if they had none.
  template <class Visit>
  void for_each_undefined(const Instruction& it, const Access& access, Range bits,
                          const Visit& visit) {
    const auto visit_as_read = [&](Range part, Origin origin) {
      if (origin.storer != nullptr && access.space == Space::gm && access.mode == Mode::read)
        gm_.read_back.insert(access.allocation);
      if (origin.reader == nullptr && origin.cause == Origin::Cause::unwritten_gm &&
          it.pipe == Pipe::mte2)
        warn_of_unwritten(it, access, part);
      if (origin.reader == nullptr) origin = {origin.cause, it.name, it.site};
      visit(part, Origin{origin.cause, origin.reader, origin.read});
    };
    const Range allowed = in_bits(access.allowed);
    state_of(access).for_each(bits & allowed, visit_as_read);
    // On other pipes, this is an error already.
    if (it.pipe == Pipe::vector && bits.end > allowed.end) {
      visit_as_read({std::max(bits.begin, allowed.end), bits.end}, {Origin::Cause::past_buffer});
    }
  }

  void check_scalar_read(const Instruction& it) {
    const Access& access = it.accesses[0];
    std::uint64_t undefined_bits = 0;
    std::optional<Origin> first;
    for_each_undefined(it, access, in_bits(access.hull), [&](Range part, const Origin& origin) {
      undefined_bits += part.size();
      if (!first) first = origin;
    });
    // A mask's last bits, or a struct's padding, may come along with the part that is used.
    const bool has_defined_bits = undefined_bits < 8 * access.hull.size();
    if (!first || has_defined_bits || first->cause == Origin::Cause::past_allocation) return;
    report(core_.findings(), *first, "the scalar unit uses the value", "it is used", it.site);
  }

  void follow(const Instruction& it, const Flow& flow) {
    const auto spoil = [&](std::uint64_t first, std::uint64_t end, Origin origin) {
      const Range bits = {flow.to_address + first * flow.to_width,
                          flow.to_address + end * flow.to_width};
      const Allocation* allocation = flow.to->allocation;
      if (allocation != nullptr) {
        origin.storer = it.name;
        origin.stored = it.site;
        auto& entry =
            gm_.spoilt.try_emplace(allocation->number, allocation, core_.index()).first->second;
        entry.second = std::min(entry.second, core_.index());
      }
      results_.push_back({flow.to, bits & in_bits(flow.to->allowed), origin});
    };
    if (flow.from == nullptr) {
      spoil(0, flow.count,
            {it.pipe == Pipe::vector ? Origin::Cause::garbage : Origin::Cause::filler});
      return;
    }
    const Range bits = {flow.from_address, flow.from_address + flow.count * flow.from_width};
    for_each_undefined(it, *flow.from, bits, [&](Range part, const Origin& origin) {
      if (flow.unless_defined != nullptr) {
        const std::uint64_t shift = flow.unless_address - bits.begin;
        ub_.for_each({part.begin + shift, part.end + shift}, [&](Range both, const Origin&) {
          spoil(both.begin - flow.unless_address, both.end - flow.unless_address, origin);
        });
        return;
      }
      spoil((part.begin - bits.begin) / flow.from_width,
            (part.end - bits.begin + flow.from_width - 1) / flow.from_width, origin);
    });
  }

  Core& core_;
  GlobalState& gm_;
  Undefined ub_;
  std::array<Range, 8> defined_;  ///< In GM, as of `spoilings_`.
  std::uint64_t spoilings_ = 0;
  std::array<const Allocation*, 8> saved_{};  ///< Spares most writes the lock.
  std::vector<Range> held_back_;
  std::vector<Origin> reasons_ = {{Origin::Cause::unwritten_register}};
  std::vector<Flow> flows_;
  std::vector<Result> results_;
};

class UninitializedCheck final : public Listener {
 public:
  void on_allocate(const Allocation& allocation) override {
    if (allocation.kind == Allocation::Kind::device)
      gm_.undefined.assign(in_bits(allocation.bytes), {Origin::Cause::unwritten_gm});
    gm_.undefined.assign(in_bits({allocation.bytes.end, allocation.padded.end}),
                         {Origin::Cause::past_allocation});
  }

  void on_free(const Allocation& allocation) override {
    gm_.undefined.erase(in_bits(allocation.padded));
  }

  void on_copy(Range to, Range from, Site site, Findings& findings) override {
    std::vector<Undefined::Entry> moved;
    gm_.undefined.for_each(in_bits(from), [&](Range bits, const Origin& origin) {
      moved.push_back({bits, origin});
    });
    gm_.undefined.erase(in_bits(to));
    for (const auto& [bits, origin] : moved) {
      if (!to.empty()) {
        const std::uint64_t shift = 8 * (to.begin - from.begin);
        gm_.undefined.assign({bits.begin + shift, bits.end + shift}, origin);
      } else if (origin.storer != nullptr && !origin.is_beside_result) {
        report(findings, origin, "the value reaches the host", "the host copies it", site);
      }
    }
  }

  void on_launch(const Launch& launch, const Settings& /*settings*/, bool again) override {
    kernel_ = launch.kernel;
    if (again) gm_.restore();
    gm_.before_launch.clear();
    gm_.spoilt.clear();
    gm_.read_back.clear();
  }

  std::unique_ptr<CoreListener> listen_to(Core& core) override {
    return std::make_unique<Tracker>(core, gm_);
  }

  void on_launch_end(Findings& findings) override {
    for (const auto& [number, entry] : gm_.spoilt) {
      const Allocation& allocation = *entry.first;
      // Padding may rest in a workspace. It is reported only if the host copies it out.
      if (!allocation.is_all_results &&
          (gm_.read_back.contains(&allocation) || allocation.is_workspace))
        continue;
      findings.blame(kernel_, entry.second);
      std::vector<Range> reported;
      gm_.undefined.for_each(in_bits(allocation.bytes), [&](Range bits, const Origin& origin) {
        if (origin.storer == nullptr) return;
        // It stays undefined, so a later kernel that depends on it gets an error.
        if (origin.is_beside_result && !allocation.is_all_results)
          return warn_of_padding(findings, origin, in_bytes(bits), allocation);
        report(findings, origin, "the value reaches global memory",
               fmt::format("it ends in {}, made", describe(in_bytes(bits), allocation)),
               allocation.site);
        reported.push_back(bits);
      });
      for (const Range bits : reported) gm_.undefined.erase(bits);
    }
  }

 private:
  GlobalState gm_;
  const char* kernel_ = "";
};

}  // namespace

std::unique_ptr<Listener> make_uninitialized_check() {
  return std::make_unique<UninitializedCheck>();
}

}  // namespace tilecast_sim
