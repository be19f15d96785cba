// Brcb, Copy and Broadcast.
#include <bit>

#include "sim/device/instructions/lanes.h"
#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/a5/moves.h"
#include "tilecast_sim/rearrange.h"
#include "tilecast_sim/scratch_sizes.h"

namespace tilecast_sim {
namespace {

template <class T>
void fill_blocks(std::byte* ub, Rows to, std::uint64_t from) {
  for (std::uint64_t repeat = 0; repeat < to.repeats; ++repeat) {
    for (std::uint64_t byte = 0; byte < kRepeatBytes; byte += kBlockBytes, from += sizeof(T)) {
      std::array<T, kBlockBytes / sizeof(T)> block;
      block.fill(load<T>(ub + from));
      store(ub + to.at(repeat, byte), block);
    }
  }
}

/// Calls `visit(to, from, bytes)` for each stretch that is whole in both.
template <class Visit>
void for_each_piece(Rows to, Rows from, const Visit& visit) {
  const bool is_whole = to.block_stride == 1 && from.block_stride == 1;
  for (std::uint64_t repeat = 0; repeat < to.repeats; ++repeat) {
    std::uint64_t byte = 0;
    for (; !is_whole && byte + kBlockBytes <= to.bytes; byte += kBlockBytes)
      visit(to.at(repeat, byte), from.at(repeat, byte), kBlockBytes);
    if (byte < to.bytes) visit(to.at(repeat, byte), from.at(repeat, byte), to.bytes - byte);
  }
}

bool reads_own_results(const Rows& to, const Rows& from) {
  RangeMap<bool> written;
  bool found = false;
  for_each_piece(to, from, [&](std::uint64_t target, std::uint64_t source, std::uint64_t bytes) {
    if (target != source) written.assign({target, target + bytes}, true);
    found = found || written.find({source, source + bytes});
  });
  return found;
}

void copy_rows(Core& core, const Local& dst, const Local& src, const Rows& to, const Rows& from,
               std::uint32_t element, Site site) {
  if (to.bytes == 0 || to.repeats == 0) return;
  if (to.block_stride == 0 && to.bytes > kBlockBytes) {
    core.error(Check::bad_parameter, site,
               "Copy has a block stride of 0 for its result, which is undefined")
        .fix("set dstStride to 1: CopyRepeatParams starts with 0");
    return;
  }
  const RowsOperand result(core, "dst", Mode::write, dst, to);
  const RowsOperand source(core, "src", Mode::read, src, from);
  const std::array accesses = {result.access(), source.access()};
  if (accesses[0].hull.meets(accesses[1].hull) && accesses[0].allowed.meets(accesses[1].allowed) &&
      is_readable(accesses[0]) && reads_own_results(to, from))
    report_overlap(core, "Copy", accesses[0], accesses[1], site);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for_each_piece(to, from, [&](std::uint64_t target, std::uint64_t origin, std::uint64_t bytes) {
      add_move(list, accesses[0], target, accesses[1], origin, bytes, element);
    });
  });
  if (!issue_within_ub(core, {"Copy", site, Pipe::vector, Family::move, accesses, &flows,
                              to.repeats * repeats_for(to.bytes), to.repeats * to.bytes / element,
                              1, core.registers.counter_mode}))
    return;
  for_each_piece(
      to, from, [ub = core.ub(0)](std::uint64_t target, std::uint64_t origin, std::uint64_t bytes) {
        std::memmove(ub + target, ub + origin, bytes);
      });
}

/// How many lanes are on, if they are the first ones.
std::optional<std::uint64_t> leading_lanes(const Extent& extent) {
  if (extent.is_count) return extent.count;
  const auto [low, high] = extent.mask;
  if ((low & (low + 1)) != 0 || (high & (high + 1)) != 0 || (high != 0 && ~low != 0))
    return std::nullopt;
  return std::popcount(low) + std::popcount(high);
}

