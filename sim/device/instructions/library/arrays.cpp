// Runs the routines of tilecast_sim/a5/arrays.h.
#include "tilecast_sim/a5/arrays.h"

#include <bit>
#include <numeric>

#include "sim/device/instructions/library/library_call.h"
#include "sim/device/instructions/types.h"
#include "sim/device/instructions/vector/elements.h"

namespace tilecast_sim::lanewise {
namespace {

/// Each row of the result takes `kept` elements of a row of the source, and `filler` elsewhere.
struct Window {
  std::uint64_t rows;
  std::uint64_t to_pitch;
  std::uint64_t to_first;
  std::uint64_t from_pitch;
  std::uint64_t from_first;
  std::uint64_t kept;
  std::uint64_t filler;
};

void move_window(Core& core, const char* name, const Operand& dst, const Operand& src,
                 const Window& it, Site site) {
  if (it.rows == 0 || it.to_pitch == 0) return;
  const std::uint64_t element = element_width(dst.type) / 8;
  const auto size = [&](std::uint64_t pitch) {
    return std::min<std::uint64_t>(it.rows * pitch, 1U << 30) * element;
  };
  LibraryCall call(core, name, site);
  const Access& to = call.add("dst", Mode::write, *dst.tensor, size(it.to_pitch));
  const Access& from = call.add("src", Mode::read, *src.tensor, size(it.from_pitch));
  call.keep_apart_or_same(to, from, true);
  const auto target = [&](std::uint64_t row, std::uint64_t column) {
    return to.hull.begin + (row * it.to_pitch + column) * element;
  };
  const auto source = [&](std::uint64_t row) {
    return from.hull.begin + (row * it.from_pitch + it.from_first) * element;
  };
  const auto list_flows = [&](std::vector<Flow>& flows) {
    for (std::uint64_t row = 0; row < it.rows; ++row)
      add_move(flows, to, target(row, it.to_first), from, source(row), it.kept * element, element);
  };
  if (!call.issue(Family::move, 1, list_flows)) return;
  for (std::uint64_t row = 0; row < it.rows; ++row) {
    std::memmove(core.ub(target(row, it.to_first)), core.ub(source(row)), it.kept * element);
    for (std::uint64_t column = 0; column < it.to_pitch; ++column) {
      if (column < it.to_first || column >= it.to_first + it.kept)
        std::memcpy(core.ub(target(row, column)), &it.filler, element);
    }
  }
}

/// Keys that are ordered as the values are, with NaNs at the end of their sign.
Whole sort_key(Type type, const std::byte* values, std::uint64_t i) {
  if (is_integer(type)) return load_whole(type, values, i);
  const auto bits = std::bit_cast<std::int64_t>(load_real(type, values, i));
  return bits < 0 ? -(bits & INT64_MAX) : bits;
}

void reorder(std::byte* to, const std::byte* from, Type type,
             const std::vector<std::uint32_t>& order) {
  const std::uint64_t element = element_width(type) / 8;
  const std::vector<std::byte> held(from, from + order.size() * element);
  for (std::uint64_t i = 0; i < order.size(); ++i)
    std::memcpy(to + i * element, &held[order[i] * element], element);
}

/// Philox 4x32, from "Parallel random numbers: as easy as 1, 2, 3" by Salmon and others.
std::array<std::uint32_t, 4> philox_block(const std::uint32_t* key, const std::uint32_t* counter,
                                          std::uint64_t skipped, int rounds) {
  std::array<std::uint32_t, 4> x{};
  for (std::size_t i = 0; i < x.size(); ++i, skipped >>= 32) {
    skipped += counter[i];
    x[i] = static_cast<std::uint32_t>(skipped);
  }
  for (std::uint32_t round = 0; round < static_cast<std::uint32_t>(rounds); ++round) {
    const std::uint64_t a = 0xD2511F53ULL * x[0];
    const std::uint64_t b = 0xCD9E8D57ULL * x[2];
    x = {static_cast<std::uint32_t>(b >> 32) ^ x[1] ^ (key[0] + round * 0x9E3779B9U),
         static_cast<std::uint32_t>(b),
         static_cast<std::uint32_t>(a >> 32) ^ x[3] ^ (key[1] + round * 0xBB67AE85U),
         static_cast<std::uint32_t>(a)};
  }
  return x;
}

}  // namespace

void pad(const Operand& dst, const Operand& src, const Operand& filler,
         const AscendC::PadParams& params, const AscendC::tiling::PadTiling& shape, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t in_block = 8 * kBlockBytes / element_width(dst.type);
  // Rows that are whole blocks keep their length, and have their unused end replaced.
  const bool is_whole = shape.srcWidth % in_block == 0;
  const std::uint64_t kept =
      is_whole ? std::min(shape.srcOriWidth, shape.srcWidth) : shape.srcWidth;
  const std::uint64_t left = is_whole ? 0 : params.leftPad;
  const std::uint64_t pitch = is_whole ? shape.srcWidth : left + kept + params.rightPad;
  if (pitch % in_block != 0) {
    core.error(Check::bad_parameter, site,
               "Pad makes rows of {} elements, which are not whole blocks", pitch)
        .fix("choose leftPad and rightPad so that a row has a multiple of 32 bytes");
    return;
  }
  move_window(core, "Pad", dst, src,
              {shape.srcHeight, pitch, left, shape.srcWidth, 0, kept, filler.scalar}, site);
}

void unpad(const Operand& dst, const Operand& src, const AscendC::UnPadParams& params,
           const AscendC::tiling::UnPadTiling& shape, Site site) {
  Core& core = Core::enter(site);
  const std::uint64_t dropped = params.leftPad + params.rightPad;
  if (dropped > shape.srcWidth ||
      shape.srcWidth % (8 * kBlockBytes / element_width(dst.type)) != 0) {
    core.error(Check::bad_parameter, site, "UnPad drops {} elements from rows of {}", dropped,
               shape.srcWidth)
        .fix("give it rows of whole blocks, and drop no more than a row has");
    return;
  }
  const std::uint64_t kept = shape.srcWidth - dropped;
  move_window(core, "UnPad", dst, src,
              {shape.srcHeight, kept, 0, shape.srcWidth, params.leftPad, kept, 0}, site);
}

void sort_values(const Operand& dst, const Operand& dst_index, const Operand& src,
                 const Operand& src_index, bool descends, uint32_t count, Site site) {
  Core& core = Core::enter(site);
  if (count == 0) return;
  LibraryCall call(core, "Sort", site);
  const auto add = [&](const char* name, Mode mode, const Operand& it) -> const Access* {
    if (it.tensor == nullptr) return nullptr;
    return &call.add(name, mode, *it.tensor, std::uint64_t{count} * element_width(it.type) / 8);
  };
  const Access* to = add("dst", Mode::write, dst);
  const Access* to_index = add("dstIndex", Mode::write, dst_index);
  const Access* from = add("src", Mode::read, src);
  const Access* from_index = add("srcIndex", Mode::read, src_index);
  if (to_index != nullptr) call.keep_apart(*to, *to_index);
  const auto list_flows = [&](std::vector<Flow>& flows) {
    flows.push_back(flow_of(*to, to->hull, *from, from->hull));
    for (const Access* source : {from, from_index}) {
      if (to_index != nullptr && source != nullptr)
        flows.push_back(flow_of(*to_index, to_index->hull, *source, source->hull));
    }
  };
  // A radix sort makes several sweeps for each byte of a value.
  if (!call.issue(Family::gather, element_width(src.type), list_flows)) return;
  const std::byte* values = core.ub(from->hull.begin);
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) {
    return sort_key(src.type, values, i) * (descends ? -1 : 1);
  });
  reorder(core.ub(to->hull.begin), values, src.type, order);
  if (from_index != nullptr) {
    reorder(core.ub(to_index->hull.begin), core.ub(from_index->hull.begin), src_index.type, order);
  } else if (to_index != nullptr) {
    std::memcpy(core.ub(to_index->hull.begin), order.data(), to_index->hull.size());
  }
}

