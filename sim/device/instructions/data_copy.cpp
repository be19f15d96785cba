// DataCopy and DataCopyPad.
#include "tilecast_sim/data_copy.h"

#include <cstring>

#include "sim/device/instructions/atomic.h"
#include "sim/device/instructions/loop_mode.h"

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

/// Only Ascend 950 has gaps that are signed, and wider than the instruction's fields.
bool gaps_fit(Core& core, const Transfer& transfer, bool loads, Site site) {
  if (!core.architecture().has_vector_registers || transfer.count == 1) return true;
  const auto fits = [&](const char* name, std::int64_t gap, std::int64_t least, std::int64_t most) {
    if (gap >= least && gap <= most) return true;
    core.error(Check::bad_parameter, site, "{} has {} {}, which must be from {} to {}",
               name_of(transfer), name, gap, least, most)
        .fix("give srcStride and dstStride as gaps: in bytes in GM, and in 32-byte blocks in UB");
    return false;
  };
  constexpr std::int64_t kMostInGm = (std::int64_t{1} << 40) - 1;
  constexpr std::int64_t kMostInUb = 65535;
  if (loads) {
    return fits("srcStride", transfer.src_gap, -std::int64_t{transfer.length}, kMostInGm) &&
           (transfer.is_compact || fits("dstStride", transfer.dst_gap, 0, kMostInUb));
  }
  return fits("dstStride", transfer.dst_gap, 0, kMostInGm) &&
         (transfer.is_compact || fits("srcStride", transfer.src_gap, 0, kMostInUb));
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

/// Each burst starts a block. Those of a compact copy count as one, of this length.
Bursts in_ub(const Local& tensor, const Transfer& transfer, std::uint64_t length,
             std::uint64_t gap) {
  if (transfer.is_compact) return {tensor.address, length};
  return {tensor.address, length, transfer.count,
          round_up(length, kBlockBytes) + gap * kBlockBytes};
}

Range burst(const Bursts& bursts, std::uint64_t i) {
  return {bursts.begin + i * bursts.stride, bursts.begin + i * bursts.stride + bursts.length};
}

/// Where the data of a copy lies on one side.
struct Rows {
  const Access& access;
  std::uint64_t offset;  ///< From the start of each turn of loop mode.
  std::uint64_t stride;

  std::uint64_t at(std::size_t turn, std::uint64_t row) const {
    return access.bursts[turn].begin + offset + row * stride;
  }
};

/// Calls `visit(to, from)` with the addresses of each of the `count` rows of each turn.
template <class Visit>
void for_each_row(const Rows& to, const Rows& from, std::uint64_t count, const Visit& visit) {
  for (std::size_t turn = 0; turn < to.access.bursts.size(); ++turn) {
    for (std::uint64_t i = 0; i < count; ++i) visit(to.at(turn, i), from.at(turn, i));
  }
}

void list_rows(const Rows& to, const Rows& from, std::uint64_t count, std::uint64_t length,
               std::vector<Flow>& flows) {
  for_each_row(to, from, count, [&](std::uint64_t target, std::uint64_t source) {
    flows.push_back({&to.access, 8 * target, 8, &from.access, 8 * source, 8, length});
  });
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
    if (filler || size == length) return;
    for (const Bursts& turn : to.bursts) {
      for (std::uint64_t i = 0; i < turn.count; ++i) {
        const std::uint64_t begin = burst(turn, i).begin;
        flows.push_back({&to, 8 * begin, 8, nullptr, 0, 0, left});
        flows.push_back({&to, 8 * (begin + left + length), 8, nullptr, 0, 0, size - left - length});
      }
    }
  }
};