bool check_shapes(Core& core, Matrix to, Matrix from, std::int32_t axis, std::uint32_t element,
                  Site site) {
  const bool is_same = to.rows == from.rows && to.columns == from.columns;
  if (is_same || (from.rows == 1 && from.columns == 1)) return true;
  if (axis == 0 ? from.rows != 1 || from.columns != to.columns
                : from.columns != 1 || from.rows != to.rows) {
    core.error(Check::bad_parameter, site,
               "Broadcast cannot make [{}, {}] from [{}, {}] along axis {}", to.rows, to.columns,
               from.rows, from.columns, axis)
        .fix("the source has length 1 along the axis, and the result's length along the other");
    return false;
  }
  if (axis == 1 || to.columns * element % kBlockBytes == 0) return true;
  core.error(Check::bad_parameter, site,
             "Broadcast along axis 0 has rows of {} bytes, which must be a multiple of 32",
             to.columns * element)
      .fix("pad the rows, or use Gather");
  return false;
}

/// The space holds all that the routine touches, but is below the vendor's minimum.
void warn_of_division(Core& core, std::uint32_t least, Site site) {
  core.warning(Check::bad_parameter, site,
               "Broadcast has less than {} bytes of temporary space, so the vendor's routine "
               "divides by zero",
               least)
      .fix("give it the larger of the two sizes from GetBroadCastMaxMinTmpSize");
}

void spread(std::byte* target, const std::byte* source, Matrix to, Matrix from,
            std::uint64_t element) {
  const std::uint64_t row_bytes = to.columns * element;
  const std::uint64_t given = from.columns * element;
  for (std::uint64_t row = 0; row < to.rows; ++row, target += row_bytes) {
    std::memmove(target, source + (from.rows == 1 ? 0 : row * given), given);
    for (std::uint64_t done = given; done < row_bytes; done *= 2)
      std::memcpy(target + done, target, std::min(done, row_bytes - done));
  }
}

}  // namespace

void brcb(const Local& dst, const Local& src, uint32_t element, int64_t repeats,
          const AscendC::BrcbRepeatParams& params, Site site) {
  Core& core = Core::enter(site);
  const Rows to = {dst.address, kRepeatBytes, narrow_repeats(core, repeats, "Brcb", site),
                   params.dstBlkStride, params.dstRepStride};
  core.registers.set_mask({~0ULL, ~0ULL}, {"Brcb", site});
  if (to.repeats == 0) return;
  if (to.block_stride == 0) {
    core.error(Check::bad_parameter, site,
               "Brcb has a block stride of 0 for its result, which is undefined")
        .fix("a dense result has the strides {1, 8}");
  }
  const RowsOperand result(core, "dst", Mode::write, dst, to);
  const Bursts from = {src.address, to.repeats * 8 * element};
  const std::array accesses = {result.access(), core.access("src", Mode::read, src, {&from, 1})};
  forbid_overlap(core, "Brcb", accesses[0], accesses[1], site);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    const std::uint64_t run = to.block_stride == 1 ? 8 : 1;
    for (std::uint64_t i = 0; i < 8 * to.repeats; i += run)
      list.push_back({&accesses[0], 8 * to.at(i / 8, i % 8 * kBlockBytes), 8 * kBlockBytes,
                      &accesses[1], 8 * (src.address + i * element), 8ULL * element, run});
  });
  if (!issue_within_ub(core, {"Brcb", site, Pipe::vector, Family::brcb, accesses, &flows,
                              to.repeats, to.repeats * kRepeatBytes / element}))
    return;
  constexpr std::array kFills = {fill_blocks<std::uint8_t>, fill_blocks<std::uint16_t>,
                                 fill_blocks<std::uint32_t>, fill_blocks<std::uint64_t>};
  kFills.at(std::countr_zero(element))(core.ub(0), to, src.address);
}

void copy_lanes(const Local& dst, const Local& src, uint32_t element, const Lanes& lanes,
                const AscendC::CopyRepeatParams& params, Site site) {
  constexpr std::uint32_t kLongestStride = 4095;
  Core& core = Core::enter(site);
  if (std::max(params.dstRepeatSize, params.srcRepeatSize) > kLongestStride) {
    core.error(Check::bad_parameter, site, "Copy has repeat strides {} and {}, but the most is {}",
               params.dstRepeatSize, params.srcRepeatSize, kLongestStride)
        .fix("these strides count 32-byte blocks");
    return;
  }
  const Extent extent = take_lanes(core, lanes, 8 * element, "Copy", site);
  if (const auto count = leading_lanes(extent)) {
    // Unlike other instructions, in counter mode it takes that many elements in every repeat.
    const std::uint64_t repeats =
        extent.is_count ? narrow_repeats(core, lanes.repeats, "Copy", site) : extent.repeats;
    const std::uint64_t bytes = extent.is_count
                                    ? *count * element
                                    : std::min<std::uint64_t>(*count * element, kRepeatBytes);
    copy_rows(core, dst, src, {dst.address, bytes, repeats, params.dstStride, params.dstRepeatSize},
              {src.address, bytes, repeats, params.srcStride, params.srcRepeatSize}, element, site);
    return;
  }
  Walk walk(core,
            {{"dst", Mode::write, dst, 8 * element, params.dstStride, params.dstRepeatSize},
             {"src", Mode::read, src, 8 * element, params.srcStride, params.srcRepeatSize}},
            extent);
  if (!walk.issue("Copy", Family::move, site)) return;
  walk.for_each_run([&](const Walk::Run& run) {
    std::memmove(walk.data<std::byte>(run, 0), walk.data<std::byte>(run, 1), run.count * element);
  });
}

