// Runs the moves of tilecast_sim/a5/moves.h.
#include <numeric>
#include <unordered_set>

#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/library/library_call.h"
#include "tilecast_sim/a5/moves.h"

namespace tilecast_sim {
namespace {

using AscendC::BroadcastTiling;

constexpr std::uint32_t kMostBroadcastRank = std::size(BroadcastTiling{}.oriDstShape);

/// A broadcast as rows, in each of which the source is dense or has one element.
class BroadcastRows {
 public:
  explicit BroadcastRows(const BroadcastTiling& tiling) : tiling_(tiling), outer_(tiling.oriRank) {
    const auto is_unit = [&](std::uint32_t axis) { return tiling.oriDstShape[axis] == 1; };
    while (outer_ > 0 && is_unit(outer_ - 1)) --outer_;
    spreads = outer_ > 0 && tiling.oriSrcShape[outer_ - 1] == 1;
    while (outer_ > 0 && (is_unit(outer_ - 1) || (tiling.oriSrcShape[outer_ - 1] == 1) == spreads))
      length *= tiling.oriDstShape[--outer_];
  }

  /// The first element of the source that a row takes.
  std::uint64_t source_of(std::uint64_t row) const {
    std::uint64_t at = 0;
    std::uint64_t stride = spreads ? 1 : length;
    for (std::uint32_t axis = outer_; axis-- > 0; row /= tiling_.oriDstShape[axis]) {
      at += row % tiling_.oriDstShape[axis] % tiling_.oriSrcShape[axis] * stride;
      stride *= tiling_.oriSrcShape[axis];
    }
    return at;
  }

  bool spreads;
  std::uint64_t length = 1;

 private:
  const BroadcastTiling& tiling_;
  std::uint32_t outer_;
};

/// Stops growing far beyond the size of UB.
std::uint64_t elements_in(const std::uint32_t* shape, std::uint32_t rank) {
  return std::accumulate(
      shape, shape + rank, std::uint64_t{1},
      [](std::uint64_t a, std::uint64_t b) { return std::min<std::uint64_t>(a * b, 1U << 30); });
}

/// An element of an operand.
struct Place {
  const Access* access;
  std::uint64_t index;
};

/// Moves `count` elements. `route` gives the target and the source of each.
template <class Routing>
void permute(Core& core, LibraryCall& call, std::uint64_t element, std::uint64_t count,
             const Routing& route) {
  const auto address = [&](Place it) { return it.access->tensor.address + it.index * element; };
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for (std::uint64_t i = 0; i < count; ++i) {
      const auto [to, from] = route(i);
      add_move(flows, *to.access, address(to), *from.access, address(from), element, element);
    }
  };
  if (!call.issue(Family::move, 2, list_flows)) return;
  // A result may lie on a source.
  std::vector<std::uint64_t> held(count);
  for (std::uint64_t i = 0; i < count; ++i)
    std::memcpy(&held[i], core.ub(address(route(i).second)), element);
  for (std::uint64_t i = 0; i < count; ++i)
    std::memcpy(core.ub(address(route(i).first)), &held[i], element);
}

std::uint64_t take_even_count(Core& core, std::int64_t given, const char* name, Site site) {
  const std::uint64_t count = take_count(core, given, name, site).count;
  if (count % 2 == 0) return count;
  core.error(Check::bad_parameter, site, "{} has the odd count {}", name, count)
      .fix("make the count even");
  return 0;
}

/// Empty, after a finding, unless each offset names an element of its own inside UB.
std::vector<Bursts> scatter_targets(Core& core, std::uint64_t base, const Local& offsets,
                                    std::uint64_t element, std::uint64_t count, Site site) {
  std::vector<Bursts> targets;
  std::unordered_set<std::uint64_t> seen;
  for (std::uint64_t i = 0; i < count; ++i) {
    const auto offset = load<std::uint32_t>(core.ub(offsets.address + 4 * i));
    if ((base + offset) % element != 0 || !seen.insert(offset).second) {
      core.error(Check::bad_parameter, site, "Scatter has the offset {} for element {}, which {}",
                 offset, i,
                 (base + offset) % element != 0 ? "splits an element" : "an earlier one has too")
          .fix("give each element an offset of its own, in bytes");
      return {};
    }
    targets.push_back({base + offset, element});
  }
  return targets;
}

}  // namespace

