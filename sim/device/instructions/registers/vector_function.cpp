#include "sim/device/instructions/registers/vector_function.h"

#include <cstring>
#include <memory>

namespace tilecast_sim::reg {
namespace {

constexpr std::array<const char*, Ordering::kKinds> kMemTypes = {"VEC_STORE", "VEC_LOAD",
                                                                 "SCALAR_STORE", "SCALAR_LOAD"};

bool is_store(Ordering::Kind kind) {
  return kind == Ordering::kVectorStore || kind == Ordering::kScalarStore;
}

/// The vendor's manual accepts one register, and its timed softmax has a reversed barrier.
bool is_disputed_by_sources(const Ordering::Conflict& conflict, const Ordering::Actor& later) {
  return conflict.earlier.owner == later.owner || conflict.has_reversed_barrier;
}

Bits bits_between(std::uint64_t begin, std::uint64_t end) {
  return first_bits(static_cast<std::uint32_t>(end)) &
         ~first_bits(static_cast<std::uint32_t>(begin));
}

std::uint32_t end_of(const Bits& bits) {
  std::uint32_t word = 3;
  while (word > 0 && bits.words[word] == 0) --word;
  return 64 * word + static_cast<std::uint32_t>(std::bit_width(bits.words[word]));
}

}  // namespace

Register::Register() : bytes{}, trail{kAllBits, 0, 0, Validity::kUnwrittenRegister} {}
Mask::Mask() : bits{}, trail{kAllBits, 0, 0, Validity::kUnwrittenRegister} {}

Scope::Scope(Site site) { VectorFunction::open(Core::enter(site), site); }
Scope::~Scope() noexcept(false) { Core::current()->vector_function->close(); }

Core& enter(const char* name, Site site) {
  Core& core = Core::enter(site);
  if (core.vector_function == nullptr) [[unlikely]] {
    core.error(Check::register_misuse, site, "{} is called outside a vector function", name)
        .fix("move it into a __simd_vf__ function, or into a __VEC_SCOPE__ block");
    core.leave();
  }
  core.vector_function->latest_call = site;
  return core;
}

Trail derive(Core& core, const Op& op, std::initializer_list<const Trail*> sources) {
  return core.vector_function->derive(op, sources);
}

void note_squeezed(Core& core, std::uint32_t bytes) {
  core.vector_function->squeezed_bytes = bytes;
}

void VectorFunction::open(Core& core, Site site) {
  if (core.vector_function != nullptr) {
    VectorFunction& outer = *core.vector_function;
    // asc_vf_call knows only a return address. The function that it calls knows its own line.
    if (outer.site_.file() == nullptr && outer.operations_ == 0) outer.site_ = site;
    ++outer.depth_;
    return;
  }
  // Its tables are large, and serve one block after another. It is on the heap because all our
  // thread-local data must fit in the small reserve that glibc keeps for dlopen, as by Python.
  static thread_local const auto owned = std::make_unique<VectorFunction>();
  VectorFunction& function = *owned;
  core.vector_function = &function;
  function.core_ = &core;
  function.site_ = site;
  function.depth_ = 1;
  function.operations_ = function.idle_loads_ = function.squeezed_bytes = 0;
  function.loads_ = 0;
  function.scalar_work_before_ = core.scalar_work.operations;
  function.steps_.clear();
  function.footprint_.clear();
  function.ordering_.begin(core.ub().size());
  function.unaligned_.begin(core);
}

void VectorFunction::close() {
  if (--depth_ > 0) return;
  core_->vector_function = nullptr;
  unaligned_.finish();
  Instruction instruction = {"a vector function", site_, Pipe::vector, Family::vector_function,
                             footprint_.accesses(*core_, idle_loads_)};
  instruction.repeats = operations_;
  instruction.steps = steps_;
  instruction.keeps_validity = true;
  // A second scalar unit, beside the vector pipe, did what was counted since the start.
  core_->scalar_work.operations = scalar_work_before_;
  static_cast<void>(core_->issue(instruction));  // Its accesses are made already.
}

Trail VectorFunction::derive(const Op& op, std::initializer_list<const Trail*> sources) {
  Trail result = {kNoBits, 0, ++operations_, Validity::kUnwrittenRegister};
  for (const Trail* source : sources) {
    if (source == nullptr) continue;
    result.loads |= source->loads;
    if (result.origin == Validity::kUnwrittenRegister && any(source->undefined))
      result.origin = source->origin;
  }
  if (!core_->records_steps) return result;
  RegisterStep step = {};
  step.work = op.work;
  step.element_bytes = static_cast<std::uint8_t>(op.element_bytes);
  step.registers = static_cast<std::uint8_t>(op.registers);
  step.passes = static_cast<std::uint8_t>(op.passes);
  step.block_stride = op.block_stride;
  step.place = static_cast<std::uint32_t>(latest_call.position());
  for (const Trail* source : sources) {
    // A higher number is left over from an earlier function.
    if (source == nullptr || source->producer >= operations_) continue;
    std::uint32_t& earliest = *std::ranges::min_element(step.after);
    earliest = std::max(earliest, source->producer);
  }
  steps_.push_back(step);
  return result;
}

Trail VectorFunction::begin_load(const Op& op, std::initializer_list<const Trail*> sources) {
  Trail trail = derive(op, sources);
  trail.loads |= 1ULL << (loads_++ % 64);
  return trail;
}

std::uint32_t VectorFunction::address_of(const void* pointer, std::int64_t offset,
                                         std::uint32_t alignment, const Call& call) {
  const std::uint64_t host = reinterpret_cast<std::uint64_t>(pointer) + offset;
  // A kernel may have cut the pointer to 32 bits, which is all that the card keeps.
  if (!core_->ub().surrounds(host) && host >> 32 != 0) [[unlikely]] {
    core_
        ->error(Check::out_of_bounds, call.site, "{} is given a pointer {}", call.name,
                Memory::owns(host) ? "into global memory, which a vector function cannot reach"
                                   : "that does not lead into UB")
        .fix("copy the data into a LocalTensor, and take the pointer from its GetPhyAddr");
    core_->leave();
  }
  const auto address = static_cast<std::uint32_t>(host);
  if (address >= core_->ub().size() + 2 * kBytes) [[unlikely]] {
    report_past_ub(call, address);
    core_->leave();
  }
  if ((address & (alignment - 1)) != 0) [[unlikely]] {
    core_
        ->error(Check::misaligned, call.site, "{} starts {} bytes past a {}-byte boundary of UB",
                call.name, address % alignment, alignment)
        .fix(
            "keep the pointer, its step and its AddrReg to multiples of that, or use LoadUnAlign "
            "and StoreUnAlign");
  }
  return address;
}

void VectorFunction::report_past_ub(const Call& call, std::uint64_t byte) {
  core_
      ->error(Check::ub_overflow, call.site, "{} reaches byte {}, but UB ends after {} bytes",
              call.name, byte, core_->ub().size())
      .fix("check the offset and the loop's count, or use smaller tiles");
}

Ordering::Actor VectorFunction::actor(Ordering::Kind kind, const Stream& stream,
                                      const void* owner) const {
  return {kind, static_cast<std::uint8_t>((loads_ - 1) % 64), stream.number,
          static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(owner))};
}

