#include "tilecast_sim/sort.h"

#include <bit>
#include <cmath>

#include "sim/device/instructions/library/library_call.h"

namespace tilecast_sim {
namespace {

constexpr std::uint64_t kPairBytes = 8;
constexpr std::uint64_t kIndexBytes = 4;
constexpr std::uint64_t kPairsInRepeat = 32;
constexpr std::uint64_t kLongestList = 4095;

/// A score and its index, and where they came from.
struct Ranked {
  double score;
  std::uint32_t index;
  const Access* score_source;
  Range score_bytes;
  const Access* index_source;
  std::uint64_t index_address;
};

Ranked ranked_at(const Reals& score, const Access& score_source, std::uint64_t index_address,
                 const Access& index_source) {
  return {score.get(0),  load<std::uint32_t>(score.core.ub(index_address)),
          &score_source, score.bytes(0, 1),
          &index_source, index_address};
}

bool outranks(const Ranked& a, const Ranked& b) {
  return a.score > b.score || (std::isnan(a.score) && !std::isnan(b.score));
}

/// Writes `pairs` to `dst`, as lists of `length`. Any score of a list decides all its order.
void issue_pairs(LibraryCall& call, const Core& core, Type type, const Access& dst,
                 const std::vector<Ranked>& pairs, std::uint64_t length, std::uint32_t passes) {
  const auto place = [&](std::uint64_t i) { return dst.hull.begin + i * kPairBytes; };
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for (std::uint64_t i = 0; i < pairs.size(); ++i) {
      const Ranked& pair = pairs[i];
      const std::uint64_t first = i - i % length;
      flows.push_back(flow_of(dst, {place(first), place(first + length)}, *pair.score_source,
                              pair.score_bytes));
      add_move(flows, dst, place(i) + kIndexBytes, *pair.index_source, pair.index_address,
               kIndexBytes, kIndexBytes);
    }
  };
  if (!call.issue(Family::reduce, passes, list_flows)) return;
  for (std::uint64_t i = 0; i < pairs.size(); ++i) {
    store(core.ub(place(i)), std::uint64_t{pairs[i].index} << 32);
    Reals{core, type, place(i)}.set(0, pairs[i].score);
  }
}

/// The lists of a merge. Each repeat finds them one total length further on.
struct MergeLists {
  std::uint64_t count = 0;
  std::array<std::uint64_t, 4> lengths{};
  std::array<const Access*, 4> sources{};
  std::uint64_t total = 0;
};

bool may_merge(Core& core, const Local* lists, const AscendC::MrgSort4Info& info,
               std::uint64_t repeats, Site site) {
  const auto refuse = [&](const char* fault, const char* fix) {
    core.error(Check::bad_parameter, site, "MrgSort {}", fault).fix(fix);
    return false;
  };
  if (info.validBit != 3 && info.validBit != 7 && info.validBit != 15)
    return refuse("has a validBit other than 3, 7 or 15", "set the low bit for each list in use");
  const std::uint64_t first = info.elementLengths[0];
  bool can_repeat = info.validBit == 15 && !info.ifExhaustedSuspension;
  for (int i = 0; i < std::popcount(info.validBit); ++i) {
    if (info.elementLengths[i] > kLongestList)
      return refuse("has a list of more than 4095 scores", "split it into shorter lists");
    can_repeat = can_repeat && info.elementLengths[i] == first &&
                 lists[i].address == lists[0].address + i * first * kPairBytes;
  }
  return repeats <= 1 || can_repeat ||
         refuse("repeats over lists that are not four, equal, adjacent and merged to their end",
                "make a call for each merge");
}

/// Appends one repeat's result, and gives how many came from each list.
std::array<std::uint64_t, 4> merge_once(const Core& core, Type type, const MergeLists& lists,
                                        std::uint64_t repeat, bool stops_early,
                                        std::vector<Ranked>& merged) {
  std::array<std::uint64_t, 4> taken{};
  for (std::uint64_t done = 0; done < lists.total; ++done) {
    Ranked best{};
    std::uint64_t best_list = lists.count;
    for (std::uint64_t i = 0; i < lists.count; ++i) {
      if (taken[i] == lists.lengths[i]) continue;
      const Access& source = *lists.sources[i];
      const std::uint64_t at = source.hull.begin + (repeat * lists.total + taken[i]) * kPairBytes;
      const Ranked head = ranked_at({core, type, at}, source, at + kIndexBytes, source);
      if (best_list != lists.count && !outranks(head, best)) continue;
      best = head;
      best_list = i;
    }
    merged.push_back(best);
    if (++taken[best_list] == lists.lengths[best_list] && stops_early) break;
  }
  return taken;
}

}  // namespace

