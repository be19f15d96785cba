#include "cpu/loop/interpreter.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "cpu/loop/script.h"

namespace tilecast::cpu {
namespace {

using Bases = std::array<std::byte*, Script::kBaseCount>;
using Port = Script::Port;

/// Working memory up to this size is on the stack.
constexpr int kLocalLines = (32 << 10) / kLineBytes;

/// The end of a row that is not whole turns goes through buffers of this many elements.
constexpr int kEndCount = Script::kLongestTurn;

void fill_lines(const std::vector<Action>& actions, const Bases& bases) {
  for (const Action& action : actions) {
    const int count =
        action.function != nullptr ? 1 : kLineBytes >> std::countr_zero(action.result.size);
    action.routine(action, bases.data(), count);
  }
}

void perform(const std::vector<Action>& actions, const Bases& bases, std::int64_t count) {
  for (const Action& action : actions) action.routine(action, bases.data(), count);
}

class Interpreter final : public Loop {
 public:
  Interpreter(const Code& code, const LoopKind& kind)
      : script_(write_script(code, kind.streaming)), end_stores_(script_.stores) {
    for (Action& store : end_stores_) {
      const Lane lane = integer_lane(store.result.size);
      store.routine = find_routine(Op::load, lane, lane);
    }
    ports_ = script_.outputs;
    for (const Port& input : script_.inputs) {
      ports_.push_back(input);
      const auto number = static_cast<std::size_t>(input.stream) - code.outputs.size();
      if ((kind.prefetched >> number & 1) != 0) prefetched_.push_back(input);
    }
    int bytes = script_.line_bytes + script_.slot_bytes;
    for (const Port& port : ports_) bytes += kEndCount * port.size;
    working_lines_ = bytes / kLineBytes;
  }

  void run(const Block& block) const override {
    if (working_lines_ <= kLocalLines) {
      std::array<Script::Line, kLocalLines> memory;
      run_in(memory.data(), block);
    } else {
      std::vector<Script::Line> memory(working_lines_);
      run_in(memory.data(), block);
    }
  }

 private:
  void run_in(Script::Line* memory, const Block& block) const {
    Bases bases;
    // Actions only read from these two.
    bases[Script::kConstants] =
        reinterpret_cast<std::byte*>(const_cast<Script::Line*>(script_.constants.data()));
    bases[Script::kUniforms] = reinterpret_cast<std::byte*>(const_cast<Element*>(block.uniforms));
    bases[Script::kLines] = reinterpret_cast<std::byte*>(memory);
    bases[Script::kSlots] = bases[Script::kLines] + script_.line_bytes;
    fill_lines(script_.for_call, bases);
    for (std::int64_t row = 0; row < block.rows; ++row) {
      for (const int held : script_.held_streams) bases[held] = start_of(block, held, row);
      fill_lines(script_.for_row, bases);
      run_row(block, row, bases);
    }
  }

  static std::byte* start_of(const Block& block, int stream, std::int64_t row) {
    return block.streams[stream].data + row * block.streams[stream].row_step;
  }

  void run_row(const Block& block, std::int64_t row, Bases& bases) const {
    for (std::int64_t done = 0; done < block.count;) {
      for (const auto& [stream, size] : ports_) {
        bases[stream] = start_of(block, stream, row) + done * size;
      }
      const std::int64_t left = block.count - done;
      const std::int64_t whole = left & -std::int64_t{script_.turn};
      const bool is_end = whole != left && left <= kEndCount;
      const std::int64_t count = is_end ? left : std::min<std::int64_t>(whole, script_.piece);
      prefetch(block, bases, count);
      if (is_end) {
        run_end(bases, count);
      } else {
        perform(script_.for_piece, bases, count);
        perform(script_.stores, bases, count);
      }
      done += count;
    }
  }

  void prefetch(const Block& block, const Bases& bases, std::int64_t count) const {
    for (const auto& [stream, size] : prefetched_) {
      // An integer, since the address may lie outside the tensor.
      const auto first =
          reinterpret_cast<std::intptr_t>(bases[stream]) + block.streams[stream].ahead;
      for (std::int64_t at = 0; at < count * size; at += kLineBytes) {
        __builtin_prefetch(reinterpret_cast<const void*>(first + at));
      }
    }
  }

  void run_end(Bases& bases, std::int64_t count) const {
    std::byte* buffer = bases[Script::kSlots] + script_.slot_bytes;
    for (const auto& [stream, size] : script_.inputs) {
      // Stray bits past the end could be subnormal numbers, which are slow.
      const std::int64_t turn_bytes = std::int64_t{script_.turn} * size;
      std::memset(buffer + (count & -std::int64_t{script_.turn}) * size, 0, turn_bytes);
      std::memcpy(buffer, bases[stream], count * size);
      bases[stream] = buffer;
      buffer += std::int64_t{kEndCount} * size;
    }
    std::array<std::byte*, kMostOutputs> targets;
    for (const auto& [stream, size] : script_.outputs) {
      targets[stream] = std::exchange(bases[stream], buffer);
      buffer += std::int64_t{kEndCount} * size;
    }
    // Every action then covers the same elements, so none reads what was never written.
    const std::int64_t padded = (count & -std::int64_t{script_.turn}) + script_.turn;
    perform(script_.for_piece, bases, padded);
    perform(end_stores_, bases, padded);
    for (const auto& [stream, size] : script_.outputs) {
      std::memcpy(targets[stream], bases[stream], count * size);
    }
  }

  Script script_;
  std::vector<Action> end_stores_;  ///< They never bypass the caches.
  std::vector<Port> ports_;         ///< Outputs and loaded inputs.
  std::vector<Port> prefetched_;
  int working_lines_ = 0;
};

}  // namespace

std::unique_ptr<Loop> interpret(const Code& code, const LoopKind& kind) {
  return std::make_unique<Interpreter>(code, kind);
}

}  // namespace tilecast::cpu