void plan_broadcast(uint32_t rank, int fixed_rank, const uint32_t* to, const uint32_t* from,
                    BroadcastTiling& tiling, Site site) {
  // A faulty tiling has no elements.
  tiling = {1, {}, {}};
  if (rank == 0 || rank > kMostBroadcastRank ||
      (fixed_rank != -1 && rank != static_cast<uint32_t>(fixed_rank))) {
    Core::enter(site)
        .error(Check::bad_parameter, site, "GetBroadcastTilingInfo has rank {}", rank)
        .fix("give a rank from 1 to 9, equal to constRank unless that is -1");
    return;
  }
  for (std::uint32_t axis = 0; axis < rank; ++axis) {
    if (from[axis] == 1 || from[axis] == to[axis]) continue;
    Core::enter(site)
        .error(Check::bad_parameter, site, "Broadcast cannot make axis {} go from {} to {}", axis,
               from[axis], to[axis])
        .fix("give each axis of the source the result's size, or 1");
    return;
  }
  tiling.oriRank = rank;
  std::copy_n(to, rank, tiling.oriDstShape);
  std::copy_n(from, rank, tiling.oriSrcShape);
}

void broadcast(const Local& dst, const Local& src, uint32_t element, const BroadcastTiling& tiling,
               Site site) {
  Core& core = Core::enter(site);
  if (tiling.oriRank == 0 || tiling.oriRank > kMostBroadcastRank) {
    core.error(Check::bad_parameter, site, "Broadcast has a tiling that nothing has filled")
        .fix("call GetBroadcastTilingInfo first");
    return;
  }
  const std::uint64_t count = elements_in(tiling.oriDstShape, tiling.oriRank);
  if (count == 0) return;
  const Bursts written = {dst.address, count * element};
  const Bursts read = {src.address, elements_in(tiling.oriSrcShape, tiling.oriRank) * element};
  const std::array accesses = {core.access("dst", Mode::write, dst, {&written, 1}),
                               core.access("src", Mode::read, src, {&read, 1})};
  if (accesses[0].hull != accesses[1].hull)
    forbid_overlap(core, "Broadcast", accesses[0], accesses[1], site);
  const BroadcastRows rows(tiling);
  const std::uint64_t row_count = count / std::max<std::uint64_t>(rows.length, 1);
  const std::uint64_t row_bytes = rows.length * element;
  const std::uint64_t given = rows.spreads ? element : row_bytes;
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::uint64_t row = 0; row < row_count; ++row) {
      list.push_back({&accesses[0], 8 * (dst.address + row * row_bytes),
                      8 * (rows.spreads ? row_bytes : element), &accesses[1],
                      8 * (src.address + rows.source_of(row) * element), 8ULL * element,
                      given / element});
    }
  });
  // The vendor gathers rows of which several fit a register, unless they are whole blocks.
  const bool is_short = 2 * row_bytes <= kRepeatBytes && row_count > 1;
  const Family family = is_short && row_bytes != kBlockBytes ? Family::gather : Family::move;
  const std::uint64_t registers = is_short ? (row_count - 1) / (kRepeatBytes / row_bytes) + 1
                                           : row_count * repeats_for(row_bytes);
  if (!issue_within_ub(
          core, {"Broadcast", site, Pipe::vector, family, accesses, &flows, registers, count}))
    return;
  for (std::uint64_t row = 0; row < row_count; ++row) {
    std::byte* target = core.ub(dst.address + row * row_bytes);
    std::memmove(target, core.ub(src.address + rows.source_of(row) * element), given);
    for (std::uint64_t done = given; done < row_bytes; done *= 2)
      std::memcpy(target + done, target, std::min(done, row_bytes - done));
  }
}

