// DataCopy by SliceInfo, which is one padded copy for each row.
#include "tilecast_sim/slices.h"

#include "sim/device/machine/core.h"

namespace tilecast_sim {
namespace {

/// The vendor's routine lists the rows in an array of this size.
constexpr std::uint64_t kMostSliceRows = 1536;

/// One operand's slices.
class Slicing {
 public:
  Slicing(const SliceCopy& what, const Sliced& operand) : what_(what), operand_(operand) {}

  const AscendC::SliceInfo& operator[](std::uint32_t axis) const { return operand_.slices[axis]; }

  std::uint64_t size(std::uint32_t axis) const {
    const bool is_given = what_.src.slices[0].shapeValue != 0;
    return is_given ? (*this)[axis].shapeValue : operand_.shape.shape[axis];
  }

  /// From the start of one piece to that of the next.
  std::uint64_t step(std::uint32_t axis) const {
    const AscendC::SliceInfo& slice = (*this)[axis];
    return slice.stride + (axis == 0 ? piece_bytes() / what_.element : 1);
  }

  std::uint64_t span(std::uint32_t axis) const {
    const AscendC::SliceInfo& slice = (*this)[axis];
    return std::uint64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride;
  }

  std::uint64_t pieces(std::uint32_t axis) const { return span(axis) / step(axis); }
  std::uint64_t started_pieces() const {
    return ((*this)[0].endIndex - (*this)[0].startIndex) / step(0) + 1;
  }
  std::uint64_t piece_bytes() const { return std::uint64_t{(*this)[0].burstLen} * kBlockBytes; }
  std::uint32_t gap_bytes() const { return (*this)[0].stride * what_.element; }

  std::uint64_t rows() const {
    std::uint64_t rows = 1;
    for (std::uint32_t axis = 1; axis < what_.rank; ++axis)
      rows = std::min(rows * pieces(axis), kMostSliceRows + 1);
    return rows;
  }

  /// In bytes.
  std::uint64_t start_of(std::uint64_t row) const {
    std::uint64_t start = (*this)[0].startIndex;
    std::uint64_t pitch = 1;
    for (std::uint32_t axis = 1; axis < what_.rank; ++axis) {
      pitch *= size(axis - 1);
      start += ((*this)[axis].startIndex + row % pieces(axis) * step(axis)) * pitch;
      row /= pieces(axis);
    }
    return start * what_.element;
  }

  /// What is wrong, or null.
  const char* fault() const {
    for (std::uint32_t axis = 0; axis < what_.rank; ++axis) {
      const AscendC::SliceInfo& slice = (*this)[axis];
      if (slice.endIndex < slice.startIndex) return "an endIndex is less than its startIndex";
      if (axis == 0 ? slice.burstLen == 0 : slice.burstLen != 1)
        return "burstLen must be positive in the first dimension, and 1 in the others";
      if (size(axis) == 0 && axis + 1 < what_.rank)
        return "neither shapeValue nor the tensor's ShapeInfo gives the size of a dimension";
      if (size(axis) != 0 && slice.endIndex > size(axis))
        return "an endIndex is beyond the size of its dimension";
    }
    return nullptr;
  }

 private:
  const SliceCopy& what_;
  const Sliced& operand_;
};

const char* slice_fault(const SliceCopy& what, const Sliced& in_ub) {
  if (what.rank == 0 || what.rank > kMostShapeDims) return "dimValue must be from 1 to 8";
  const Slicing dst(what, what.dst);
  const Slicing src(what, what.src);
  if (const char* fault = src.fault()) return fault;
  if (const char* fault = dst.fault()) return fault;
  if (src.span(0) % src.step(0) != 0)
    return "the first dimension does not end after a whole burstLen";
  if (dst.piece_bytes() != src.piece_bytes()) return "the two sides differ in burstLen";
  if (src.rows() > kMostSliceRows) return "it has more than 1536 rows";
  // The source alone says how much is copied, so the destination's last piece need only start.
  if (dst.rows() < src.rows() || dst.started_pieces() < src.pieces(0))
    return "the slice of the destination is smaller than that of the source";
  if (Slicing(what, in_ub).gap_bytes() % kBlockBytes != 0)
    return "the stride in UB is not a multiple of 32 bytes";
  return nullptr;
}

void copy_row(const Local& dst, const Global& src, Transfer row, Site site) {
  row.dst_gap /= kBlockBytes;
  copy(dst, src, row, {}, site);
}

void copy_row(const Global& dst, const Local& src, Transfer row, Site site) {
  row.src_gap /= kBlockBytes;
  copy(dst, src, row, site);
}

template <class To, class From>
void copy_rows(const To& dst, const From& src, const SliceCopy& what, const Sliced& in_ub,
               Site site) {
  Core& core = Core::enter(site);
  if (const char* fault = slice_fault(what, in_ub)) {
    core.error(Check::bad_parameter, site, "DataCopy cannot copy these slices: {}", fault)
        .fix("list the innermost dimension first; endIndex is inclusive, and stride is a gap");
    return;
  }
  const Slicing to(what, what.dst);
  const Slicing from(what, what.src);
  const Transfer row = {Transfer::Form::padded,
                        what.element,
                        static_cast<std::uint32_t>(from.pieces(0)),
                        static_cast<std::uint32_t>(from.piece_bytes()),
                        from.gap_bytes(),
                        to.gap_bytes(),
                        true};
  for (std::uint64_t i = 0; i < from.rows(); ++i) {
    To row_dst = dst;
    From row_src = src;
    row_dst.address += to.start_of(i);
    row_src.address += from.start_of(i);
    copy_row(row_dst, row_src, row, site);
  }
}

}  // namespace

void copy_slices(const Local& dst, const Global& src, const SliceCopy& what, Site site) {
  copy_rows(dst, src, what, what.dst, site);
}

void copy_slices(const Global& dst, const Local& src, const SliceCopy& what, Site site) {
  copy_rows(dst, src, what, what.src, site);
}

}  // namespace tilecast_sim
