#include "cpu/loop/script.h"

#include <algorithm>
#include <cstring>

namespace tilecast::cpu {
namespace {

/// Half of a small first-level cache. The streams pass through the other half.
constexpr int kBytesForSlots = 16 << 10;
constexpr int kLongestSlotBytes = 2 << 10;

/// How often a value changes.
enum class Pace : std::uint8_t { never, call, row, element };

struct Facts {
  Pace pace = Pace::never;
  int last_reader = kNoValue;
  bool kept = false;      ///< Read at a faster pace than its own, or by a store.
  int output = kNoValue;  ///< The stream that it is computed into.
  Place place;
};

/// Numbers from 0, as few as possible. The one freed last is the likeliest to be in the cache.
class Pool {
 public:
  int take() {
    if (free_.empty()) return add();
    const int number = free_.back();
    free_.pop_back();
    return number;
  }
  int add() { return size_++; }
  void give_back(int number) { free_.push_back(number); }
  int size() const { return size_; }

 private:
  std::vector<int> free_;
  int size_ = 0;
};

Place place_at(int base, int offset, Lane lane) {
  return {offset, static_cast<std::uint8_t>(base), 0, static_cast<std::uint8_t>(bytes_of(lane))};
}

/// Memory has no types, so whoever reads a `reinterpret` can read its operand. An output that is
/// just an input becomes a copy of it, since another output may overwrite that input.
Code simplified(Code code) {
  const auto see_through = [&](int& value) {
    if (value == kNoValue || code.instructions[value].op != Op::reinterpret) return;
    value = code.instructions[value].operands[0];
  };
  for (Instruction& instruction : code.instructions) {
    std::ranges::for_each(instruction.operands, see_through);
  }
  for (int& output : code.outputs) {
    see_through(output);
    const Instruction source = code.instructions[output];
    if (source.op != Op::load) continue;
    code.instructions.push_back({Op::bit_or, source.lane, {output, output, kNoValue, kNoValue}});
    output = static_cast<int>(code.instructions.size()) - 1;
  }
  return code;
}

class Writer {
 public:
  Writer(const Code& code, bool streaming)
      : typed_(code), code_(simplified(code)), facts_(code_.instructions.size()) {
    for (int id = 0; id < std::ssize(facts_); ++id) study(id);
    for (int stream = 0; stream < std::ssize(code_.outputs); ++stream) route(stream, streaming);
    for (const Table& table : code_.tables) add_constant(table.data(), sizeof table);
    for (int id = 0; id < std::ssize(facts_); ++id) write(id);
    for (int stream = 0; stream < std::ssize(code_.outputs); ++stream) store(stream, streaming);
    size_slots();
  }

  Script take() { return std::move(script_); }

 private:
  static Pace own_pace(Op op) {
    if (op == Op::load) return Pace::element;
    if (op == Op::hold) return Pace::row;
    return op == Op::constant ? Pace::never : Pace::call;
  }

  void study(int id) {
    const Instruction& instruction = code_.instructions[id];
    if (instruction.op == Op::reinterpret) return;
    Pace& pace = facts_[id].pace;
    pace = own_pace(instruction.op);
    for (const int operand : instruction.operands) {
      if (operand != kNoValue) pace = std::max(pace, facts_[operand].pace);
    }
    for (const int operand : instruction.operands) {
      if (operand == kNoValue) continue;
      const Instruction& source = code_.instructions[operand];
      facts_[operand].last_reader = id;
      facts_[operand].kept |= facts_[operand].pace < pace;
      if (source.op == Op::load) last_input_reader_[bytes_of(source.lane)] = id;
    }
  }

  /// An output may lie on any input of its element size, so it must wait until those are read.
  void route(int stream, bool streaming) {
    const int id = code_.outputs[stream];
    const int size = bytes_of(code_.instructions[id].lane);
    Facts& facts = facts_[id];
    script_.outputs.push_back({stream, size});
    if (!streaming && facts.pace == Pace::element && facts.output == kNoValue &&
        id >= last_input_reader_[size]) {
      facts.output = stream;
    } else {
      facts.kept = true;
    }
  }

  /// Gives the offset of a new line, filled with copies of the bytes.
  int add_constant(const void* bytes, int size) {
    Script::Line& line = script_.constants.emplace_back();
    for (int i = 0; i < kLineBytes; i += size) std::memcpy(&line.bytes[i], bytes, size);
    return static_cast<int>(script_.constants.size() - 1) * kLineBytes;
  }

  void write(int id) {
    const auto& [op, lane, operands, immediate] = code_.instructions[id];
    const int number = static_cast<int>(immediate);
    if (op == Op::constant) {
      facts_[id].place =
          place_at(Script::kConstants, add_constant(&immediate, bytes_of(lane)), lane);
    } else if (op == Op::load) {
      facts_[id].place = place_at(number, 0, lane);
      if (std::ranges::count(script_.inputs, number, &Script::Port::stream) == 0) {
        script_.inputs.push_back({number, bytes_of(lane)});
      }
    } else if (op == Op::hold) {
      if (std::ranges::count(script_.held_streams, number) == 0) {
        script_.held_streams.push_back(number);
      }
      allocate(id);
      fill(id, place_at(number, 0, lane));
    } else if (op == Op::uniform) {
      allocate(id);
      fill(id, place_at(Script::kUniforms, number * static_cast<int>(sizeof(Element)), lane));
    } else if (op != Op::reinterpret) {
      compute(id);
    }
  }

