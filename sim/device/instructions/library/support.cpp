#include "sim/device/instructions/library/support.h"

namespace tilecast_sim {

RowsOperand::RowsOperand(const Core& core, const char* name, Mode mode, const Local& tensor,
                         const Rows& rows) {
  const std::uint64_t pitch = std::uint64_t{rows.repeat_stride} * kBlockBytes;
  std::span<const Bursts> bursts = {&only_, 1};
  if (rows.block_stride == 0) {
    only_ = {rows.address, std::min<std::uint64_t>(rows.bytes, kBlockBytes), rows.repeats, pitch};
  } else if (rows.block_stride == 1 || rows.bytes > core.ub().size()) {
    only_ = {rows.address, rows.bytes, rows.repeats, pitch};
  } else {
    for (std::uint64_t byte = 0; byte < rows.bytes; byte += kBlockBytes)
      many_.push_back({rows.at(0, byte), std::min<std::uint64_t>(rows.bytes - byte, kBlockBytes),
                       rows.repeats, pitch});
    bursts = many_;
  }
  access_ = core.access(name, mode, tensor, bursts);
  access_.block_stride = rows.block_stride;
  access_.repeat_stride = rows.repeat_stride;
}

void append(std::vector<Bursts>& list, const Bursts& bursts) {
  if (!list.empty() && list.back().count == bursts.count && list.back().stride == bursts.stride &&
      list.back().begin + list.back().length == bursts.begin) {
    list.back().length += bursts.length;
  } else {
    list.push_back(bursts);
  }
}

void add_move(std::vector<Flow>& flows, const Access& to, std::uint64_t to_address,
              const Access& from, std::uint64_t from_address, std::uint64_t bytes,
              std::uint64_t element) {
  const std::uint64_t width = 8 * element;
  if (!flows.empty()) {
    Flow& last = flows.back();
    if (last.to == &to && last.from == &from && last.to_width == width &&
        last.from_width == width && last.to_address + last.count * width == 8 * to_address &&
        last.from_address + last.count * width == 8 * from_address) {
      last.count += bytes / element;
      return;
    }
  }
  flows.push_back({&to, 8 * to_address, width, &from, 8 * from_address, width, bytes / element});
}

Flow flow_of(const Access& to, Range result, const Access& from, Range source) {
  return {&to, 8 * result.begin, 8 * result.size(), &from, 8 * source.begin, 8 * source.size(), 1};
}

Flow undefined(const Access& to, Range bytes) {
  return {&to, 8 * bytes.begin, 8, nullptr, 0, 0, bytes.size()};
}

bool issue_within_ub(Core& core, Instruction instruction) {
  if (!std::ranges::all_of(instruction.accesses, is_readable)) instruction.dependences = nullptr;
  return core.issue(instruction);
}

std::uint64_t narrow_repeats(Core& core, std::int64_t repeats, const char* name, Site site) {
  const auto narrowed = static_cast<std::uint8_t>(repeats);
  if (narrowed != repeats) {
    core.error(Check::truncated, site,
               "{} has repeatTime {}, which has only 8 bits, so it runs {} times", name, repeats,
               narrowed)
        .fix("use at most 255 repeats a call");
  }
  return narrowed;
}

void report_overlap(Core& core, const char* name, const Access& one, const Access& other,
                    Site site) {
  core.error(Check::bad_parameter, site, "{} has {} and {} overlapping", name, one.name, other.name)
      .fix("give each a buffer, or a part of one, of its own");
}

void forbid_overlap(Core& core, const char* name, const Access& one, const Access& other,
                    Site site) {
  if (!one.hull.meets(other.hull) || !one.allowed.meets(other.allowed)) return;
  RangeMap<bool> taken;
  one.for_each_range([&](Range bytes) { taken.assign(bytes, true); });
  bool overlaps = false;
  other.for_each_range([&](Range bytes) { overlaps = overlaps || taken.find(bytes); });
  if (overlaps) report_overlap(core, name, one, other, site);
}

std::optional<Local> find_scratch(Core& core, const Local* given, std::uint64_t least,
                                  const char* name, Site site) {
  if (given != nullptr) {
    const std::uint64_t size = Range{given->address, given->end}.size();
    if (size >= least) return *given;
    core.error(Check::bad_parameter, site,
               "{} needs at least {} bytes of temporary space, but sharedTmpBuffer has {}", name,
               least, size)
        .fix("make that buffer larger");
    return std::nullopt;
  }
  // The last bytes of UB are the system's. Without a TPipe, only the scratch space is surely free.
  const std::uint32_t end = core.ub().size() - 128;
  const std::uint32_t begin = core.buffers.pipe != nullptr
                                  ? core.buffers.next_address
                                  : core.ub().size() - core.architecture().scratch_bytes;
  if (begin + least <= end) return Local{begin, begin, end, Local::kByHand};
  core.error(Check::ub_overflow, site,
             "{} needs at least {} bytes of temporary space, but the TPipe's buffers leave {}",
             name, least, Range{begin, end}.size())
      .fix("make the buffers smaller, or pass a sharedTmpBuffer if the call takes one");
  return std::nullopt;
}

void order_inside(Core& core, Route route, const char* name, Site site) {
  core.announce(&CoreListener::on_sync, Sync{Sync::Kind::inserted, route, 0, name, site});
  core.pipe_order().order(route);
}

}  // namespace tilecast_sim