Slot slot_for(Core& core, const Transfer& transfer, std::uint64_t length, const Padding& padding,
              Site site) {
  const std::uint64_t padded_element = transfer.is_compact ? 0 : transfer.element;
  const std::uint64_t left = padding.left * padded_element;
  const std::uint64_t right = padding.right * padded_element;
  if (transfer.is_compact) length *= transfer.count;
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
          left + right != 0 || transfer.is_compact ? core.registers.pad_value : std::nullopt};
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
  if (length == 0 || !gaps_fit(core, transfer, /*loads=*/true, site)) return;
  const char* name = name_of(transfer);
  const Slot slot = slot_for(core, transfer, length, padding, site);
  CopyTurns turns(in_ub(dst, transfer, slot.size, transfer.dst_gap),
                  in_gm(src, transfer, length, transfer.src_gap));
  const auto destination = [&] { return core.access("dst", Mode::write, dst, turns.to()); };
  const std::optional<CopyLoops>& loops = core.registers.load_loops;
  if (loops && !turns.repeat(core, *loops, destination(), name, site)) return;
  const std::array accesses = {
      destination(), aligned_for(transfer, core.access("src", Mode::read, src, turns.from()))};
  const Rows to = {accesses[0], slot.left, transfer.is_compact ? length : turns.to()[0].stride};
  const Rows from = {accesses[1], 0, turns.from()[0].stride};
  const FlowsBy flows([&](std::vector<Flow>& list) {
    if (turns.strays()) return;
    list_rows(to, from, transfer.count, length, list);
    slot.list_filler(accesses[0], list);
  });
  Instruction instruction = {name, site, Pipe::mte2, Family::dma, accesses, &flows};
  instruction.writes_filler = slot.size != slot.length && !slot.filler;
  if (!core.issue(instruction) || turns.strays()) return;
  for_each_row(to, from, transfer.count, [&](std::uint64_t target, std::uint64_t source) {
    const Range readable = Range{source, source + length} & accesses[1].allowed;
    if (readable.empty()) return;
    std::memcpy(core.ub(target + (readable.begin - source)), pointer_to(readable.begin),
                readable.size());
  });
  if (slot.size == slot.length) return;
  for (const Bursts& turn : turns.to()) {
    for (std::uint64_t i = 0; i < turn.count; ++i) slot.fill_around(core.ub(burst(turn, i).begin));
  }
}

void copy(const Global& dst, const Local& src, const Transfer& transfer, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = burst_length(core, transfer, site);
  if (length == 0 || !gaps_fit(core, transfer, /*loads=*/false, site)) return;
  const char* name = name_of(transfer);
  const Atomic atomic = core.registers.atomic;
  CopyTurns turns(
      in_gm(dst, transfer, length, transfer.dst_gap),
      in_ub(src, transfer, length * (transfer.is_compact ? transfer.count : 1), transfer.src_gap));
  const Mode mode = atomic == Atomic::none ? Mode::write : Mode::atomic;
  const auto destination = [&] { return core.access("dst", mode, dst, turns.to()); };
  const std::optional<CopyLoops>& loops = core.registers.store_loops;
  if (loops && !turns.repeat(core, *loops, destination(), name, site)) return;
  const std::array accesses = {aligned_for(transfer, destination()),
                               core.access("src", Mode::read, src, turns.from())};
  const Rows to = {accesses[0], 0, turns.to()[0].stride};
  const Rows from = {accesses[1], 0, transfer.is_compact ? length : turns.from()[0].stride};
  const FlowsBy flows([&](std::vector<Flow>& list) {
    if (turns.strays()) return;
    list_rows(to, from, transfer.count, length, list);
    if (atomic != Atomic::none) list_rows(to, to, transfer.count, length, list);
  });
  if (!core.issue({name, site, Pipe::mte3, Family::dma, accesses, &flows}) || turns.strays())
    return;
  for_each_row(to, from, transfer.count, [&](std::uint64_t target, std::uint64_t row) {
    const Range writable = Range{target, target + length} & accesses[0].allowed;
    if (writable.empty()) return;
    const std::byte* source = core.ub(row + (writable.begin - target));
    if (atomic == Atomic::none) {
      std::memcpy(pointer_to(writable.begin), source, writable.size());
    } else {
      combine(atomic, core.registers.atomic_type, pointer_to(writable.begin), source,
              writable.size());
    }
  });
}

void copy(const Local& dst, const Local& src, const Transfer& transfer, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = burst_length(core, transfer, site);
  if (length == 0) return;
  const Bursts to = in_ub(dst, transfer, length, transfer.dst_gap);
  const Bursts from = in_ub(src, transfer, length, transfer.src_gap);
  const std::array accesses = {core.access("dst", Mode::write, dst, {&to, 1}),
                               core.access("src", Mode::read, src, {&from, 1})};
  const FlowsBy flows([&](std::vector<Flow>& list) {
    list_rows({accesses[0], 0, to.stride}, {accesses[1], 0, from.stride}, to.count, length, list);
  });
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
