// The kernel: one core's tiles, each copied in, computed and copied out.
//
// The scalar unit waits for none of these, so with two buffers in each queue the copies of one tile
// overlap the arithmetic of its neighbours.
#pragma once

#include "ascend/shipped/device/inputs.h"

namespace tilecast {
namespace ascend {

template <class Formula, class Lanes>
class Kernel {
 public:
  TILECAST_DEVICE Kernel(AscendC::TPipe& pipe, const Tiling& tiling, GM_ADDR const* operands)
      : tiling_(tiling),
        out_(operands[0]),
        walk_(tiling),
        inputs_(tiling, walk_, lanes_, operands + 1) {
    inputs_.make_queues(pipe);
    pipe.InitBuffer(outputs_, kQueueBuffers, tiling.output_bytes);
    pipe.InitBuffer(work_buffer_, tiling.work_bytes);
    work_ = work_buffer_.Get<uint8_t>();
  }

  TILECAST_DEVICE void run() {
    for (bool is_first = true; !walk_.is_done(); walk_.advance(), is_first = false) {
      const Reach reach = walk_.reach();
      inputs_.load(reach);
      if (is_first) {  // While the first tile is on its way.
        lanes_.start(tiling_, work_);
        inputs_.make_tables(work_);
      }
      compute(reach);
      copy_out(reach);
    }
  }

 private:
  using Stored = typename Lanes::Stored;
  using Value = typename Lanes::Value;
  static constexpr int32_t kTemporaries = larger(Shape<Formula>::kDepth, 1);
  static constexpr bool kNarrows = sizeof(Stored) != sizeof(Value) || Lanes::kHasPlanes;

  TILECAST_DEVICE void compute(const Reach& reach) {
    Operands<Lanes> tiles;
    tiles.lanes = &lanes_;
    inputs_.prepare(tiles);
    const LocalTensor<Stored> out = outputs_.AllocTensor<Stored>();
    const uint32_t count = (reach.lines - 1) * tiling_.pitch + tiling_.row * reach.piece;
    tiles.count = Lanes::kHasPlanes ? 2 * tiling_.plane : count;
    for (int32_t i = 0; i < kTemporaries; ++i) {
      const int32_t place = kNarrows ? i : i - 1;
      tiles.temporaries[i] =
          place < 0 ? out.template ReinterpretCast<Value>()
                    : view<Value>(work_, tiling_.temporaries_at + place * tiling_.temporary_bytes);
    }
    const LocalTensor<Value> result = Evaluator<Formula>::evaluate(tiles);
    if (kNarrows || Shape<Formula>::kDepth == 0)
      lanes_.narrow(out, result, tiles.temporaries[0], count);
    outputs_.EnQue(out);
    inputs_.release();
  }

  TILECAST_DEVICE void copy_out(const Reach& reach) {
    LocalTensor<Stored> out = outputs_.DeQue<Stored>();
    Copies(tiling_.output, reach).store(out_, walk_.offset(0), out);
    outputs_.FreeTensor(out);
  }

  const Tiling& tiling_;
  GM_ADDR out_;
  Walk walk_;
  Lanes lanes_;
  Inputs<Formula, Lanes> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> work_buffer_;
  Bytes work_;
};

template <class Formula, class Lanes>
TILECAST_DEVICE void run_tiles(const Tiling& tiling, GM_ADDR const* operands) {
  AscendC::TPipe pipe;
  Kernel<Formula, Lanes>(pipe, tiling, operands).run();
}

}  // namespace ascend
}  // namespace tilecast
