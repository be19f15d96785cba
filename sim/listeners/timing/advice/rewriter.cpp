#include "sim/listeners/timing/advice/rewriter.h"

namespace tilecast_sim::timing {
namespace {

using Kind = Step::Kind;

/// False if no one call can move both.
bool extend(Bursts& bursts, const Bursts& next) {
  constexpr std::uint64_t kMostBursts = 4095;
  const bool has_same_rows =
      bursts.count == next.count && (next.count == 1 || bursts.stride == next.stride);
  if (has_same_rows && next.begin == bursts.begin + bursts.length) {
    bursts.length += next.length;
    bursts = solid(bursts);
    return true;
  }
  if (next.length != bursts.length || next.begin < bursts.hull().end ||
      bursts.count + next.count > kMostBursts)
    return false;
  const std::uint64_t stride = bursts.count > 1 ? bursts.stride : next.begin - bursts.begin;
  if (next.begin != bursts.begin + bursts.count * stride ||
      (next.count > 1 && next.stride != stride))
    return false;
  bursts = {bursts.begin, bursts.length, bursts.count + next.count, stride};
  return true;
}

}  // namespace

std::uint64_t call_of(const Recording& block, const Step& step) {
  const std::uint64_t tensor = step.kind == Kind::dma ? block.transfers[step.index].tensor : 0;
  return std::uint64_t{step.issue_line} << 32 | tensor << 16 |
         static_cast<std::uint64_t>(step.kind) << 8 | index_of(step.pipe);
}

Bursts solid(const Bursts& bursts) {
  return bursts.stride == bursts.length ? Bursts{bursts.begin, bursts.length * bursts.count}
                                        : bursts;
}

void Rewriter::read_from(const Recording& source) {
  source_ = &source;
  signals_.assign(source.signals, 0);
}

void Rewriter::copy(Step step) {
  if (step.kind == Kind::set) {
    signals_[step.index] = ++result_.signals;
    step.index = result_.signals - 1;
  } else if (step.kind == Kind::wait) {
    if (signals_[step.index] == 0) return;
    step.index = signals_[step.index] - 1;
  } else if (step.kind == Kind::dma || step.count != 0) {
    const auto first = source_->transfers.begin() + step.index;
    step.index = result_.transfers.size();
    result_.transfers.insert(result_.transfers.end(), first,
                             first + (step.kind == Kind::dma ? 1 + first->more : step.count));
  }
  result_.steps.push_back(step);
}

void Rewriter::copy(Step step, const std::function<Bursts(const Bursts&)>& reshape) {
  const std::size_t first = result_.transfers.size();
  copy(step);
  for (Transfer& transfer : std::span(result_.transfers).subspan(first)) {
    transfer.bursts = reshape(transfer.bursts);
  }
}

void Rewriter::join_copies(std::span<const Step* const> steps) {
  bool is_open = false;  // Whether the latest copy can take more.
  for (const Step* step : steps) {
    const Transfer& transfer = source_->transfers[step->index];
    const Bursts bursts = solid(transfer.bursts);
    const bool could_join = std::exchange(is_open, transfer.is_plain()) && transfer.is_plain();
    if (could_join && extend(result_.transfers.back().bursts, bursts)) continue;
    copy(*step);
    if (transfer.is_plain()) result_.transfers.back().bursts = bursts;
  }
}

void Rewriter::add_copy(const Transfer& transfer) {
  result_.steps.push_back({.kind = Kind::dma,
                           .pipe = transfer.mode == Mode::read ? Pipe::mte2 : Pipe::mte3,
                           .index = static_cast<std::uint32_t>(result_.transfers.size())});
  result_.transfers.push_back(transfer);
}

void Rewriter::add_vector(float occupied, float trailing) {
  result_.steps.push_back(
      {.kind = Kind::vector, .pipe = Pipe::vector, .occupied = occupied, .trailing = trailing});
}

std::uint32_t Rewriter::add_set(Pipe pipe) {
  result_.steps.push_back({.kind = Kind::set, .pipe = pipe, .index = result_.signals});
  return result_.signals++;
}

void Rewriter::add_wait(Pipe pipe, std::uint32_t signal) {
  result_.steps.push_back({.kind = Kind::wait, .pipe = pipe, .index = signal});
}

void Rewriter::add_barrier(Pipe pipe) {
  result_.steps.push_back({.kind = Kind::barrier, .pipe = pipe});
}

}  // namespace tilecast_sim::timing
