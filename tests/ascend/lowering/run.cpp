#include "ascend/lowering/run.h"

#include <algorithm>
#include <cstring>
#include <deque>

#include "ascend/device/perform.h"
#include "sim/support/bench.h"

namespace tilecast::test {
namespace {

using ascend::kNoValue;
using ascend::Lowered;
using ascend::VectorCall;
using Bytes = AscendC::LocalTensor<std::uint8_t>;
using Memory = tilecast_sim::test::Gm<std::uint8_t>;

constexpr std::uint32_t kTile = 256;
constexpr std::uint32_t kSlotBytes = 8 * kTile;
constexpr std::uint32_t kSlots = 88;

/// Gives each value a slot that is free after the last call that reads it.
std::vector<std::uint32_t> assign_slots(const Lowered& lowered) {
  std::vector<std::size_t> last_use(lowered.values.size());
  for (std::size_t at = 0; at < lowered.calls.size(); ++at) {
    for (const int source : lowered.calls[at].sources) {
      if (source != kNoValue) last_use[source] = at + 1;
    }
  }
  for (const int output : lowered.outputs) last_use[output] = lowered.calls.size() + 1;
  std::vector<std::size_t> busy_until(kSlots);
  std::vector<std::uint32_t> slots;
  for (std::size_t value = 0; value < last_use.size(); ++value) {
    const auto inputs = static_cast<std::size_t>(lowered.inputs);
    const std::size_t now = value < inputs ? 0 : value - inputs + 1;
    const auto free =
        std::ranges::find_if(busy_until, [&](std::size_t until) { return until < now; });
    slots.push_back(value < inputs ? value : free - busy_until.begin());
    busy_until.at(slots.back()) = last_use[value];
  }
  return slots;
}

std::uint32_t scalar_of(const ascend::Action& action, std::span<const Element> uniforms) {
  if (action.uniform_word < 0) return action.constant;
  return value_in<std::array<std::uint32_t, 2>>(uniforms[action.uniform_word / 2])
      .at(action.uniform_word % 2);
}

void run_tiles(const Lowered& lowered, const std::deque<Memory>& inputs,
               const std::deque<Memory>& outputs, std::span<const Element> uniforms,
               std::size_t count) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, kSlots * kSlotBytes);
  const std::vector<std::uint32_t> slots = assign_slots(lowered);
  const auto slot = [&](int value) -> Bytes {
    return buffer.Get<std::uint8_t>()[value == kNoValue ? 0 : slots[value] * kSlotBytes];
  };
  const auto bytes = [&](int value) { return kTile * lowered.values[value].bits / 8; };
  for (std::size_t tile = 0; tile < count / kTile; ++tile) {
    for (int input = 0; input < lowered.inputs; ++input) {
      AscendC::DataCopy(slot(input), inputs[input].tensor()[tile * bytes(input)], bytes(input));
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    for (const VectorCall& call : lowered.calls) {
      const auto [a, b, c] = call.sources;
      if (overwrites_first(call.action.opcode)) {
        AscendC::DataCopy(slot(call.result), slot(a), bytes(a));
        AscendC::PipeBarrier<PIPE_ALL>();
      }
      perform(call.action, {slot(call.result), slot(a), slot(b), slot(c)},
              scalar_of(call.action, uniforms), kTile);
      AscendC::PipeBarrier<PIPE_V>();
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const int value = lowered.outputs[output];
      AscendC::DataCopy(outputs[output].tensor()[tile * bytes(value)], slot(value), bytes(value));
    }
    AscendC::PipeBarrier<PIPE_ALL>();
  }
}

}  // namespace

std::vector<Column> run_lowered(const Lowered& lowered, std::span<const Column> inputs,
                                std::span<const Element> uniforms) {
  const std::size_t count = inputs.front().size();
  const std::size_t padded = (count + kTile - 1) / kTile * kTile;
  const auto size = [&](int value) {
    return static_cast<std::size_t>(lowered.values[value].bits / 8);
  };
  std::deque<Memory> sources;
  for (int input = 0; input < lowered.inputs; ++input) {
    std::vector<std::uint8_t> bytes(padded * size(input));
    for (std::size_t at = 0; at < count; ++at) {
      std::memcpy(&bytes[at * size(input)], &inputs[input][at], size(input));
    }
    sources.emplace_back(bytes);
  }
  std::deque<Memory> results;
  for (const int value : lowered.outputs) results.emplace_back(padded * size(value));

  const auto kernel = [&] { run_tiles(lowered, sources, results, uniforms, padded); };
  EXPECT_THAT(tilecast_sim::test::run({.auto_sync = false, .threads = 1}, kernel),
              testing::IsEmpty());

  std::vector<Column> outputs;
  for (const int value : lowered.outputs) {
    const std::vector<std::uint8_t> bytes = results[outputs.size()].values();
    Column& column = outputs.emplace_back(count);
    for (std::size_t at = 0; at < count; ++at)
      std::memcpy(&column[at], &bytes[at * size(value)], size(value));
  }
  return outputs;
}

}  // namespace tilecast::test
