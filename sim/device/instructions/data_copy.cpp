// DataCopy and DataCopyPad.
#include "tilecast_sim/data_copy.h"

#include <cstring>

#include "sim/device/instructions/atomic.h"
#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

using Form = Transfer::Form;

const char* name_of(const Transfer& transfer) {
  return transfer.form == Form::padded && !transfer.is_slice ? "DataCopyPad" : "DataCopy";
}

/// The bytes in one burst. 0 if there is nothing to copy, or the parameters are wrong.
std::uint64_t burst_length(Core& core, const Transfer& transfer, Site site) {
  constexpr std::uint32_t kMostBursts = 4095;
  constexpr std::uint32_t kLongestBurst = 2097151;
  if (transfer.count > kMostBursts) {
    core.error(Check::bad_parameter, site, "{} has blockCount {}, but the most is {}",
               name_of(transfer), transfer.count, kMostBursts)
        .fix("copy in several calls");
    return 0;
  }
  if (transfer.count == 0) return 0;
  if (transfer.form == Form::blocks) return std::uint64_t{transfer.length} * kBlockBytes;
  if (transfer.form == Form::padded) {
    if (transfer.length <= kLongestBurst && transfer.length % transfer.element == 0)
      return transfer.length;
    core.error(Check::bad_parameter, site,
               "DataCopyPad has blockLen {}, which must be a multiple of {} and at most {}",
               transfer.length, transfer.element, kLongestBurst)
        .fix("blockLen counts bytes here: multiply the element count by sizeof(T)");
    return 0;
  }
  const std::uint64_t asked = std::uint64_t{transfer.length} * transfer.element;
  const std::uint64_t copied = asked / kBlockBytes * kBlockBytes;
  if (copied != asked) {
    core.error(Check::truncated, site,
               "DataCopy rounds down to whole 32-byte blocks, so it copies only {} of these {} "
               "elements",
               copied / transfer.element, transfer.length)
        .fix("use DataCopyPad, which copies any number of bytes");
  }
  return copied;
}

Bursts in_gm(const Global& tensor, const Transfer& transfer, std::uint64_t length,
             std::uint64_t gap) {
  return {tensor.address, length, transfer.count,
          length + gap * (transfer.form == Form::padded ? 1 : kBlockBytes)};
}

Access aligned_for(const Transfer& transfer, Access in_gm) {
  if (transfer.form != Form::padded) in_gm.alignment = transfer.element;
  return in_gm;
}

/// Each burst starts a block.
Bursts in_ub(const Local& tensor, const Transfer& transfer, std::uint64_t length,
             std::uint64_t gap) {
  return {tensor.address, length, transfer.count,
          round_up(length, kBlockBytes) + gap * kBlockBytes};
}

Range burst(const Bursts& bursts, std::uint64_t i) {
  return {bursts.begin + i * bursts.stride, bursts.begin + i * bursts.stride + bursts.length};
}

/// Each burst of `from` goes to `offset` within the matching burst of `to`.
void list_bursts(const Access& to, std::uint64_t offset, const Access& from,
                 std::vector<Flow>& flows) {
  const Bursts& source = from.bursts[0];
  for (std::uint64_t i = 0; i < source.count; ++i) {
    flows.push_back({&to, 8 * (burst(to.bursts[0], i).begin + offset), 8, &from,
                     8 * burst(source, i).begin, 8, source.length});
  }
}

/// Where a burst's data lies within its slot in UB, and what is put around it.
struct Slot {
  std::uint64_t left;
  std::uint64_t length;
  std::uint64_t size;
  std::uint32_t element;
  std::optional<std::uint64_t> filler;  ///< Without one, the surroundings are undefined.

  void fill_around(std::byte* slot) const {
    // The card is said to repeat the first element, but kernels may not count on that.
    const void* value = filler ? static_cast<const void*>(&*filler) : slot + left;
    for (std::uint64_t at = 0; at < left; at += element) std::memcpy(slot + at, value, element);
    for (std::uint64_t at = left + length; at < size; at += element)
      std::memcpy(slot + at, value, element);
  }

  void list_filler(const Access& to, std::vector<Flow>& flows) const {
    for (std::uint64_t i = 0; !filler && size != length && i < to.bursts[0].count; ++i) {
      const std::uint64_t begin = burst(to.bursts[0], i).begin;
      flows.push_back({&to, 8 * begin, 8, nullptr, 0, 0, left});
      flows.push_back({&to, 8 * (begin + left + length), 8, nullptr, 0, 0, size - left - length});
    }
  }
};

Slot slot_for(Core& core, const Transfer& transfer, std::uint64_t length, const Padding& padding,
              Site site) {
  const std::uint64_t left = std::uint64_t{padding.left} * transfer.element;
  const std::uint64_t right = std::uint64_t{padding.right} * transfer.element;
  if (left > kBlockBytes || right > kBlockBytes) {
    core.error(Check::bad_parameter, site,
               "DataCopyPad pads with {} and {} bytes, but each side takes at most 32", left, right)
        .fix("leftPadding and rightPadding count elements");
  }
  if (padding.has_value && transfer.element == 8 && padding.value != 0) {
    core.error(Check::bad_parameter, site, "DataCopyPad can pad 64-bit types only with 0");
  }
  if (padding.has_value) core.registers.pad_value = padding.value;
  return {left, length, round_up(left + length + right, kBlockBytes), transfer.element,
          left + right != 0 ? core.registers.pad_value : std::nullopt};
}