bool VectorFunction::is_defined(Stream& stream, Range bytes) {
  if (stream.defined.holds(bytes)) return true;
  const Range rest = {bytes.begin, stream.allowed.end};
  if (!rest.holds(bytes)) return false;
  stream.defined = core_->validity != nullptr ? core_->validity->defined_start(rest) : rest;
  return stream.defined.holds(bytes);
}

Bits VectorFunction::read(const Call& call, std::uint32_t address, std::uint32_t size,
                          std::uint8_t* to, Trail& trail, const void* owner, Part part) {
  const bool sure = part == Part::first;
  const Range bytes = {address, address + size};
  const Range in_ub = bytes & Range{0, core_->ub().size()};
  if (in_ub.size() == kBytes) {
    std::memcpy(to, core_->ub(address), kBytes);
  } else if (in_ub == bytes) {
    std::memcpy(to, core_->ub(address), size);
  } else {
    std::memset(to, 0, size);
    if (!in_ub.empty()) std::memcpy(to, core_->ub(address), in_ub.size());
    if (in_ub.empty() && sure) report_past_ub(call, address);
  }
  const bool follows = part == Part::second_half;
  Stream& stream =
      footprint_.stream_at(*core_, call, Mode::read,
                           std::min(follows ? address - kBytes : address, core_->ub().size() - 1));
  stream.add(bytes);
  stream.overhang = std::max(stream.overhang, (follows ? 2 * size : size) - 1);

  Bits undefined = is_defined(stream, bytes) ? kNoBits : find_undefined(stream, bytes, trail);
  if (in_ub.empty()) return undefined;
  const Ordering::Actor loader = actor(Ordering::kVectorLoad, stream, owner);
  if (ordering_.may_be_stored(in_ub))
    undefined = undefined | find_unordered(call, in_ub, loader, sure, trail);
  if (sure) ordering_.note_load(address, loader);
  return undefined;
}

