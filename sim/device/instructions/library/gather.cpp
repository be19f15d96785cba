// Gather, Gatherb and GatherMask.
#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/rearrange.h"

namespace tilecast_sim {
namespace {

/// Items of `Size` bytes, each fetched from `base` plus its offset. `runs(visit)` calls
/// `visit(to, offsets, count)` with the addresses of each run of neighbours.
template <std::uint32_t Size, class Runs>
class Gathering {
 public:
  Gathering(Core& core, std::uint32_t base, const Runs& runs)
      : core_(core), base_(base), runs_(runs) {}

  void run(Instruction it, const Access& dst, const Access& offsets, const Local& src) const {
    // The offsets say what is read, so they are looked at before the instruction is issued.
    const Survey seen = is_readable(offsets) ? survey() : Survey{base_, base_, 0};
    const Bursts read = {seen.least, std::uint64_t{seen.most} - seen.least + Size};
    const std::array accesses = {dst, core_.access("src", Mode::read, src, {&read, 1}), offsets};
    it.writes_filler = seen.any_bits % Size != 0;
    if (it.writes_filler) {
      core_
          .warning(Check::misaligned, it.site,
                   "{} has an offset that is not a multiple of {}, which gives garbage", it.name,
                   Size)
          .fix("offsets count bytes: multiply each index by the size of an element");
    }
    if (dst.hull.meets(read.hull()) && dst.allowed.meets(accesses[1].allowed) &&
        is_readable(offsets) && reads_result(dst))
      report_overlap(core_, it.name, dst, accesses[1], it.site);
    const FlowsBy flows([&](std::vector<Flow>& list) { list_flows(accesses, list); });
    it.accesses = accesses;
    it.dependences = &flows;
    if (!issue_within_ub(core_, it)) return;
    // A result that overwrites its own offsets must not lead outside what was checked.
    for_each([ub = core_.ub(0), most = seen.most](std::uint64_t to, std::uint32_t from) {
      std::memmove(ub + to, ub + std::min(from, most), Size);
    });
  }

 private:
  struct Survey {
    std::uint32_t least = ~0U;
    std::uint32_t most = 0;
    std::uint32_t any_bits = 0;
  };

  template <class Visit>
  void for_each(Visit visit) const {
    runs_([visit, ub = core_.ub(0), base = base_](std::uint64_t to, std::uint64_t offsets,
                                                  std::uint64_t count) {
      const Visit local = visit;  // Stores to UB cannot change this copy, so it stays in registers.
      const std::byte* list = ub + offsets;
      const std::uint32_t start = base;
      for (std::uint64_t i = 0; i < count; ++i)
        local(to + i * Size, start + load<std::uint32_t>(list + 4 * i));
    });
  }

  Survey survey() const {
    Survey all;
    runs_([&](std::uint64_t /*to*/, std::uint64_t offsets, std::uint64_t count) {
      Survey seen = all;
      const std::byte* list = core_.ub(offsets);
      for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint32_t from = base_ + load<std::uint32_t>(list + 4 * i);
        seen = {std::min(seen.least, from), std::max(seen.most, from), seen.any_bits | from};
      }
      all = seen;
    });
    return all;
  }

  bool reads_result(const Access& dst) const {
    RangeMap<bool> written;
    dst.for_each_range([&](Range bytes) { written.assign(bytes, true); });
    bool found = false;
    for_each([&](std::uint64_t /*to*/, std::uint64_t from) {
      found = found || written.find({from, from + Size});
    });
    return found;
  }

  void list_flows(const std::array<Access, 3>& accesses, std::vector<Flow>& list) const {
    for_each([&](std::uint64_t to, std::uint32_t from) {
      if (from % Size == 0) {
        add_move(list, accesses[0], to, accesses[1], from, Size, std::min(Size, 2U));
      } else {
        list.push_back(undefined(accesses[0], {to, to + Size}));
      }
    });
    runs_([&](std::uint64_t to, std::uint64_t offsets, std::uint64_t count) {
      list.push_back({&accesses[0], 8 * to, 8ULL * Size, &accesses[2], 8 * offsets, 32, count});
    });
  }

  Core& core_;
  std::uint32_t base_;
  const Runs& runs_;
};

/// The elements that GatherMask keeps.
struct Selection {
  static constexpr std::uint32_t kAll = 7;

  Rows from;
  std::uint64_t element;
  std::uint32_t pattern;
  const std::uint8_t* bits;  ///< A copy of the pattern tensor, if there is one.
  std::uint64_t bits_pitch;

  std::uint64_t lanes() const { return from.bytes / element; }
  std::uint64_t first() const { return pattern == kAll ? 0 : pattern - (pattern <= 2 ? 1 : 3); }
  std::uint64_t step() const { return pattern == kAll ? 1 : pattern <= 2 ? 2 : 4; }

  std::uint64_t count() const {
    if (bits == nullptr) return from.repeats * ((lanes() + step() - 1 - first()) / step());
    std::uint64_t kept = 0;
    for_each([&](std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t) { ++kept; });
    return kept;
  }

