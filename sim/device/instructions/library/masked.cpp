#include "tilecast_sim/masked.h"

#include "sim/device/instructions/library/library_call.h"

namespace tilecast_sim {
namespace {

/// Where a call's mask has the entry for each element.
struct MaskLayout {
  std::uint64_t count;
  std::uint64_t bits;  ///< Of one entry.
  std::uint64_t columns;
  std::uint64_t pitch;  ///< Bytes from one row to the next. 0 if the rows have no padding.
  bool packs;           ///< The routine removes the padding in place.

  std::uint64_t bit_of(std::uint64_t i) const {
    return pitch == 0 ? i * bits : i / columns * pitch * 8 + i % columns * bits;
  }
  std::uint64_t row_bytes() const { return columns * bits / 8; }
};

bool has_good_mask(Core& core, const MaskedCall& it, const MaskLayout& mask, Site site) {
  const bool can_pack = mask.columns != 0 && mask.columns * mask.bits % 16 == 0 &&
                        mask.row_bytes() <= mask.pitch &&
                        (mask.pitch % kBlockBytes == 0 || it.rows == 1);
  if (mask.count != 0 && mask.count <= core.ub().size() && (mask.pitch == 0 || can_pack))
    return true;
  core.error(Check::bad_parameter, site, "{} has {} rows of {} elements, and mask rows of {}",
             it.name, it.rows, it.columns, it.mask_columns)
      .fix(
          "give the shape of the tile. A mask with padding has rows of whole blocks, of which an "
          "even number of bytes is used");
  return false;
}

class MaskedOperands {
 public:
  MaskedOperands(Core& core, const MaskedCall& it, const MaskLayout& layout, Site site)
      : call(core, it.name, site),
        x{core, it.type, it.src.address},
        y{core, it.type, it.dst.address},
        layout_(layout),
        dst_(call.add("dst", Mode::write, it.dst, layout.count * x.width())),
        src_(call.add("src", Mode::read, it.src, layout.count * x.width())),
        mask_(call.add("mask", Mode::read, it.mask,
                       (layout.bit_of(layout.count - 1) + layout.bits + 7) / 8)) {
    call.keep_apart_or_same(dst_, src_, true);
    if (layout.packs)
      packed_ = &call.add("mask", Mode::write, it.mask, layout.count * layout.bits / 8);
  }

  std::uint32_t entry(std::uint64_t i) const {
    const std::uint64_t bit = layout_.bit_of(i);
    std::uint32_t value = 0;
    std::memcpy(&value, x.core.ub(mask_.hull.begin + bit / 8), (layout_.bits + 7) / 8);
    return layout_.bits == 1 ? (value >> (bit % 8)) & 1 : value;
  }

  /// Result `i` depends on its source only if `is_used(i)`, and is `result(i)`.
  template <class IsUsed, class Result>
  void run(std::uint32_t passes, const IsUsed& is_used, const Result& result) {
    const auto list_flows = [&](std::vector<Flow>& flows) {
      list_mask_flows(flows);
      for (std::uint64_t i = 0; i < layout_.count; ++i) {
        if (is_used(i))
          add_move(flows, dst_, y.bytes(i, 1).begin, src_, x.bytes(i, 1).begin, x.width(),
                   x.width());
      }
    };
    if (!call.issue(Family::select, passes, list_flows)) return;
    std::vector<double> results(layout_.count);
    for (std::uint64_t i = 0; i < layout_.count; ++i) results[i] = result(i);
    for (std::uint64_t row = 0; layout_.packs && row < layout_.count / layout_.columns; ++row) {
      std::memmove(x.core.ub(mask_.hull.begin + row * layout_.row_bytes()),
                   x.core.ub(mask_.hull.begin + row * layout_.pitch), layout_.row_bytes());
    }
    for (std::uint64_t i = 0; i < layout_.count; ++i) y.set(i, results[i]);
  }

  LibraryCall call;
  Reals x;
  Reals y;