bool VectorFunction::read_plainly(const Call& call, Range bytes) {
  if (bytes.end > core_->ub().size() || ordering_.may_be_stored(bytes)) return false;
  Stream& stream =
      footprint_.stream_at(*core_, call, Mode::read, static_cast<std::uint32_t>(bytes.begin));
  if (!is_defined(stream, bytes)) return false;
  stream.add(bytes);
  return true;
}

Bits VectorFunction::find_undefined(const Stream& stream, Range bytes, Trail& trail) {
  Validity* validity = core_->validity;
  if (validity == nullptr) return kNoBits;
  const auto [name, site] = stream.call;
  gaps_.clear();
  validity->find_gaps(bytes & stream.allowed, name, site, gaps_);
  if (bytes.end > stream.allowed.end) {
    gaps_.push_back({{std::max(bytes.begin, stream.allowed.end), bytes.end},
                     validity->reason_for(Validity::Fault::past_buffer, name, site)});
  }
  Bits undefined = kNoBits;
  for (const Validity::Gap& gap : gaps_) {
    undefined =
        undefined | bits_between(gap.bytes.begin - bytes.begin, gap.bytes.end - bytes.begin);
    if (trail.origin == Validity::kUnwrittenRegister) trail.origin = gap.reason;
  }
  return undefined;
}

Bits VectorFunction::find_unordered(const Call& call, Range bytes, const Ordering::Actor& loader,
                                    bool sure, Trail& trail) {
  const Ordering::Conflict conflict = ordering_.before_load(
      static_cast<std::uint32_t>(bytes.begin), bits_between(0, bytes.size()), loader.kind);
  if (!any(conflict.bytes)) return kNoBits;
  if (sure && test(conflict.bytes, 0)) {
    report(call, loader, conflict);
    return kNoBits;
  }
  // Later lanes may be a tail that nothing uses. If one is used, `uninitialized` follows it.
  if (core_->validity == nullptr || is_disputed_by_sources(conflict, loader)) return kNoBits;
  if (trail.origin == Validity::kUnwrittenRegister)
    trail.origin = core_->validity->reason_for(Validity::Fault::unordered, call.name, call.site);
  return conflict.bytes;
}

void VectorFunction::write(const Call& call, std::uint32_t address, const Stored& stored) {
  const bool is_whole = all(stored.selected);
  if (!is_whole) note_partial_use(!any(stored.selected));
  if (!any(stored.selected)) return;
  const Range hull = {address + find_bit(stored.selected, true, 0),
                      address + end_of(stored.selected)};
  if (hull.end > core_->ub().size()) return report_past_ub(call, hull.end - 1);

  Stream& stream = footprint_.stream_at(*core_, call, Mode::write,
                                        stored.is_second_half ? address - kBytes : address);
  const Ordering::Actor storer = actor(Ordering::kVectorStore, stream, stored.owner);
  if (ordering_.may_be_touched(hull)) check_order(call, address, stored, storer);
  ordering_.note_store(address, stored.selected, hull, storer);
  core_->expose_ub(hull);

  Validity* validity = core_->validity;
  const bool defines = validity != nullptr && !is_defined(stream, hull);
  const auto write_run = [&](std::uint32_t begin, std::uint32_t end) {
    std::memcpy(core_->ub(address + begin), stored.bytes + begin, end - begin);
    stream.add({address + begin, address + end});
    if (defines) validity->define({address + begin, address + end});
  };
  if (is_whole) {
    write_run(0, kBytes);
  } else {
    for_each_run(stored.selected, write_run);
  }

  const Bits spoilt = stored.trail.undefined & stored.selected;
  if (validity == nullptr || !any(spoilt)) return;
  footprint_.forget_defined(hull);
  for_each_run(spoilt, [&](std::uint32_t begin, std::uint32_t end) {
    validity->spoil({{address + begin, address + end}, stored.trail.origin}, call.name, call.site);
  });
}

