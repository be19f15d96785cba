#include "api/starter/compute.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <set>

#include "ascend/lower.h"
#include "ascend/schedule/costs.h"
#include "ascend/spell.h"

namespace tilecast::starter {
namespace {

using ascend::Action;
using ascend::kNoValue;
using ascend::Lane;
using ascend::Opcode;
using ascend::VectorCall;

constexpr std::string_view kBarrier = "  PipeBarrier<PIPE_V>();\n";

/// In the order of Lane.
constexpr std::array kLaneSuffixes = {"F16", "Bf16", "F32", "I8",  "U8",
                                      "I16", "U16",  "I32", "U32", "I64"};
/// In the order of DType.
constexpr std::array kLanes = {Lane::f32, Lane::f16, Lane::bf16, Lane::i64, Lane::i8,
                               Lane::u8,  Lane::i16, Lane::i32,  Lane::i64, Lane::u8};

Lane lane_of(DType dtype) { return kLanes.at(index_of(dtype)); }

std::string without_namespace(std::string text) {
  constexpr std::string_view kScope = "AscendC::";
  for (auto at = text.find(kScope); at != std::string::npos; at = text.find(kScope, at)) {
    text.erase(at, kScope.size());
  }
  return text;
}

/// The chip has no vector call that only copies.
Action copy_action(Lane lane, int bits) {
  if (lane == Lane::f32)
    return {Opcode::muls, lane, lane, 0, 32, -1, std::bit_cast<uint32_t>(1.0F)};
  return {Opcode::bit_or, Lane::u16, Lane::u16, 0, static_cast<std::uint8_t>(bits), -1, 0};
}

/// The body of one function. A place is a tensor parameter, or else a tile of `work`.
class Body {
 public:
  Body(const Starter& starter, const Starter::Routine& routine)
      : starter_(starter),
        types_(routine.types),
        attribute_lane_(lane_of(starter.is_named ? types_.back() : DType::f32)),
        lowered_(ascend::lower(routine.program, std::span(types_).first(starter.inputs()))),
        place_of_(lowered_.values.size(), kNoValue),
        last_read_(lowered_.values.size(), kNoValue) {
    for (int input = 0; input < lowered_.inputs; ++input) place_of_[input] = input;
    for (int at = 0; at < std::ssize(lowered_.calls); ++at) {
      for (const int source : lowered_.calls[at].sources) {
        if (source != kNoValue) last_read_[source] = at;
      }
    }
    for (const Starter::Omission& omission : starter.omissions) add_omission(omission);
    for (int at = 0; at < std::ssize(lowered_.calls); ++at) add_call(lowered_.calls[at], at);
    for (int i = 0; i < std::ssize(lowered_.outputs); ++i) {
      const int place = lowered_.inputs + i;
      const int value = lowered_.outputs[i];
      if (place_of_[value] != place) copy(value, place, lane_of(types_[place]));
    }
  }

  int work_tiles() const { return work_tiles_; }
  bool pairs_bytes() const { return pairs_bytes_; }
  bool needs_words() const { return needs_words_; }

  std::string text() const {
    const std::string rounding = fmt::format(
        "  count = (count + {0}) / {1} * {1};  // Some calls take only whole groups of elements.\n",
        granule_ - 1, granule_);
    return declarations_ + (granule_ > 1 ? rounding : "") + statements_;
  }

 private:
  int parameters() const { return static_cast<int>(types_.size()); }

  void add_omission(const Starter::Omission& omission) {
    const auto input = static_cast<int>(omission.input);
    const auto bits = static_cast<std::uint8_t>(8 * size_of(types_[input]));
    const Lane own = lane_of(types_[input]);
    const Lane lane = bits == 16 || bits == 32 ? own : Lane::i16;
    const std::string condition = fmt::format("if ({} == 0) ", omission.attribute);
    if (statements_.empty()) statements_ = "  // A factor of 0 must hide NaN in its term.\n";
    emit({Opcode::duplicate, lane, lane, 0, bits, -1, 0}, input, {kNoValue, kNoValue, kNoValue},
         condition);
  }

