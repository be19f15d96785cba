// NDDMA: a copy from GM to UB with a stride and padding for each of up to five axes.
#include <cstring>

#include "sim/device/instructions/lattice.h"
#include "sim/device/machine/core.h"
#include "tilecast_sim/a5/copies.h"

namespace tilecast_sim {
namespace {

constexpr std::size_t kMostNdAxes = 5;

/// The innermost first, with strides in elements. Those that are not used have the size 1.
using NdAxes = std::array<CopyAxis, kMostNdAxes>;

struct NdCopy {
  std::uint32_t element;
  NdAxes axes;
  std::array<std::uint64_t, kMostNdAxes> left{};
  std::array<std::uint64_t, kMostNdAxes> right{};

  NdAxes padded() const {
    NdAxes all = axes;
    for (std::size_t i = 0; i < kMostNdAxes; ++i) all[i].size += left[i] + right[i];
    return all;
  }

  /// Of the first element that is not padding, in bytes.
  std::uint64_t offset() const {
    std::uint64_t elements = 0;
    for (std::size_t i = 0; i < kMostNdAxes; ++i) elements += left[i] * axes[i].destination_stride;
    return elements * element;
  }

  bool has_padding() const { return left != decltype(left){} || right != decltype(right){}; }
};

NdCopy nd_copy_of(const NdTransfer& given) {
  const auto padding = [](std::uint16_t for_all, std::uint8_t own) {
    return for_all == AscendC::NdDmaConfig::unsetPad ? own : for_all;
  };
  NdCopy copy = {given.element, {}};
  copy.axes.fill({1, 0, 0});
  for (std::size_t i = 0; i < given.rank; ++i) {
    copy.axes[i] = {given.sizes[i], given.source_strides[i], given.destination_strides[i]};
    copy.left[i] = padding(given.config.loopLpSize, given.left[i]);
    copy.right[i] = padding(given.config.loopRpSize, given.right[i]);
  }
  return copy;
}

bool fields_fit(Core& core, const NdCopy& copy, Site site) {
  const auto fits = [&](const char* field, std::size_t axis, std::uint64_t value, int bits) {
    if (value >> bits == 0) return true;
    core.error(Check::bad_parameter, site, "DataCopy has {}[{}] = {}, which must be below 2^{}",
               field, axis, value, bits)
        .fix("NDDMA counts in elements, and takes no negative stride");
    return false;
  };
  const NdAxes padded = copy.padded();
  for (std::size_t i = 0; i < kMostNdAxes; ++i) {
    const CopyAxis& axis = copy.axes[i];
    if (axis.size == 0) {
      core.warning(Check::bad_parameter, site, "DataCopy copies nothing, since loopSize[{}] is 0",
                   i)
          .fix("give an axis that is not used the size 1");
      return false;
    }
    if (!fits("loopSize", i, axis.size, 20)) return false;
    // A stride that is never taken does no harm.
    if (axis.size > 1 && !fits("loopSrcStride", i, axis.source_stride, 40)) return false;
    if (padded[i].size > 1 && !fits("loopDstStride", i, axis.destination_stride, 20)) return false;
  }
  return true;
}

Lattice lattice_of(std::uint64_t begin, std::uint32_t element, const NdAxes& axes,
                   std::uint64_t CopyAxis::*stride) {
  Lattice lattice(begin, element);
  for (const CopyAxis& axis : axes) lattice.repeat(axis.size, axis.*stride * element);
  return lattice;
}

/// The same moves with the longest rows: in the order of the destination, and merged.
NdAxes in_long_rows(NdAxes axes) {
  std::ranges::sort(axes, {}, [](const CopyAxis& axis) {
    return axis.size == 1 ? ~std::uint64_t{0} : axis.destination_stride;
  });
  std::size_t last = 0;
  for (std::size_t i = 1; i < kMostNdAxes; ++i) {
    const CopyAxis axis = std::exchange(axes[i], {1, 0, 0});
    CopyAxis& inner = axes[last];
    if (axis.source_stride == inner.size * inner.source_stride &&
        axis.destination_stride == inner.size * inner.destination_stride) {
      inner.size *= axis.size;
    } else {
      axes[++last] = axis;
    }
  }
  return axes;
}

/// Calls `visit(to, from)` with the offsets of each row, in elements.
template <class Visit>
void for_each_nd_row(const NdAxes& axes, const Visit& visit) {
  std::array<std::uint64_t, kMostNdAxes> index{};
  std::uint64_t to = 0;
  std::uint64_t from = 0;
  for (std::size_t moved = 0; moved < kMostNdAxes;) {
    visit(to, from);
    for (moved = 1; moved < kMostNdAxes; ++moved) {
      const CopyAxis& axis = axes[moved];
      to += axis.destination_stride;
      from += axis.source_stride;
      if (++index[moved] < axis.size) break;
      index[moved] = 0;
      to -= axis.size * axis.destination_stride;
      from -= axis.size * axis.source_stride;
    }
  }
}

template <std::size_t kSize>
void move_nd_rows(std::byte* to, const std::byte* from, const NdAxes& axes) {
  const CopyAxis row = axes[0];
  for_each_nd_row(axes, [=](std::uint64_t to_offset, std::uint64_t from_offset) {
    std::byte* target = to + to_offset * kSize;
    const std::byte* source = from + from_offset * kSize;
    if (row.destination_stride == 1 && row.source_stride == 1) {
      std::memcpy(target, source, row.size * kSize);
      return;
    }
    for (std::uint64_t i = 0; i < row.size; ++i) {
      std::memcpy(target + i * row.destination_stride * kSize,
                  source + i * row.source_stride * kSize, kSize);
    }
  });
}

void move_nd(std::byte* to, const std::byte* from, std::uint32_t element, const NdAxes& axes) {
  const auto move = element == 1   ? move_nd_rows<1>
                    : element == 2 ? move_nd_rows<2>
                    : element == 4 ? move_nd_rows<4>
                                   : move_nd_rows<8>;
  move(to, from, in_long_rows(axes));
}

void fill_with_constant(std::byte* to, const NdCopy& copy, std::uint64_t constant) {
  NdAxes all = copy.padded();
  for (CopyAxis& axis : all) axis.source_stride = 0;
  move_nd(to, reinterpret_cast<const std::byte*>(&constant), copy.element, all);
}

/// Grows what has been written along one axis after another, which fills the corners too.
void repeat_edges(std::byte* first, const NdCopy& copy) {
  NdAxes written = copy.axes;
  for (CopyAxis& axis : written) axis.source_stride = axis.destination_stride;
  for (std::size_t i = 0; i < kMostNdAxes; ++i) {
    const std::uint64_t step = written[i].destination_stride * copy.element;
    const auto spread = [&](std::byte* to, const std::byte* edge, std::uint64_t count) {
      NdAxes side = written;
      side[i] = {count, 0, written[i].destination_stride};
      if (count != 0) move_nd(to, edge, copy.element, side);
    };
    std::byte* end = first + written[i].size * step;
    spread(end, end - step, copy.right[i]);
    spread(first - copy.left[i] * step, first, copy.left[i]);
    first -= copy.left[i] * step;
    written[i].size += copy.left[i] + copy.right[i];
  }
}

void list_nd_flows(const NdCopy& copy, const Access& to, const Access& from,
                   std::vector<Flow>& flows) {
  const NdAxes axes = in_long_rows(copy.axes);
  const CopyAxis& row = axes[0];
  const std::uint64_t run = row.destination_stride == 1 && row.source_stride == 1 ? row.size : 1;
  const std::uint64_t width = std::uint64_t{8} * copy.element;
  const std::uint64_t first = 8 * (to.hull.begin + copy.offset());
  for_each_nd_row(axes, [&](std::uint64_t to_offset, std::uint64_t from_offset) {
    for (std::uint64_t i = 0; i < row.size; i += run) {
      flows.push_back({&to, first + (to_offset + i * row.destination_stride) * width, width, &from,
                       8 * from.hull.begin + (from_offset + i * row.source_stride) * width, width,
                       run});
    }
  });
}

std::vector<Bursts> hull_of(const Lattice& lattice) {
  return {{lattice.hull().begin, lattice.hull().size()}};
}

}  // namespace

void copy_by_nddma(const Local& dst, const Global& src, const NdTransfer& transfer, Site site) {
  Core& core = Core::enter(site);
  const NdCopy copy = nd_copy_of(transfer);
  if (!fields_fit(core, copy, site)) return;
  const bool is_nearest = transfer.config.isNearestValueMode;
  if (copy.element == 8 && copy.has_padding() && (is_nearest || transfer.constant != 0))
    core.error(Check::bad_parameter, site, "NDDMA can pad 64-bit types only with the constant 0");

  const NdAxes padded = copy.padded();
  const Lattice to = lattice_of(dst.address, copy.element, padded, &CopyAxis::destination_stride);
  const Lattice from = lattice_of(src.address, copy.element, copy.axes, &CopyAxis::source_stride);
  // Only a destination within UB limits the number of elements.
  const bool is_in_ub = to.hull().end <= core.ub().size();
  if (is_in_ub && to.overlaps_itself()) {
    core.error(Check::overlap, site, "DataCopy writes some elements of dst more than once")
        .fix("make each loopDstStride at least as long as the axes inside it, with their padding");
    return;
  }
  const std::vector<Bursts> written = is_in_ub ? to.bursts() : hull_of(to);
  const std::vector<Bursts> read = is_in_ub ? from.bursts() : hull_of(from);
  std::array accesses = {core.access("dst", Mode::write, dst, written),
                         core.access("src", Mode::read, src, read)};
  for (Access& access : accesses) access.alignment = copy.element;
  const bool is_readable = accesses[1].allowed.holds(from.hull());
  const FlowsBy flows([&](std::vector<Flow>& list) {
    if (is_in_ub && is_readable) list_nd_flows(copy, accesses[0], accesses[1], list);
  });
  Instruction instruction = {"DataCopy", site, Pipe::mte2, Family::nddma, accesses, &flows};
  instruction.axes = std::span(copy.axes).first(transfer.rank);
  instruction.element_bytes = copy.element;
  instruction.repeats = 1;
  for (const CopyAxis& axis : std::span(padded).subspan(1)) instruction.repeats *= axis.size;
  instruction.elements = instruction.repeats * padded[0].size;
  if (!core.issue(instruction) || !is_readable) return;

  std::byte* first = core.ub(dst.address + copy.offset());
  if (copy.has_padding() && !is_nearest)
    fill_with_constant(core.ub(dst.address), copy, transfer.constant);
  move_nd(first, pointer_to(src.address), copy.element, copy.axes);
  if (copy.has_padding() && is_nearest) repeat_edges(first, copy);
}

void flush_nddma_cache(Site site) { Core::enter(site).announce(&CoreListener::on_nddma_flush); }

}  // namespace tilecast_sim