void philox(const Operand& dst, const uint32_t* key, const uint32_t* counter, int rounds,
            const AscendC::PhiloxRandomParams& params, Site site) {
  Core& core = Core::enter(site);
  if (params.row > 1 &&
      (params.stride % 4 != 0 || params.column % 4 != 0 || params.column > params.stride)) {
    core.error(Check::bad_parameter, site, "PhiloxRandom has column {} and stride {}",
               params.column, params.stride)
        .fix("make both multiples of 4, and the stride at least the column");
    return;
  }
  const std::uint64_t count =
      std::min<std::uint64_t>(std::uint64_t{params.row} * params.column, 1U << 30);
  if (count == 0) return;
  LibraryCall call(core, "PhiloxRandom", site);
  const Access& to = call.add("dst", Mode::write, *dst.tensor, 4 * count);
  if (!call.issue(Family::routine, 2 * rounds, [](std::vector<Flow>& /*flows*/) {})) return;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t place = i / params.column * params.stride + i % params.column;
    const std::uint32_t bits = philox_block(key, counter, place / 4, rounds)[place % 4];
    std::byte* target = core.ub(to.hull.begin + 4 * i);
    if (dst.type == Type::f32) {
      store(target, static_cast<float>(bits & 0x7FFFFF) * 0x1p-23F);
    } else {
      store(target, bits);
    }
  }
}

}  // namespace tilecast_sim::lanewise