  void add_call(const VectorCall& call, int at) {
    const Action& action = call.action;
    const auto dies = [&](int value) {
      return value != kNoValue && last_read_[value] == at && place_of_[value] >= parameters();
    };
    const bool overwrites = ascend::overwrites_first(action.opcode);
    const bool may_share = overwrites || action.opcode <= Opcode::sqrt;
    const auto output = std::ranges::find(lowered_.outputs, call.result);
    int& place = place_of_[call.result];
    if (output != lowered_.outputs.end()) {
      place = lowered_.inputs + static_cast<int>(output - lowered_.outputs.begin());
    } else if (may_share && dies(call.sources[0])) {
      place = place_of_[call.sources[0]];
    } else {
      place = take_tile();
    }
    if (overwrites && place != place_of_[call.sources[0]])
      copy(call.sources[0], place, action.lane);
    std::array<int, 3> sources = call.sources;
    for (int& source : sources) {
      if (dies(source) && place_of_[source] != place) free_.insert(place_of_[source]);
      if (source != kNoValue) source = place_of_[source];
    }
    if (overwrites) sources[0] = kNoValue;
    emit(action, place, sources);
  }

  int take_tile() {
    return free_.empty() ? parameters() + work_tiles_++ : free_.extract(free_.begin()).value();
  }

  void copy(int value, int to, Lane lane) {
    const Action action = copy_action(lane, lowered_.values[value].bits);
    const int from = place_of_[value];
    emit(action, to, {from, action.opcode == Opcode::bit_or ? from : kNoValue, kNoValue});
  }

  void emit(const Action& action, int result, const std::array<int, 3>& sources,
            std::string_view condition = "") {
    const auto is_written = [&](int place) { return written_.contains(place); };
    if (read_.contains(result) || is_written(result) || std::ranges::any_of(sources, is_written)) {
      statements_ += kBarrier;
      read_.clear();
      written_.clear();
    }
    read_.insert(sources.begin(), sources.end());
    written_.insert(result);
    ascend::CallText text = {.result = {}, .sources = {}, .scalar = {}, .count = "count"};
    for (int i = 0; i < std::ssize(sources); ++i) {
      if (sources[i] != kNoValue) text.sources[i] = view(sources[i], lane_of_source(action, i));
    }
    text.result = view(result, lane_of_result(action));
    if (ascend::takes_scalar(action.opcode)) text.scalar = scalar(action);
    statements_ += fmt::format("  {}{}\n", condition, without_namespace(spell_call(action, text)));
    granule_ = std::max(granule_, ascend::scheduling::granule_of(action));
    needs_words_ = needs_words_ || ascend::needs_words(action.opcode);
    constexpr std::array kOnSingleBits = {Opcode::bit_and, Opcode::bit_or, Opcode::bit_not,
                                          Opcode::duplicate};
    pairs_bytes_ = pairs_bytes_ || (action.bits == 8 && lane_bits(action.lane) > 8 &&
                                    std::ranges::count(kOnSingleBits, action.opcode) == 0);
  }

  /// The variable through which a call sees the place as this lane.
  std::string view(int place, Lane lane) {
    const bool is_parameter = place < parameters();
    const int tile = place - parameters();
    const std::string stem = is_parameter ? starter_.tensors[place] : fmt::format("tmp{}", tile);
    const bool is_own = lane == (is_parameter ? lane_of(types_[place]) : Lane::f32);
    std::string name = stem + (is_own ? "" : kLaneSuffixes.at(static_cast<std::size_t>(lane)));
    if ((is_parameter && is_own) || !declared_.insert(name).second) return name;
    declarations_ +=
        fmt::format("  LocalTensor<{}> {} = {}{};\n", spell_type(lane), name,
                    is_parameter ? stem : fmt::format("work[{} * kTile]", tile),
                    is_own ? "" : fmt::format(".ReinterpretCast<{}>()", spell_type(lane)));
    return name;
  }

  /// An attribute arrives as a float. A call may want its bits, or one half of them.
  std::string scalar(const Action& action) const {
    if (action.uniform_word < 0) return ascend::spell_constant(action.lane, action.constant);
    const std::string& name = starter_.attributes.at(action.uniform_word / 2);
    const std::string_view type = spell_type(action.lane);
    if (attribute_lane_ == Lane::f32) {
      if (action.lane == Lane::f32) return name;
      return fmt::format("GetScalarBitcodeValue<float, {}>({})", type, name);
    }
    if (types_.back() == DType::boolean) return fmt::format("static_cast<{}>({} != 0)", type, name);
    if (action.lane == Lane::i32 && attribute_lane_ == Lane::i32) {
      return fmt::format("static_cast<int32_t>({})", name);
    }
    return fmt::format("static_cast<{}>(static_cast<int64_t>({}){})", type, name,
                       action.uniform_word % 2 != 0 ? " >> 32" : "");
  }

