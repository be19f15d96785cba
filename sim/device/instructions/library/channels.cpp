// The form of Transpose that moves the channels of images, between NCHW and NHWC.
#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/rearrange.h"

namespace tilecast_sim {
namespace {

using AscendC::TransposeType;

/// Matrices that lie one after another, each of which is transposed.
struct Images {
  std::uint64_t count;
  std::uint64_t rows;
  std::uint64_t columns;
  std::uint64_t element;

  std::uint64_t bytes() const { return count * rows * columns * element; }

  /// Calls `visit` with each element's byte in the result and in the source.
  template <class Visit>
  void for_each(Visit visit) const {
    const std::uint64_t size = rows * columns;
    for (std::uint64_t to = 0; to < count * size; ++to) {
      const std::uint64_t at = to % size;
      visit(to * element, (to - at + at % rows * columns + at / rows) * element);
    }
  }
};

bool check_images(Core& core, const AscendC::TransposeParamsExt& params, std::uint32_t element,
                  Site site) {
  constexpr std::uint64_t kMost = 4095;
  const std::uint64_t pixels = std::uint64_t{params.hSize} * params.wSize;
  if (params.cSize <= kMost && pixels <= kMost && pixels * element % kBlockBytes == 0) return true;
  core.error(Check::bad_parameter, site, "Transpose cannot take {} channels of {} x {} elements",
             params.cSize, params.hSize, params.wSize)
      .fix("keep cSize and hSize * wSize below 4096, and pad each channel to whole blocks");
  return false;
}

void move_channels(Core& core, const Local& dst, const Local& src, const Local& scratch,
                   const Images& images, std::uint64_t scratch_bytes, Site site) {
  const Bursts written = {dst.address, images.bytes()};
  const Bursts read = {src.address, images.bytes()};
  const Bursts spoilt = {scratch.address, scratch_bytes};
  const std::array accesses = {core.access("dst", Mode::write, dst, {&written, 1}),
                               core.access("src", Mode::read, src, {&read, 1}),
                               core.access("sharedTmpBuffer", Mode::write, scratch, {&spoilt, 1})};
  for (std::size_t i = 0; i < accesses.size(); ++i)
    forbid_overlap(core, "Transpose", accesses[i], accesses[(i + 1) % accesses.size()], site);
  const FlowsBy flows([&](std::vector<Flow>& list) {
    images.for_each([&](std::uint64_t to, std::uint64_t from) {
      add_move(list, accesses[0], dst.address + to, accesses[1], src.address + from, images.element,
               images.element);
    });
    list.push_back(undefined(accesses[2], spoilt.hull()));
  });
  // The vendor's routine transposes twice, and copies the rows between.
  constexpr std::uint32_t kPasses = 3;
  if (!issue_within_ub(core, {"Transpose", site, Pipe::vector, Family::transpose, accesses, &flows,
                              (repeats_for(images.bytes()) + 1) / 2,
                              images.bytes() / images.element, kPasses, false, true}))
    return;
  images.for_each([&](std::uint64_t to, std::uint64_t from) {
    std::memmove(core.ub(dst.address + to), core.ub(src.address + from), images.element);
  });
}

}  // namespace

void transpose(const Local& dst, const Local& src, const Local& scratch, uint32_t element,
               const AscendC::TransposeParamsExt& params, Site site) {
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16 && element == 2 && params.hSize == 16 &&
      params.wSize == 16)
    return transpose(dst, src, site);
  Core& core = Core::enter(site);
  const bool to_last = type == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!to_last && type != TransposeType::TRANSPOSE_NHWC2NCHW) {
    core.error(Check::bad_parameter, site, "Transpose does not take this transposeType here")
        .fix("TRANSPOSE_ND2ND_B16 needs a 16-bit type, and hSize and wSize of 16");
    return;
  }
  const std::uint64_t channels = params.cSize;
  const std::uint64_t pixels = std::uint64_t{params.hSize} * params.wSize;
  const Images images = {params.nSize, to_last ? channels : pixels, to_last ? pixels : channels,
                         element};
  if (images.bytes() == 0 || !check_images(core, params, element, site)) return;
  const std::uint64_t tile_bytes = std::uint64_t{element == 1 ? 32U : 16U} * kBlockBytes;
  move_channels(core, dst, src, scratch, images,
                (to_last ? channels + 2 : 2 * channels + 1) * tile_bytes, site);
}

}  // namespace tilecast_sim