void broadcast(const Local& dst, const Local& src, uint32_t element, Matrix to, Matrix from,
               int32_t axis, const Local* scratch, Site site) {
  Core& core = Core::enter(site);
  if (core.architecture().has_vector_registers) {
    AscendC::BroadcastTiling tiling;
    plan_broadcast(2, -1, std::array{to.rows, to.columns}.data(),
                   std::array{from.rows, from.columns}.data(), tiling, site);
    return broadcast(dst, src, element, tiling, site);
  }
  if (!check_shapes(core, to, from, axis, element, site) || to.rows == 0 || to.columns == 0) return;
  const std::uint64_t count =
      std::min<std::uint64_t>(std::uint64_t{to.rows} * to.columns, 1ULL << 40);
  const std::uint64_t row_bytes = std::uint64_t{to.columns} * element;
  // A column goes through Brcb, Copy and for ragged rows GatherMask. Bytes go through half.
  const bool is_column = from.rows != 1 && from.columns != to.columns;
  const std::uint32_t passes = (!is_column                     ? 1
                                : row_bytes % kBlockBytes == 0 ? 2
                                                               : 3) +
                               (element == 1 ? 2 : 0);
  const Bursts written = {dst.address, count * element};
  const Bursts read = {src.address,
                       std::min(std::uint64_t{from.rows} * from.columns, count) * element};
  std::array<Access, 3> accesses = {core.access("dst", Mode::write, dst, {&written, 1}),
                                    core.access("src", Mode::read, src, {&read, 1})};
  forbid_overlap(core, "Broadcast", accesses[0], accesses[1], site);
  Bursts spoilt{};
  std::uint32_t most = 0;
  std::uint32_t least = 0;
  broadcast_scratch_sizes(std::int64_t{from.rows} * from.columns, to.rows, to.columns, is_column,
                          element, most, least);
  const bool has_scratch = least != 0;
  if (has_scratch) {
    const std::optional<Local> space =
        find_scratch(core, scratch, std::min(least, most), "Broadcast", site);
    if (!space) return;
    spoilt = {space->address, std::min<std::uint64_t>(space->end - space->address, most)};
    if (space->end - space->address < least) warn_of_division(core, least, site);
    accesses[2] = core.access("sharedTmpBuffer", Mode::write, *space, {&spoilt, 1});
    for (const std::size_t i : {0, 1})
      forbid_overlap(core, "Broadcast", accesses[i], accesses[2], site);
  }
  const FlowsBy flows([&](std::vector<Flow>& list) {
    for (std::uint64_t row = 0; row < to.rows; ++row) {
      list.push_back({&accesses[0], 8 * (dst.address + row * row_bytes),
                      8 * row_bytes / from.columns, &accesses[1],
                      8 * (src.address + row % from.rows * from.columns * element), 8ULL * element,
                      from.columns});
    }
    if (has_scratch) list.push_back(undefined(accesses[2], spoilt.hull()));
  });
  // The scalar unit reads a source of one element.
  if (read.length == element && count != 1)
    order_inside(core, {Pipe::vector, Pipe::scalar}, "Broadcast", site);
  core.registers.reset_mask({"Broadcast", site});
  if (issue_within_ub(core, {"Broadcast",
                             site,
                             Pipe::vector,
                             Family::move,
                             {accesses.data(), has_scratch ? 3U : 2U},
                             &flows,
                             repeats_for(written.length),
                             count,
                             passes,
                             false,
                             has_scratch}))
    spread(core.ub(dst.address), core.ub(src.address), to, from, element);
}

}  // namespace tilecast_sim
