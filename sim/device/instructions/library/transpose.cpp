// Transpose and TransDataTo5HD.
#include <bitset>

#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/rearrange.h"

namespace tilecast_sim {
namespace {

constexpr std::size_t kRows = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
using Params = AscendC::TransDataTo5HDParams;

/// The 16 blocks that each repeat reads, or writes.
struct Side {
  std::array<std::uint64_t, kRows> rows;  ///< In the first repeat.
  std::uint64_t pitch;
  std::uint64_t bytes;  ///< Of each block. Only half is used for 8-bit types.
  std::array<Bursts, kRows> bursts;

  Side(const Local* list, std::uint32_t element, bool high_half, std::uint64_t stride,
       std::uint64_t repeats)
      : pitch(stride * kBlockBytes), bytes(element == 1 ? kBlockBytes / 2 : kBlockBytes) {
    // The card adds the stride even before a lone repeat.
    const std::uint64_t shift =
        (repeats == 1 ? pitch : 0) + (element == 1 && high_half ? bytes : 0);
    for (std::size_t i = 0; i < kRows; ++i) rows[i] = list[i].address + shift;
  }

  /// Rows of one buffer share an access, since the checks pay for each.
  void add_accesses(const Core& core, const char* name, Mode mode, const Local* list,
                    std::uint64_t repeats, std::vector<Access>& accesses) {
    std::size_t used = 0;
    for (std::size_t row = 0; row < kRows;) {
      const std::size_t first = used;
      const Local* tensor = &list[row];
      for (; row < kRows && list[row].buffer == tensor->buffer && list[row].begin == tensor->begin;
           ++row) {
        if (list[row].address % kBlockBytes != 0) tensor = &list[row];
        if (used > first && bursts[used - 1].begin + bursts[used - 1].length == rows[row]) {
          bursts[used - 1].length += bytes;
        } else {
          bursts[used++] = {rows[row], bytes, repeats, pitch};
        }
      }
      accesses.push_back(core.access(name, mode, *tensor, {&bursts[first], used - first}));
      accesses.back().repeat_stride = pitch / kBlockBytes;
    }
  }
};

template <class T>
void transpose_tiles(std::byte* ub, const Side& to, const Side& from, std::uint64_t repeats) {
  constexpr std::size_t kColumns = sizeof(T) == 4 ? 8 : 16;
  for (std::uint64_t repeat = 0; repeat < repeats; ++repeat) {
    std::array<T, kRows * kColumns> in;
    std::array<T, kRows * kColumns> out;
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(&in[row * kColumns], ub + from.rows[row] + repeat * from.pitch,
                  kColumns * sizeof(T));
    for (std::size_t row = 0; row < kRows; ++row) {
      for (std::size_t column = 0; column < kColumns; ++column)
        out[column * kRows + row] = in[row * kColumns + column];
    }
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(ub + to.rows[row] + repeat * to.pitch, &out[row * kColumns],
                  kColumns * sizeof(T));
  }
}

/// Whether a repeat reads what an earlier one wrote. Both sides must lie within UB.
bool reads_own_results(const Side& to, const Side& from, std::uint64_t repeats) {
  constexpr std::uint64_t kHalfBlock = kBlockBytes / 2;
  std::bitset<kMostUbBytes / kHalfBlock> written;
  for (std::uint64_t repeat = 0; repeat < repeats; ++repeat) {
    for (const std::uint64_t row : from.rows) {
      if (written[(row + repeat * from.pitch) / kHalfBlock]) return true;
    }
    for (const std::uint64_t row : to.rows) written[(row + repeat * to.pitch) / kHalfBlock] = true;
  }
  return false;
}

const Access& holder(std::span<const Access> accesses, const Local& row) {
  return *std::ranges::find_if(accesses, [&](const Access& access) {
    return access.tensor.buffer == row.buffer && access.tensor.begin == row.begin;
  });
}

void transpose_lists(Core& core, const char* name, const Local* dst, const Local* src,
                     std::uint32_t element, const Params& params, Site site) {
  const std::uint64_t repeats = params.repeatTimes;
  if (repeats == 0) return;
  Side to(dst, element, params.dstHighHalf, params.dstRepStride, repeats);
  Side from(src, element, params.srcHighHalf, params.srcRepStride, repeats);
  std::vector<Access> accesses;
  accesses.reserve(2);
  to.add_accesses(core, "dst", Mode::write, dst, repeats, accesses);
  const std::size_t results = accesses.size();
  from.add_accesses(core, "src", Mode::read, src, repeats, accesses);
  if (repeats > 1 && std::ranges::all_of(accesses, is_readable) &&
      reads_own_results(to, from, repeats))
    report_overlap(core, name, accesses.front(), accesses.back(), site);
  const std::uint64_t columns = from.bytes / element;
  const FlowsBy flows([&](std::vector<Flow>& list) {
    // Of two results that go to one place, such as unwanted rows, the later one stays.
    for (std::size_t out = 0; out < kRows; ++out) {
      if (std::find(to.rows.begin() + out + 1, to.rows.end(), to.rows[out]) != to.rows.end())
        continue;
      const Access& result = holder(std::span(accesses).first(results), dst[out]);
      for (std::uint64_t lane = 0; lane < columns; ++lane) {
        const std::uint64_t place = out * columns + lane;
        const Access& source = holder(std::span(accesses).subspan(results), src[place % kRows]);
        for (std::uint64_t repeat = 0; repeat < repeats; ++repeat) {
          list.push_back(
              {&result, 8 * (to.rows[out] + repeat * to.pitch + lane * element), 8ULL * element,
               &source,
               8 * (from.rows[place % kRows] + repeat * from.pitch + place / kRows * element),
               8ULL * element, 1});
        }
      }
    }
  });
  if (!issue_within_ub(core, {name, site, Pipe::vector, Family::transpose, accesses, &flows,
                              repeats, repeats * kRows * columns}))
    return;
  (element == 1   ? transpose_tiles<std::uint8_t>
   : element == 2 ? transpose_tiles<std::uint16_t>
                  : transpose_tiles<std::uint32_t>)(core.ub(0), to, from, repeats);
}

std::array<Local, kRows> rows_of(Local tile) {
  std::array<Local, kRows> rows;
  for (Local& row : rows) {
    row = tile;
    tile.address += kBlockBytes;
  }
  return rows;
}

std::array<Local, kRows> rows_at(const Core& core, const std::uint64_t* addresses) {
  std::array<Local, kRows> rows;
  for (std::size_t i = 0; i < kRows; ++i) {
    const std::uint64_t address = static_cast<std::uint32_t>(addresses[i]);
    const Buffer* buffer = core.buffers.at({address, address + 1});
    rows[i] = buffer != nullptr ? buffer->place : Local{0, 0, core.ub().size(), Local::kByHand};
    rows[i].address = address;
  }
  return rows;
}

}  // namespace

void transpose(const Local& dst, const Local& src, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t apart =
      std::max(dst.address, src.address) - std::min(dst.address, src.address);
  if (apart != 0 && apart < kRows * kBlockBytes && dst.begin == src.begin) {
    core.error(Check::bad_parameter, site, "Transpose has dst and src overlapping in part")
        .fix("let them coincide exactly, or not at all");
  }
  transpose_lists(core, "Transpose", rows_of(dst).data(), rows_of(src).data(), 2, {}, site);
}

void transpose(const Local* dst, const Local* src, uint32_t element, const Params& params,
               Site site) {
  transpose_lists(Core::enter(site), "TransDataTo5HD", dst, src, element, params, site);
}

void transpose(const uint64_t* dst, const uint64_t* src, uint32_t element, const Params& params,
               Site site) {
  Core& core = Core::enter(site);
  transpose_lists(core, "TransDataTo5HD", rows_at(core, dst).data(), rows_at(core, src).data(),
                  element, params, site);
}

}  // namespace tilecast_sim