void sort_scores(const char* name, Type type, const Local& dst, const Local& scores,
                 const Local& indexes, const Local* scratch, int32_t repeats, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t count = narrow_repeats(core, repeats, name, site) * kPairsInRepeat;
  if (count == 0) return;
  const std::uint64_t width = Reals{core, type, 0}.width();
  LibraryCall call(core, name, site);
  const Access& to = call.add("dst", Mode::write, dst, count * kPairBytes);
  const Access& from = call.add("src0", Mode::read, scores, count * width);
  const Access& labels = call.add("src1", Mode::read, indexes, count * kIndexBytes);
  if (scratch != nullptr && !call.borrow(scratch, count * kPairBytes, 0)) return;
  const std::uint64_t length = scratch != nullptr ? count : kPairsInRepeat;
  std::vector<Ranked> pairs;
  for (std::uint64_t i = 0, readable = call.can_read() ? count : 0; i < readable; ++i) {
    pairs.push_back(ranked_at({core, type, scores.address + i * width}, from,
                              indexes.address + i * kIndexBytes, labels));
    if (pairs.size() % length == 0) std::stable_sort(pairs.end() - length, pairs.end(), outranks);
  }
  // A round of merging makes the lists four times as long, and is copied back.
  issue_pairs(call, core, type, to, pairs, length, 1 + std::bit_width(length / kPairsInRepeat));
}

void merge_lists(Type type, const Local& dst, const Local* lists, const AscendC::MrgSort4Info& info,
                 int32_t repeats, uint32_t* taken, Site site) {
  Core& core = Core::enter(site);
  if (taken != nullptr) std::fill_n(taken, 4, 0);
  const std::uint64_t rounds = narrow_repeats(core, repeats, "MrgSort", site);
  if (rounds == 0 || !may_merge(core, lists, info, rounds, site)) return;
  MergeLists from = {.count = static_cast<std::uint64_t>(std::popcount(info.validBit))};
  for (std::uint64_t i = 0; i < from.count; ++i)
    from.total += from.lengths[i] = info.elementLengths[i];
  if (from.total == 0) return;

  LibraryCall call(core, "MrgSort", site);
  for (std::uint64_t i = 0; i < from.count; ++i) {
    if (from.lengths[i] == 0) continue;
    const std::uint64_t bytes = ((rounds - 1) * from.total + from.lengths[i]) * kPairBytes;
    Access& source =
        call.add(std::array{"src1", "src2", "src3", "src4"}[i], Mode::read, lists[i], bytes);
    source.alignment = kPairBytes;
    from.sources[i] = &source;
  }
  std::vector<Ranked> merged;
  for (std::uint64_t repeat = 0; repeat < rounds && call.can_read(); ++repeat) {
    const auto counts = merge_once(core, type, from, repeat, info.ifExhaustedSuspension, merged);
    if (taken != nullptr) std::ranges::copy(counts, taken);
  }
  const std::uint64_t count = merged.empty() ? rounds * from.total : merged.size();
  const Access& to = call.add("dst", Mode::write, dst, count * kPairBytes);
  for (const Access* source : from.sources) {
    if (source != nullptr) call.keep_apart(to, *source);
  }
  issue_pairs(call, core, type, to, merged, count / rounds, 1);
}

void split_list(Type type, const Local& scores, const Local& indexes, const Local& list,
                int32_t repeats, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t count = narrow_repeats(core, repeats, "Extract", site) * kPairsInRepeat;
  if (count == 0) return;
  const std::uint64_t width = Reals{core, type, 0}.width();
  LibraryCall call(core, "Extract", site);
  const Access& from = call.add("sorted", Mode::read, list, count * kPairBytes);
  const Access& values = call.add("dstValue", Mode::write, scores, count * width);
  const Access& labels = call.add("dstIndex", Mode::write, indexes, count * kIndexBytes);
  call.keep_apart(values, labels);
  // As on the card, all the scores move before the indexes do.
  const auto for_each_move = [&](const auto& move) {
    for (std::uint64_t i = 0; i < count; ++i)
      move(values, scores.address + i * width, list.address + i * kPairBytes, width);
    for (std::uint64_t i = 0; i < count; ++i) {
      move(labels, indexes.address + i * kIndexBytes, list.address + i * kPairBytes + kIndexBytes,
           kIndexBytes);
    }
  };
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for_each_move([&](const Access& to, auto target, auto source, auto bytes) {
      add_move(flows, to, target, from, source, bytes, bytes);
    });
  };
  if (!call.issue(Family::gather_mask, 2, list_flows)) return;
  for_each_move([&](const Access& /*to*/, auto target, auto source, auto bytes) {
    std::memmove(core.ub(target), core.ub(source), bytes);
  });
}

}  // namespace tilecast_sim