void interleave(bool undoes, const Local& dst0, const Local& dst1, const Local& src0,
                const Local& src1, uint32_t element, int64_t count, Site site) {
  Core& core = Core::enter(site);
  const char* name = undoes ? "DeInterleave" : "Interleave";
  const std::uint64_t each = take_even_count(core, count, name, site);
  if (each == 0) return;
  LibraryCall call(core, name, site);
  const std::array to = {&call.add("dst0", Mode::write, dst0, each * element),
                         &call.add("dst1", Mode::write, dst1, each * element)};
  const std::array from = {&call.add("src0", Mode::read, src0, each * element),
                           &call.add("src1", Mode::read, src1, each * element)};
  call.keep_apart(*to[0], *to[1]);
  permute(core, call, element, 2 * each, [&](std::uint64_t i) {
    return undoes ? std::pair(Place{to[i % 2], i / 2}, Place{from[i / each], i % each})
                  : std::pair(Place{to[i / each], i % each}, Place{from[i % 2], i / 2});
  });
}

void deinterleave_one(const Local& dst0, const Local& dst1, const Local& src, uint32_t element,
                      int64_t count, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t all = take_even_count(core, count, "DeInterleave", site);
  if (all == 0) return;
  LibraryCall call(core, "DeInterleave", site);
  const std::array to = {&call.add("dst0", Mode::write, dst0, all / 2 * element),
                         &call.add("dst1", Mode::write, dst1, all / 2 * element)};
  const Access& from = call.add("src", Mode::read, src, all * element);
  call.keep_apart(*to[0], *to[1]);
  permute(core, call, element, all, [&](std::uint64_t i) {
    return std::pair(Place{to[i % 2], i / 2}, Place{&from, i});
  });
}

void copy_counted(const Local& dst, const Local& src, uint32_t element, int64_t count, Site site) {
  Core& core = Core::enter(site);
  Walk walk(core, {{"dst", Mode::write, dst, 8 * element}, {"src", Mode::read, src, 8 * element}},
            take_count(core, count, "Copy", site));
  if (walk.issue("Copy", Family::move, site))
    std::memmove(core.ub(dst.address), core.ub(src.address), walk.elements() * element);
}

void scatter(const Local& dst, const Local& src, const Local& offsets, uint32_t base,
             uint32_t element, int64_t count, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t length = take_count(core, count, "Scatter", site).count;
  if (length == 0) return;
  const Bursts values = {src.address, length * element};
  const Bursts indices = {offsets.address, length * 4};
  std::array<Access, 3> accesses = {core.access("src", Mode::read, src, {&values, 1}),
                                    core.access("dstOffset", Mode::read, offsets, {&indices, 1})};
  std::vector<Bursts> targets;
  if (is_readable(accesses[1]))
    targets = scatter_targets(core, dst.address + base, offsets, element, length, site);
  if (!targets.empty()) accesses[2] = core.access("dst", Mode::write, dst, targets);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::uint64_t i = 0; i < targets.size(); ++i) {
      add_move(list, accesses[2], targets[i].begin, accesses[0], src.address + i * element, element,
               element);
      list.push_back(flow_of(accesses[2], targets[i].hull(), accesses[1],
                             {offsets.address + 4 * i, offsets.address + 4 * i + 4}));
    }
  });
  if (!issue_within_ub(core, {"Scatter",
                              site,
                              Pipe::vector,
                              Family::gather,
                              {accesses.data(), targets.empty() ? 2U : 3U},
                              &flows,
                              repeats_for(values.length),
                              length}))
    return;
  for (std::uint64_t i = 0; i < targets.size(); ++i)
    std::memmove(core.ub(targets[i].begin), core.ub(src.address + i * element), element);
}

}  // namespace tilecast_sim