  /// Calls `visit(offset in the result, source address, bytes, place of the pattern's bit)`.
  template <class Visit>
  void for_each(Visit visit) const {
    const Rows rows = from;
    const std::uint64_t size = element;
    const std::uint64_t skip = step() * size;
    const std::uint64_t run = rows.block_stride == 1 ? rows.bytes : kBlockBytes;
    std::uint64_t to = 0;
    for (std::uint64_t repeat = 0; repeat < rows.repeats; ++repeat) {
      if (bits != nullptr) {
        std::uint64_t bit = 8 * repeat * bits_pitch;
        for (std::uint64_t byte = 0; byte < rows.bytes; byte += size, ++bit) {
          if ((bits[bit / 8] >> bit % 8 & 1) == 0) continue;
          visit(to, rows.at(repeat, byte), size, bit);
          to += size;
        }
      } else if (pattern == kAll) {
        for (std::uint64_t byte = 0; byte < rows.bytes; byte += run) {
          const std::uint64_t bytes = std::min(run, rows.bytes - byte);
          visit(to, rows.at(repeat, byte), bytes, 0);
          to += bytes;
        }
      } else {
        for (std::uint64_t byte = first() * size; byte < rows.bytes; byte += skip, to += size)
          visit(to, rows.at(repeat, byte), size, 0);
      }
    }
  }

  /// Packing in place is safe, as the results never get ahead of the source.
  bool overtakes_source(std::uint64_t dst) const {
    if (dst <= from.address && from.block_stride == 1 &&
        (from.repeats == 1 || from.repeat_stride * std::uint64_t{kBlockBytes} >= from.bytes))
      return false;
    bool found = false;
    for_each([&](std::uint64_t to, std::uint64_t source, std::uint64_t bytes, std::uint64_t) {
      found = found || Range{source, source + bytes}.meets({dst, dst + to}) ||
              (source < dst + to && dst + to < source + bytes);
    });
    return found;
  }

  void pack(std::byte* ub, std::byte* dst) const {
    for_each([ub, dst](std::uint64_t to, std::uint64_t source, std::uint64_t bytes, std::uint64_t) {
      if (bytes == 4) {
        store(dst + to, load<std::uint32_t>(ub + source));
      } else if (bytes == 2) {
        store(dst + to, load<std::uint16_t>(ub + source));
      } else {
        std::memmove(dst + to, ub + source, bytes);
      }
    });
  }
};

}  // namespace

void gather(const Local& dst, const Local& src, const Local& offsets, uint32_t base,
            uint32_t element, const Lanes& lanes, uint32_t dst_repeat_stride, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t per_repeat = kRepeatBytes / element;
  const Extent extent = lanes.form == Lanes::Form::count
                            ? take_count(core, lanes.mask[0], "Gather", site)
                            : take_lanes(core, lanes, 8 * element, "Gather", site);
  if (lanes.form == Lanes::Form::count && extent.count != 0 && element > 1) {
    if (extent.count > per_repeat) use_lanes_inside(core, per_repeat, "Gather", site);
    use_lanes_inside(core, (extent.count - 1) % per_repeat + 1, "Gather", site);
  }
  // A repeat of 16-bit results has 128 lanes, so its offsets take 16 blocks and Walk cannot list
  // them.
  const Walk walk(core, {{"dst", Mode::write, dst, 8 * element, 1, dst_repeat_stride}}, extent);
  // Unlike other forms that take a count, this one is made of whole repeats and a tail.
  if (lanes.form == Lanes::Form::count && lanes.mask[0] / per_repeat > UINT8_MAX) {
    core.error(Check::truncated, site,
               "Gather counts its repeats in 8 bits, so it leaves out most of these {} elements",
               lanes.mask[0])
        .fix("gather at most 255 repeats of 256 bytes a call");
  }
  const auto runs = [&](const auto& visit) {
    walk.for_each_run([&](const Walk::Run& run) {
      visit(run.bit[0] / 8, offsets.address + 4 * (run.repeat * per_repeat + run.lane), run.count);
    });
  };
  std::vector<Bursts> listed;
  std::uint64_t count = 0;
  runs([&](std::uint64_t /*to*/, std::uint64_t first, std::uint64_t length) {
    append(listed, {first, 4 * length});
    count += length;
  });
  if (count == 0) return;
  const Access list = core.access("srcOffset", Mode::read, offsets, listed);
  Instruction it = {"Gather", site, Pipe::vector, Family::gather, {}};
  it.repeats = extent.is_count ? repeats_for(count * element) : extent.repeats;
  it.elements = count;
  const auto start = static_cast<std::uint32_t>(src.address + base);
  if (element == 1) {
    forbid_overlap(core, it.name, walk.access(0), list, site);
    Gathering<1, decltype(runs)>(core, start, runs).run(it, walk.access(0), list, src);
  } else if (element == 2) {
    forbid_overlap(core, it.name, walk.access(0), list, site);
    Gathering<2, decltype(runs)>(core, start, runs).run(it, walk.access(0), list, src);
  } else if (element == 8) {
    forbid_overlap(core, it.name, walk.access(0), list, site);
    Gathering<8, decltype(runs)>(core, start, runs).run(it, walk.access(0), list, src);
  } else {
    if (dst.address != offsets.address) forbid_overlap(core, it.name, walk.access(0), list, site);
    Gathering<4, decltype(runs)>(core, start, runs).run(it, walk.access(0), list, src);
  }
}