/// A copy runs upwards, so it may move data down over itself, but not up.
bool overwrites_its_source(const Bursts& to, const Bursts& from) {
  if (!to.hull().meets(from.hull())) return false;
  std::uint64_t written = 0;  // The first burst of `to` that a later read could still meet.
  for (std::uint64_t i = 0; i < from.count; ++i) {
    const Range read = burst(from, i);
    while (written < i && burst(to, written).end <= read.begin) ++written;
    const Range write = burst(to, written);
    if (write.meets(read) && (written < i || write.begin > read.begin)) return true;
  }
  return false;
}

}  // namespace

void copy(const Local& dst, const Global& src, const Transfer& transfer, const Padding& padding,
          Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = burst_length(core, transfer, site);
  if (length == 0) return;
  const Slot slot = slot_for(core, transfer, length, padding, site);
  const Bursts to = in_ub(dst, transfer, slot.size, transfer.dst_gap);
  const Bursts from = in_gm(src, transfer, length, transfer.src_gap);
  const std::array accesses = {
      core.access("dst", Mode::write, dst, {&to, 1}),
      aligned_for(transfer, core.access("src", Mode::read, src, {&from, 1}))};
  const FlowsBy flows([&](std::vector<Flow>& list) {
    list_bursts(accesses[0], slot.left, accesses[1], list);
    slot.list_filler(accesses[0], list);
  });
  Instruction instruction = {name_of(transfer), site, Pipe::mte2, Family::dma, accesses, &flows};
  instruction.writes_filler = slot.size != length && !slot.filler;
  if (!core.issue(instruction)) return;
  for (std::uint64_t i = 0; i < from.count; ++i) {
    std::byte* target = core.ub(burst(to, i).begin);
    const Range readable = burst(from, i) & accesses[1].allowed;
    if (!readable.empty()) {
      std::memcpy(target + slot.left + (readable.begin - burst(from, i).begin),
                  pointer_to(readable.begin), readable.size());
    }
    slot.fill_around(target);
  }
}

void copy(const Global& dst, const Local& src, const Transfer& transfer, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = burst_length(core, transfer, site);
  if (length == 0) return;
  const Atomic atomic = core.registers.atomic;
  const Bursts to = in_gm(dst, transfer, length, transfer.dst_gap);
  const Bursts from = in_ub(src, transfer, length, transfer.src_gap);
  const std::array accesses = {
      aligned_for(transfer, core.access("dst", atomic == Atomic::none ? Mode::write : Mode::atomic,
                                        dst, {&to, 1})),
      core.access("src", Mode::read, src, {&from, 1})};
  const FlowsBy flows([&](std::vector<Flow>& list) {
    list_bursts(accesses[0], 0, accesses[1], list);
    if (atomic != Atomic::none) list_bursts(accesses[0], 0, accesses[0], list);
  });
  if (!core.issue({name_of(transfer), site, Pipe::mte3, Family::dma, accesses, &flows})) return;
  for (std::uint64_t i = 0; i < to.count; ++i) {
    const Range writable = burst(to, i) & accesses[0].allowed;
    if (writable.empty()) continue;
    const std::byte* source = core.ub(burst(from, i).begin + (writable.begin - burst(to, i).begin));
    if (atomic == Atomic::none) {
      std::memcpy(pointer_to(writable.begin), source, writable.size());
    } else {
      combine(atomic, core.registers.atomic_type, pointer_to(writable.begin), source,
              writable.size());
    }
  }
}

void copy(const Local& dst, const Local& src, const Transfer& transfer, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = burst_length(core, transfer, site);
  if (length == 0) return;
  const Bursts to = in_ub(dst, transfer, length, transfer.dst_gap);
  const Bursts from = in_ub(src, transfer, length, transfer.src_gap);
  const std::array accesses = {core.access("dst", Mode::write, dst, {&to, 1}),
                               core.access("src", Mode::read, src, {&from, 1})};
  const FlowsBy flows(
      [&](std::vector<Flow>& list) { list_bursts(accesses[0], 0, accesses[1], list); });
  if (overwrites_its_source(to, from)) {
    core.error(Check::bad_parameter, site, "DataCopy overwrites a part of src before it reads it")
        .fix("copy to another buffer");
  }
  Instruction instruction = {"DataCopy", site, Pipe::vector, Family::move, accesses, &flows};
  instruction.repeats = to.count * (round_up(length, kRepeatBytes) / kRepeatBytes);
  instruction.elements = to.count * length / transfer.element;
  if (!core.issue(instruction)) return;
  for (std::uint64_t i = 0; i < to.count; ++i)
    std::memmove(core.ub(burst(to, i).begin), core.ub(burst(from, i).begin), length);
}

void set_pad_value(uint64_t bits, Site site) { Core::enter(site).registers.pad_value = bits; }

}  // namespace tilecast_sim
