#include "tilecast_sim/top_k.h"

#include <numeric>

#include "sim/device/instructions/library/library_call.h"

namespace tilecast_sim {
namespace {

bool has_good_ranking(Core& core, const TopKCall& it, Site site) {
  const auto [rows, inner, n] = it.shape;
  if (rows >= 1 && it.k >= 1 && it.k <= n && n <= inner && inner % 32 == 0 &&
      inner <= (it.is_small ? 32 : 4096))
    return true;
  core.error(Check::bad_parameter, site, "TopK has k = {}, outter = {}, inner = {} and n = {}",
             it.k, rows, inner, n)
      .fix(
          "keep 1 <= k <= n <= inner, where inner is a multiple of 32 up to 4096, or 32 in "
          "TOPK_NSMALL");
  return false;
}

/// The columns of a row from the best down. As on the card, the padding takes part.
std::vector<std::uint32_t> ranked_columns(const TopKCall& it, const Reals& x, std::uint64_t first) {
  std::vector<double> scores(it.shape.inner);
  for (std::size_t i = 0; i < scores.size(); ++i)
    scores[i] = it.is_largest ? x.get(first + i) : -x.get(first + i);
  std::vector<std::uint32_t> columns(scores.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, [&](std::uint32_t a, std::uint32_t b) {
    return scores[a] > scores[b] || (std::isnan(scores[a]) && !std::isnan(scores[b]));
  });
  return columns;
}

}  // namespace

void top_k(const TopKCall& it, Site site) {
  Core& core = Core::enter(site);
  if (!has_good_ranking(core, it, site)) return;
  const Reals x = {core, it.type, it.src.address};
  const Reals y = {core, it.type, it.values.address};
  const std::uint64_t rows = it.shape.outter;
  const std::uint64_t inner = it.shape.inner;
  const std::uint64_t k = it.k;
  const std::uint64_t value_pitch = it.is_small ? k : round_up(k, kBlockBytes / x.width());
  const std::uint64_t index_pitch = it.is_small ? k : round_up(k, std::uint64_t{8});
  const std::uint64_t given_pitch = it.is_small ? inner : 0;  // Or else all rows share one list.
  LibraryCall call(core, "TopK", site);
  const Access& src = call.add("src", Mode::read, it.src, rows * inner * x.width());
  const Access& values =
      call.add("dstValue", Mode::write, it.values, ((rows - 1) * value_pitch + k) * x.width());
  const Access& indexes =
      call.add("dstIndex", Mode::write, it.indexes, ((rows - 1) * index_pitch + k) * 4);
  call.keep_apart(values, indexes);
  const Access* given = nullptr;
  if (it.src_indexes != nullptr)
    given =
        &call.add("srcIndex", Mode::read, *it.src_indexes, ((rows - 1) * given_pitch + inner) * 4);
  const Access* finished = nullptr;
  if (it.finished != nullptr) finished = &call.add("finish", Mode::read, *it.finished, rows);
  const std::uint64_t least =
      top_k_scratch(rows, inner, it.is_small, given != nullptr, it.is_largest ? 0 : x.width());
  if (!call.borrow(it.scratch, least, least)) return;
  const auto index_at = [&](std::uint64_t row) {
    return it.indexes.address + 4 * row * index_pitch;
  };
  const auto given_at = [&](std::uint64_t row, std::uint64_t column) {
    return given->hull.begin + 4 * (row * given_pitch + column);
  };
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for (std::uint64_t row = 0; row < rows; ++row) {
      const Range source = x.bytes(row * inner, inner);
      const Range places = {index_at(row), index_at(row) + 4 * k};
      flows.push_back(flow_of(values, y.bytes(row * value_pitch, k), src, source));
      flows.push_back(flow_of(indexes, places, src, source));
      if (finished != nullptr) {
        const std::uint64_t flag = finished->hull.begin + row;
        flows.push_back(flow_of(indexes, places, *finished, {flag, flag + 1}));
      }
      if (given == nullptr) continue;
      const std::vector<std::uint32_t> columns = ranked_columns(it, x, row * inner);
      for (std::uint64_t i = 0; i < k; ++i)
        add_move(flows, indexes, places.begin + 4 * i, *given, given_at(row, columns[i]), 4, 4);
    }
  };
  if (!call.issue(Family::compare, it.is_small ? 8 : 16, list_flows)) return;
  std::vector<double> best(k);
  for (std::uint64_t row = 0; row < rows; ++row) {
    std::vector<std::uint32_t> columns = ranked_columns(it, x, row * inner);
    const bool is_over = finished != nullptr && *core.ub(finished->hull.begin + row) != std::byte{};
    for (std::uint64_t i = 0; i < k; ++i) {
      best[i] = x.get(row * inner + columns[i]);
      if (given != nullptr) columns[i] = load<std::uint32_t>(core.ub(given_at(row, columns[i])));
      if (is_over) columns[i] = it.shape.n;
    }
    for (std::uint64_t i = 0; i < k; ++i) y.set(row * value_pitch + i, best[i]);
    std::memcpy(core.ub(index_at(row)), columns.data(), 4 * k);
  }
}

}  // namespace tilecast_sim