 private:
  void list_mask_flows(std::vector<Flow>& flows) const {
    const std::uint64_t run = layout_.pitch == 0 ? layout_.count : layout_.columns;
    const std::uint64_t start = 8 * mask_.hull.begin;
    for (std::uint64_t i = 0; i < layout_.count; i += run) {
      const std::uint64_t from = start + layout_.bit_of(i);
      flows.push_back(
          {&dst_, 8 * y.bytes(i, 1).begin, 8 * y.width(), &mask_, from, layout_.bits, run});
      if (packed_ != nullptr) {
        flows.push_back(
            {packed_, start + i * layout_.bits, layout_.bits, &mask_, from, layout_.bits, run});
      }
    }
  }

  MaskLayout layout_;
  const Access& dst_;
  const Access& src_;
  const Access& mask_;
  const Access* packed_ = nullptr;
};

std::uint32_t drop_out_mode_for(const MaskedCall& it) {
  if (it.columns < it.mask_columns) return AscendC::DROPOUT_MODE_BYTE_MISALIGN;
  if (it.columns == it.mask_columns) return AscendC::DROPOUT_MODE_BYTE_ALIGN;
  return it.columns == 8 * it.mask_columns ? AscendC::DROPOUT_MODE_BIT_ALIGN
                                           : AscendC::DROPOUT_MODE_BIT_MISALIGN;
}

}  // namespace

void select_by_bytes(const MaskedCall& it, const ByteSelection& how, Site site) {
  Core& core = Core::enter(site);
  core.require_call("Select by bytes", site);
  const bool is_padded = it.columns != it.mask_columns;
  const std::uint64_t width = how.mask_width;
  const MaskLayout layout = {is_padded ? std::uint64_t{it.rows} * it.columns : how.count, 8 * width,
                             it.columns, is_padded ? it.mask_columns * width : 0,
                             is_padded && how.may_pack_mask};
  if (!has_good_mask(core, it, layout, site)) return;
  MaskedOperands data(core, it, layout, site);
  // A repeat for the scalar, the mask as halves at least 32 at a time, and perhaps a packed copy.
  const std::uint64_t copy =
      is_padded && !layout.packs ? round_up(how.count * width, kBlockBytes) : 0;
  if (!data.call.borrow(it.scratch, copy + kRepeatBytes + 64, copy + 2 * layout.count)) return;
  const auto is_used = [&](std::uint64_t i) { return (data.entry(i) != 0) != how.scalar_if_set; };
  data.run(3, is_used, [&](std::uint64_t i) { return is_used(i) ? data.x.get(i) : how.scalar; });
}

void drop_out(const MaskedCall& it, uint32_t mode, bool is_prepared, float keep, Site site) {
  Core& core = Core::enter(site);
  if (mode == 0) mode = drop_out_mode_for(it);
  const bool has_bits = mode >= AscendC::DROPOUT_MODE_BIT_ALIGN;
  const bool is_padded =
      mode == AscendC::DROPOUT_MODE_BYTE_MISALIGN || mode == AscendC::DROPOUT_MODE_BIT_MISALIGN;
  const MaskLayout layout = {std::uint64_t{it.rows} * it.columns, has_bits ? 1U : 8U, it.columns,
                             is_padded ? it.mask_columns : 0, is_padded && it.mask_columns != 0};
  if (!has_good_mask(core, it, layout, site)) return;
  MaskedOperands data(core, it, layout, site);
  // Bits need a repeat of zeros. Bytes become halves, and then floats, at least 32 at a time.
  const std::uint64_t each = it.type == Type::f32 ? 6 : 2;
  const std::uint64_t least = !has_bits ? 32 * each : is_prepared ? 0 : kRepeatBytes;
  if (!data.call.borrow(it.scratch, least, has_bits ? 0 : layout.count * each)) return;
  const auto rounded = [&](double value) -> double {
    return it.type == Type::f32 ? static_cast<float>(value)
                                : static_cast<float>(static_cast<half>(value));
  };
  const double factor = rounded(1 / keep);
  // A byte multiplies its element, so a NaN outlasts a 0.
  const auto is_used = [&](std::uint64_t i) { return !has_bits || data.entry(i) != 0; };
  data.run(has_bits ? 2 : 3, is_used, [&](std::uint64_t i) {
    return (is_used(i) ? rounded(data.x.get(i) * data.entry(i)) : 0) * factor;
  });
}

}  // namespace tilecast_sim