void gather_blocks(const Local& dst, const Local& src, const Local& offsets, uint32_t element,
                   int64_t repeats, const AscendC::GatherRepeatParams& params, Site site) {
  Core& core = Core::enter(site);
  const Rows to = {dst.address, kRepeatBytes, narrow_repeats(core, repeats, "Gatherb", site),
                   params.dstBlkStride, params.dstRepStride};
  core.registers.set_mask({~0ULL, ~0ULL}, {"Gatherb", site});
  if (to.repeats == 0) return;
  const auto runs = [&](const auto& visit) {
    for (std::uint64_t i = 0; i < 8 * to.repeats; ++i)
      visit(to.at(i / 8, i % 8 * kBlockBytes), offsets.address + 4 * i, 1);
  };
  const RowsOperand result(core, "dst", Mode::write, dst, to);
  const Bursts listed = {offsets.address, to.repeats * kBlockBytes};
  const Access list = core.access("offset", Mode::read, offsets, {&listed, 1});
  forbid_overlap(core, "Gatherb", result.access(), list, site);
  Gathering<kBlockBytes, decltype(runs)>(core, static_cast<std::uint32_t>(src.address), runs)
      .run({"Gatherb",
            site,
            Pipe::vector,
            Family::gather_blocks,
            {},
            nullptr,
            to.repeats,
            to.repeats * kRepeatBytes / element},
           result.access(), list, src);
}

uint64_t gather_mask(const Local& dst, const Local& src, const Local* bits, uint32_t pattern,
                     uint32_t element, bool is_counted, uint32_t count,
                     const AscendC::GatherMaskParams& params, Site site) {
  Core& core = Core::enter(site);
  if (bits == nullptr && (pattern == 0 || pattern > Selection::kAll)) {
    core.error(Check::bad_parameter, site, "GatherMask has pattern {}, but the patterns are 1 to 7",
               pattern)
        .fix("1 and 2 keep one element of two, 3 to 6 one of four, and 7 all");
    return 0;
  }
  core.registers.set_mode(false, {"GatherMask", site});
  core.registers.set_mask({count, 0}, {"GatherMask", site, true});
  const Rows from = {src.address, is_counted ? std::uint64_t{count} * element : kRepeatBytes,
                     params.repeatTimes, params.src0BlockStride, params.src0RepeatStride};
  if (from.bytes == 0 || from.repeats == 0) return 0;
  Selection kept = {from, element, pattern, nullptr,
                    std::uint64_t{params.src1RepeatStride} * kBlockBytes};
  const RowsOperand source(core, "src0", Mode::read, src, from);
  std::array<Access, 3> accesses = {Access{}, source.access()};
  Bursts listed{};
  std::vector<std::uint8_t> copied;  // The result may overwrite the pattern.
  bool can_count = true;
  if (bits != nullptr) {
    listed = {bits->address, round_up(kept.lanes(), 8) / 8, from.repeats, kept.bits_pitch};
    accesses[2] = core.access("src1Pattern", Mode::read, *bits, {&listed, 1});
    can_count = is_readable(accesses[1]) && is_readable(accesses[2]);
    if (can_count) {
      copied.resize(listed.hull().size());
      std::memcpy(copied.data(), core.ub(listed.begin), copied.size());
      kept.bits = copied.data();
    }
  }
  const std::uint64_t total = can_count ? kept.count() : 0;
  const Bursts written = {dst.address, total * element};
  accesses[0] = core.access("dst", Mode::write, dst, {&written, 1});
  const std::size_t skipped = total == 0 ? 1 : 0;
  if (total != 0 && is_readable(accesses[0]) && accesses[0].hull.meets(accesses[1].hull) &&
      accesses[0].allowed.meets(accesses[1].allowed) && kept.overtakes_source(dst.address))
    report_overlap(core, "GatherMask", accesses[0], accesses[1], site);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    kept.for_each(
        [&](std::uint64_t to, std::uint64_t origin, std::uint64_t bytes, std::uint64_t bit) {
          add_move(list, accesses[0], dst.address + to, accesses[1], origin, bytes, element);
          if (bits != nullptr)
            list.push_back({&accesses[0], 8 * (dst.address + to), 8 * bytes, &accesses[2],
                            8 * bits->address + bit, 1, 1});
        });
  });
  const std::span used = std::span(accesses).first(bits != nullptr ? 3 : 2).subspan(skipped);
  if (!issue_within_ub(core, {"GatherMask", site, Pipe::vector, Family::gather_mask, used, &flows,
                              from.repeats * repeats_for(from.bytes), from.repeats * kept.lanes(),
                              1, is_counted}))
    return 0;
  kept.pack(core.ub(0), core.ub(dst.address));
  return total;
}

}  // namespace tilecast_sim
