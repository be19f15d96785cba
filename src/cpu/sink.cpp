#include "cpu/sink.h"

#include <array>
#include <new>
#include <utility>

#include "cpu/feed.h"

namespace tilecast::cpu {

Sink::Sink(const Pass& pass, const Tiling& tiling, const Loops& loops, Scratch& scratch)
    : cached_(*loops.cached) {
  if (tiling.streaming) {
    streamer_.emplace(pass, tiling, loops, scratch);
    return;
  }
  auto* scatters = scratch.take<Scatter>(pass.output_count());
  std::size_t count = 0;
  for (int output = 0; output < pass.output_count(); ++output) {
    if (tiling.routes[output].access != Access::gathered) continue;
    const int bytes = pass.element_bytes(output);
    const auto levels = run_levels(tiling, steps_of(pass, output), tiling.run.cut + 1, scratch);
    new (&scatters[count++]) Scatter{output, bytes, scratch.take(tiling.run.count() * bytes),
                                     Replay(levels, bytes, nullptr, scratch)};
  }
  scatters_ = {scatters, count};
}

void Sink::scatter(Block& block) const {
  std::array<std::byte*, kMostOutputs> outs;
  for (const Scatter& scatter : scatters_) {
    Stream& stream = block.streams[scatter.output];
    outs[scatter.output] = std::exchange(stream.data, scatter.buffer);
    stream.row_step = block.count * scatter.element_bytes;
  }
  cached_.run(block);
  for (const Scatter& scatter : scatters_) {
    scatter.replay.spread(scatter.buffer, block.count * block.rows * scatter.element_bytes,
                          outs[scatter.output]);
  }
}

}  // namespace tilecast::cpu