  const Starter& starter_;
  Types types_;
  Lane attribute_lane_;
  ascend::Lowered lowered_;
  std::vector<int> place_of_;
  std::vector<int> last_read_;
  std::set<int> free_;
  std::set<int> read_;  ///< Since the last barrier, as is `written_`.
  std::set<int> written_;
  std::set<std::string> declared_;
  std::string declarations_;
  std::string statements_;
  int work_tiles_ = 0;
  int granule_ = 1;
  bool needs_words_ = false;
  bool pairs_bytes_ = false;
};

/// Outputs come first, as in the vendor's calls.
std::vector<std::string> in_call_order(const Starter& starter, std::vector<std::string> tensors,
                                       bool has_work, bool has_types) {
  std::rotate(tensors.begin(), tensors.begin() + std::ssize(starter.roles), tensors.end());
  for (const std::string& name : starter.attributes) {
    tensors.push_back((has_types ? "float " : "") + name);
  }
  if (has_work) tensors.emplace_back(has_types ? "LocalTensor<float> work" : "work");
  tensors.emplace_back(has_types ? "uint32_t count" : "count");
  return tensors;
}

std::string heading(const Starter& starter, const Types& types, bool has_work) {
  std::vector<std::string> tensors;
  tensors.reserve(types.size());
  for (std::size_t i = 0; i < types.size(); ++i) {
    tensors.push_back(fmt::format("LocalTensor<{}> {}", cpp_type(types[i]), starter.tensors[i]));
  }
  return wrapped_list("__aicore__ inline void Compute(",
                      in_call_order(starter, tensors, has_work, true), ") {\n");
}

/// Casts to and from the types of the routine. Its tiles of `work` start at `tile`.
std::string widening_body(const Starter& starter, const Starter::Column& column, int& tile) {
  std::vector<std::string> names = starter.tensors;
  std::string declarations;
  std::string before;
  std::string after;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (column.types[i] == starter.routines[column.routine].types[i]) continue;
    const std::string& narrow = starter.tensors[i];
    names[i] += "Float";
    declarations += fmt::format("  LocalTensor<float> {} = work[{} * kTile];\n", names[i], tile++);
    if (i < starter.inputs()) {
      before += fmt::format("  Cast({}, {}, RoundMode::CAST_NONE, count);\n", names[i], narrow);
    } else {
      after += fmt::format("  Cast({}, {}, RoundMode::CAST_RINT, count);\n", narrow, names[i]);
    }
  }
  return fmt::format("{}{}{}{}{}{}", declarations, before, before.empty() ? "" : kBarrier,
                     wrapped_list("  Compute(", in_call_order(starter, names, true, false), ");\n"),
                     after.empty() ? "" : kBarrier, after);
}

}  // namespace

std::string_view cpp_type(DType dtype) { return ascend::spell_type(lane_of(dtype)); }

std::string wrapped_list(const std::string& head, const std::vector<std::string>& items,
                         std::string_view tail) {
  constexpr std::size_t kWidth = 96;
  constexpr std::size_t kDeepest = 56;
  const std::string indent(head.size() > kDeepest ? 6 : head.size(), ' ');
  std::string text;
  std::string line = head;
  for (const std::string& item : items) {
    if (&item != items.data()) {
      const bool wraps = line.size() + item.size() > kWidth - 2;
      if (wraps) text += line + ",\n";
      line = wraps ? indent : line + ", ";
    }
    line += item;
  }
  return text.append(line).append(tail);
}

ComputeCode print_compute(const Starter& starter) {
  ComputeCode code;
  std::vector<Body> bodies;
  std::vector<std::pair<Types, std::string>> functions;
  for (const Starter::Routine& routine : starter.routines) {
    const Body& body = bodies.emplace_back(starter, routine);
    functions.emplace_back(routine.types, body.text());
    code.work_tiles = std::max(code.work_tiles, body.work_tiles());
    code.needs_words = code.needs_words || body.needs_words();
    code.pairs_bytes = code.pairs_bytes || body.pairs_bytes();
  }
  for (const Starter::Column& column : starter.columns) {
    if (column.types == starter.routines[column.routine].types) continue;
    int tiles = bodies[column.routine].work_tiles();
    functions.emplace_back(column.types, widening_body(starter, column, tiles));
    code.work_tiles = std::max(code.work_tiles, tiles);
  }
  std::map<std::string, std::string> known;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const auto& [types, body] = functions[i];
    const auto [found, is_new] = known.emplace(heading(starter, types, code.work_tiles > 0), body);
    if (!is_new && found->second != body) {
      throw ValueError("--dtypes: a new kernel holds bool as u8, so it takes only one of the two");
    }
    if (!is_new) continue;
    if (i > 0) code.text += "\n";
    if (i == bodies.size())
      code.text += "// A 16-bit float is computed in float, and rounded once.\n";
    code.text += found->first + body + "}\n";
  }
  return code;
}

}  // namespace tilecast::starter