  void fill(int id, Place from) {
    const Lane lane = code_.instructions[id].lane;
    actions_of(id).push_back({find_routine(Op::hold, lane, lane), facts_[id].place, {from}});
  }

  void compute(int id) {
    const auto& [op, lane, operands, immediate] = code_.instructions[id];
    const Lane from =
        id < std::ssize(typed_.instructions) ? lane_of(typed_.instructions[id].operands[0]) : lane;
    // A result may take the place of an operand only if the two move in step.
    release_operands(id, true);
    allocate(id);
    release_operands(id, false);

    Action action = {find_routine(op, lane, from), facts_[id].place, {}};
    action.shift = static_cast<int>(immediate);
    if (op == Op::call) action.function = code_.functions[immediate];
    if (op == Op::lookup) {
      action.operands[1] =
          place_at(Script::kConstants, static_cast<int>(immediate) * kLineBytes, lane);
    }
    connect(action, operands, facts_[id].pace);
    actions_of(id).push_back(action);
    // A scalar function is called for one element of the line.
    if (op == Op::call && facts_[id].pace != Pace::element) fill(id, facts_[id].place);
  }

  void store(int stream, bool streaming) {
    const int id = code_.outputs[stream];
    if (facts_[id].output == stream) return;
    const Lane lane = lane_of(id);
    Action action = {streaming ? find_streaming_copy() : find_routine(Op::load, lane, lane),
                     place_at(stream, 0, lane),
                     {}};
    connect(action, {id, kNoValue, kNoValue, kNoValue}, Pace::element);
    script_.stores.push_back(action);
  }

  /// Gives the action its operands, and every place its step.
  void connect(Action& action, const std::array<int, 4>& operands, Pace pace) {
    int widest = action.result.size;
    for (const int operand : operands) {
      if (operand != kNoValue) widest = std::max<int>(widest, facts_[operand].place.size);
    }
    const int turn = kLineBytes / widest;
    action.result.step = static_cast<std::uint8_t>(turn * action.result.size);
    for (std::size_t i = 0; i < operands.size() && operands[i] != kNoValue; ++i) {
      Place& place = action.operands[i] = facts_[operands[i]].place;
      if (facts_[operands[i]].pace != Pace::element) continue;
      place.step = static_cast<std::uint8_t>(turn * place.size);
    }
    if (pace != Pace::element) return;
    script_.turn = std::max(script_.turn, turn);
    widest_ = std::max(widest_, widest);
  }

  void allocate(int id) {
    Facts& facts = facts_[id];
    const Lane lane = lane_of(id);
    if (facts.output != kNoValue) {
      facts.place = place_at(facts.output, 0, lane);
    } else if (facts.pace == Pace::element) {
      facts.place = place_at(Script::kSlots, slots_.take(), lane);
    } else {
      // The actions for a call all run before those for a row. So what must last gets a line that
      // nothing else uses.
      const int line = facts.kept ? lines_.add() : lines_.take();
      facts.place = place_at(Script::kLines, line * kLineBytes, lane);
    }
  }

  void release_operands(int id, bool those_in_step) {
    for (const int operand : code_.instructions[id].operands) {
      if (operand == kNoValue) continue;
      Facts& facts = facts_[operand];
      const bool in_step = facts.pace == Pace::element && facts.place.size == bytes_of(lane_of(id));
      if (facts.kept || facts.last_reader != id || in_step != those_in_step) continue;
      facts.last_reader = kNoValue;
      if (facts.place.base == Script::kSlots) slots_.give_back(facts.place.offset);
      if (facts.place.base == Script::kLines) lines_.give_back(facts.place.offset / kLineBytes);
    }
  }

  /// Until now, the offset of a slot has been its number.
  void size_slots() {
    const int room = std::min(kLongestSlotBytes, kBytesForSlots / std::max(slots_.size(), 1));
    script_.piece = std::max(room / widest_ / Script::kLongestTurn, 1) * Script::kLongestTurn;
    const int bytes = script_.piece * widest_;
    const auto scale = [&](Place& place) {
      if (place.base == Script::kSlots) place.offset *= bytes;
    };
    for (std::vector<Action>* actions : {&script_.for_piece, &script_.stores}) {
      for (Action& action : *actions) {
        scale(action.result);
        std::ranges::for_each(action.operands, scale);
      }
    }
    script_.slot_bytes = slots_.size() * bytes;
    script_.line_bytes = lines_.size() * kLineBytes;
  }

  Lane lane_of(int id) const { return code_.instructions[id].lane; }

  std::vector<Action>& actions_of(int id) {
    if (facts_[id].pace == Pace::element) return script_.for_piece;
    return facts_[id].pace == Pace::row ? script_.for_row : script_.for_call;
  }

  const Code& typed_;  ///< Its operands still have the lanes that their readers expect.
  Code code_;
  std::vector<Facts> facts_;
  std::array<int, 9> last_input_reader_ = {};  ///< By element size.
  Pool slots_;
  Pool lines_;
  int widest_ = 1;
  Script script_;
};

}  // namespace

Script write_script(const Code& code, bool streaming) { return Writer(code, streaming).take(); }

}  // namespace tilecast::cpu
