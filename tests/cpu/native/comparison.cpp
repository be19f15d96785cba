#include "cpu/native/comparison.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "cpu/loop/interpreter.h"
#include "cpu/native/random_code.h"

namespace tilecast::cpu {
namespace {

constexpr int kBufferBytes = 16384;

/// Rows, and a line on the side that has no guard page.
struct Region {
  std::span<std::byte> bytes;
  Stream stream;
};

Region lay_out(Random& random, int stream, Lane lane, int count, int rows, bool whole_lines) {
  static std::array<std::unique_ptr<test::GuardedBuffer>, kMostOperands> buffers;
  if (!buffers[stream]) buffers[stream] = std::make_unique<test::GuardedBuffer>(kBufferBytes);
  const std::span<std::byte> buffer = buffers[stream]->bytes();
  const int size = bytes_of(lane);
  const std::int64_t row_bytes = std::int64_t{count} * size;
  const std::int64_t step = row_bytes + random.between(0, 2) * (whole_lines ? kLineBytes : size);
  const auto length = static_cast<std::size_t>(step * (rows - 1) + row_bytes + kLineBytes);
  const bool at_end = random.chance(50);
  std::byte* start = at_end ? buffer.last(length).data() : buffer.data();
  for (std::size_t i = 0; i < length; i += size) {
    const std::uint64_t bits = random_bits(random, lane);
    std::memcpy(start + i, &bits, size);
  }
  std::byte* first = start + (at_end ? kLineBytes : 0);
  if (random.chance(20)) return {{start, length}, {first + step * (rows - 1), -step, 512}};
  return {{start, length}, {first, step, 512}};
}

using Snapshot = std::vector<std::vector<std::byte>>;

Snapshot copy_of(const std::vector<Region>& regions) {
  Snapshot snapshot;
  for (const Region& region : regions)
    snapshot.emplace_back(region.bytes.begin(), region.bytes.end());
  return snapshot;
}

}  // namespace

Comparison::Comparison(Random& random, const Code& code, const LoopKind& kind, VectorWidth width)
    : random_(random),
      outputs_(static_cast<int>(code.outputs.size())),
      streaming_(kind.streaming),
      interpreted_(interpret(code, kind)),
      generated_(generate(code, kind, width)) {
  for (const int output : code.outputs) operands_.push_back({code.instructions[output].lane});
  for (const Instruction& instruction : code.instructions) {
    if (instruction.op != Op::load && instruction.op != Op::hold) continue;
    operands_.resize(std::max<std::size_t>(operands_.size(), instruction.immediate + 1));
    operands_[instruction.immediate] = {instruction.lane, instruction.op == Op::hold};
  }
}

testing::AssertionResult Comparison::agree(int count, int rows, bool in_place) {
  if (!generated_) return testing::AssertionFailure() << "no code was generated";
  if (streaming_) {
    int line = 1;
    for (int i = 0; i < outputs_; ++i)
      line = std::max(line, kLineBytes / bytes_of(operands_[i].lane));
    count = (count + line - 1) / line * line;
  }
  std::array<Element, kUniformCount> uniforms;
  for (Element& uniform : uniforms) uniform = std::bit_cast<Element>(random_.bits());
  Block block = {count, rows, uniforms.data(), {}};
  std::vector<Region> regions;
  for (int i = 0; i < std::ssize(operands_); ++i) {
    const auto [lane, is_held] = operands_[i];
    const auto other = static_cast<int>(random_.between(0, outputs_ - 1));
    if (in_place && i >= outputs_ && !is_held &&
        bytes_of(lane) == bytes_of(operands_[other].lane)) {
      block.streams[i] = block.streams[other];
      continue;
    }
    regions.push_back(
        lay_out(random_, i, lane, is_held ? 1 : count, rows, streaming_ && i < outputs_));
    block.streams[i] = regions.back().stream;
  }

  const Snapshot before = copy_of(regions);
  interpreted_->run(block);
  const Snapshot expected = copy_of(regions);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    std::memcpy(regions[i].bytes.data(), before[i].data(), before[i].size());
  }
  generated_->run(block);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const std::span<std::byte> actual = regions[i].bytes;
    if (std::memcmp(actual.data(), expected[i].data(), actual.size()) == 0) continue;
    return testing::AssertionFailure()
           << "stream " << i << " differs at byte "
           << std::to_address(std::ranges::mismatch(actual, expected[i]).in1) -
                  regions[i].stream.data
           << " of " << rows << " rows of " << count << (in_place ? ", in place" : "");
  }
  return testing::AssertionSuccess();
}

}  // namespace tilecast::cpu