void VectorFunction::check_order(const Call& call, std::uint32_t address, const Stored& stored,
                                 const Ordering::Actor& storer) {
  const Ordering::Conflict conflict =
      ordering_.before_store(address, stored.selected, storer, stored.trail.loads, loads_);
  // Order does not matter to a store that changes nothing.
  bool changes = false;
  for_each_run(conflict.bytes, [&](std::uint32_t begin, std::uint32_t end) {
    changes =
        changes || std::memcmp(core_->ub(address + begin), stored.bytes + begin, end - begin) != 0;
  });
  if (changes) report(call, storer, conflict);
}

void VectorFunction::access_on_scalar_unit(std::uint32_t address, std::uint32_t size, Mode mode,
                                           Site site) {
  const Call call = {"a pointer", site};
  const Range bytes = {address, std::uint64_t{address} + std::min(size, kBytes)};
  if (std::uint64_t{address} + size > core_->ub().size()) {
    report_past_ub(call, std::uint64_t{address} + size - 1);
    core_->leave();
  }
  Stream& stream = footprint_.stream_at(*core_, call, mode, address);
  stream.add(bytes);
  const bool writes = mode != Mode::read;
  const Ordering::Actor self =
      actor(writes ? Ordering::kScalarStore : Ordering::kScalarLoad, stream, nullptr);
  const Bits own = bits_between(0, bytes.size());
  const Ordering::Conflict conflict = writes ? ordering_.before_store(address, own, self, 0, loads_)
                                             : ordering_.before_load(address, own, self.kind);
  if (any(conflict.bytes)) report(call, self, conflict);
  if (writes) {
    ordering_.note_store(address, own, bytes, self);
    core_->expose_ub(bytes);
    if (core_->validity != nullptr) core_->validity->define(bytes);
    return;
  }
  Trail trail = {};
  if (!is_defined(stream, bytes) && !any(own & ~find_undefined(stream, bytes, trail)))
    core_->validity->use_on_scalar_unit({bytes, trail.origin}, site);
}

void VectorFunction::report(const Call& call, const Ordering::Actor& later,
                            const Ordering::Conflict& conflict) {
  const Ordering::Actor& earlier = conflict.earlier;
  const Call& other = footprint_.call_of(earlier.stream);
  constexpr const char* kMessage =
      "{} {} bytes that {} may still be {} in the same vector function";
  const char* verb = is_store(later.kind) ? "writes" : "reads";
  const char* doing = is_store(earlier.kind) ? "writing" : "reading";
  const bool is_disputed = is_disputed_by_sources(conflict, later);
  Notes notes = is_disputed ? core_->warning(Check::local_mem_bar, call.site, kMessage, call.name,
                                             verb, other.name, doing)
                            : core_->error(Check::local_mem_bar, call.site, kMessage, call.name,
                                           verb, other.name, doing);
  notes.note_at(other.site, "the other access is");
  if (conflict.has_reversed_barrier)
    notes.note("the barrier between them has its two types the other way round");
  if (later.owner == earlier.owner)
    notes.note(
        "both name one register, which is enough by the vendor's manual but not its samples");
  notes.note("fix: put LocalMemBar<MemType::{}, MemType::{}>() between them",
             kMemTypes[earlier.kind], kMemTypes[later.kind]);
}

void VectorFunction::barrier(unsigned from, unsigned to) {
  derive({Work::barrier, 1}, {});
  ordering_.barrier(from, to, loads_);
}

void VectorFunction::note_partial_use(bool is_empty) {
  constexpr std::uint32_t kMostUnrolled = 4;
  idle_loads_ = is_empty ? kMostUnrolled : std::max(idle_loads_, 1U);
}

}  // namespace tilecast_sim::reg
