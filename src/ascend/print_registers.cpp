#include "ascend/print_registers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "ascend/spell.h"
#include "ascend/spell_registers.h"

namespace tilecast::ascend {
namespace {

constexpr int kVectorRegisters = 32;
constexpr int kRegisterBits = 2048;
/// Stands for the type of a mask register. No register has 64-bit lanes.
constexpr Lane kMaskLane = Lane::i64;
/// What a register's name starts with, in the order of Lane.
constexpr std::array kPrefixes = {"h", "bf", "f", "c", "uc", "s", "us", "n", "un", "m"};

constexpr std::string_view kFunction = R"(template <class Tile>
__aicore__ inline void {name}(const Tile& tile) {{
{scalars}  uint32_t left = tile.count();
  const auto turns = static_cast<uint16_t>((left + {last_lane}) / {lanes});
  __VEC_SCOPE__ {{
{registers}{before}    for (uint16_t i = 0; i < turns; ++i) {{
{loop}    }}
  }}
}}
)";

bool is_bitwise(Opcode opcode) {
  return opcode == Opcode::bit_and || opcode == Opcode::bit_or || opcode == Opcode::bit_not;
}

/// Such a call works alike on any type of its width.
bool only_moves_bits(Opcode opcode) { return is_bitwise(opcode) || opcode == Opcode::select; }

/// The width that each element has in every register.
int slot_bits_of(const Lowered& lowered) {
  int bits = 8;
  for (const int output : lowered.outputs) bits = std::max(bits, lowered.values[output].bits);
  for (const VectorCall& call : lowered.calls) {
    const Action& action = call.action;
    bits = std::max(bits, lowered.values[call.result].bits);
    if (!only_moves_bits(action.opcode) && action.opcode != Opcode::duplicate)
      bits = std::max(bits, lane_bits(action.lane));
    for (const int source : call.sources) {
      if (source != kNoValue) bits = std::max(bits, lowered.values[source].bits);
    }
  }
  return std::min(bits, 32);
}

/// The sum of any float and such a number is 0 or far from subnormal.
bool adds_large_constant(const Action& action) {
  return action.opcode == Opcode::adds && action.lane == Lane::f32 && action.uniform_word < 0 &&
         std::abs(std::bit_cast<float>(action.constant)) > 0x1p-40F;
}

class VectorFunction {
 public:
  /// With `hoists`, what no input changes is made once, before the loop, and keeps its register.
  VectorFunction(const Lowered& lowered, std::span<const std::string> names, bool hoists)
      : lowered_(lowered),
        names_(names),
        slot_bits_(slot_bits_of(lowered)),
        values_(lowered.values.size()) {
    for (const VectorCall& call : lowered.calls) {
      State& result = values_[call.result];
      result.maker = &call;
      result.is_fixed =
          hoists && lowered.values[call.result].bits > 1 && !needs_words(call.action.opcode);
      for (const int source : sources_of(call)) {
        values_[source].readers.push_back(&call);
        result.is_fixed = result.is_fixed && values_[source].is_fixed;
      }
    }
    for (const VectorCall& call : lowered.calls) {
      if (values_[call.result].is_fixed) add(call, before_);
    }
    for (const int output : lowered.outputs) {
      if (values_[output].is_fixed || output < lowered.inputs) store(output);
    }
    for (const VectorCall& call : lowered.calls) {
      if (!values_[call.result].is_fixed) add(call, loop_);
    }
  }

  int vector_registers() const {
    int count = 0;
    for (const auto& [lane, pool] : pools_) {
      count += lane == kMaskLane ? 0 : static_cast<int>(pool.size());
    }
    return count;
  }

  std::string compute(std::string_view name) const {
    std::vector<std::string> loop = loop_;
    if (has_masked_store_) {
      loop.insert(loop.begin(),
                  fmt::format("MaskReg live = Reg::UpdateMask<uint{}_t>(left);", slot_bits_));
    }
    return fmt::format(kFunction, fmt::arg("name", name), fmt::arg("scalars", lines(scalars_, 2)),
                       fmt::arg("lanes", lanes()), fmt::arg("last_lane", lanes() - 1),
                       fmt::arg("registers", lines(declarations(), 4)),
                       fmt::arg("before", lines(before_, 4)), fmt::arg("loop", lines(loop, 6)));
  }

  std::string recipe(std::string_view name) const {
    std::vector<int> bytes;
    for (const int bits : lowered_.output_bits) bytes.push_back(bits / 8);
    for (int input = 0; input < lowered_.inputs; ++input)
      bytes.push_back(values_[input].name.empty() ? 0 : lowered_.values[input].bits / 8);
    return fmt::format("inline Recipe {}_recipe() {{ return {{{}, {{{}}}, {}, {:.1f}}}; }}\n", name,
                       lowered_.outputs.size(), fmt::join(bytes, ", "), lanes(), turn_cycles());
  }

 private:
  struct State {
    const VectorCall* maker = nullptr;
    std::vector<const VectorCall*> readers;
    bool is_fixed = false;
    std::string name;  ///< Of its register. The two words of a 64-bit input have their own.
    Lane lane = Lane::f32;
    std::size_t place = 0;  ///< In the pool of its lane.
  };

  static std::span<const int> sources_of(const VectorCall& call) {
    return {call.sources.begin(), std::ranges::find(call.sources, kNoValue)};
  }

  static std::string lines(const std::vector<std::string>& statements, int indent) {
    std::string text;
    for (const std::string& line : statements) text += std::string(indent, ' ') + line + "\n";
    return text;
  }

  static std::string register_name(Lane lane, std::size_t place) {
    return fmt::format("{}{}", kPrefixes.at(static_cast<std::size_t>(lane)), place);
  }

  int lanes() const { return kRegisterBits / slot_bits_; }
  int bits_of(int value) const { return lowered_.values[value].bits; }

  /// A cycle has room for one load, one store and two steps of arithmetic, but not for all of them.
  double turn_cycles() const {
    constexpr double kCallsInCycle = 2.25;
    const auto calls = static_cast<double>(loop_.size() + (has_masked_store_ ? 1 : 0));
    const int stores = static_cast<int>(lowered_.outputs.size());
    return std::max(calls / kCallsInCycle, std::max({arithmetic_, 2 * loads_, 2 * stores}) / 2.0);
  }

  std::vector<std::string> declarations() const {
    std::vector<std::string> all;
    for (const auto& [lane, pool] : pools_) {
      std::vector<std::string> names;
      for (std::size_t i = 0; i < pool.size(); ++i) names.push_back(register_name(lane, i));
      const std::string type =
          lane == kMaskLane ? "MaskReg" : fmt::format("RegTensor<{}>", spell_type(lane));
      all.push_back(fmt::format("{} {};", type, fmt::join(names, ", ")));
    }
    if ((lines(before_, 0) + lines(loop_, 0)).find(", all);") != std::string::npos)
      all.emplace_back("MaskReg all = Reg::CreateMask<uint8_t>();");
    return all;
  }

  void take_register(State& state, Lane lane) {
    std::vector<bool>& pool = pools_[lane];
    state.place = std::find(pool.begin(), pool.end(), false) - pool.begin();
    pool.resize(std::max(pool.size(), state.place + 1));
    pool[state.place] = true;
    state.lane = lane;
    state.name = register_name(lane, state.place);
  }

  void release(const State& state) { pools_[state.lane][state.place] = false; }

  /// The loop needs its fixed values in every turn.
  bool ends_at(int value, const VectorCall& call) const {
    const State& state = values_[value];
    const auto is_in_loop = [&](const VectorCall* it) { return !values_[it->result].is_fixed; };
    if (state.is_fixed && (std::ranges::any_of(state.readers, is_in_loop) || is_output(value)))
      return false;
    return state.readers.back() == &call;
  }

  bool is_output(int value) const { return std::ranges::count(lowered_.outputs, value) != 0; }

  /// Declares the pointer to an input's elements, and gives this turn's address.
  std::string address_of(int input, Lane lane) {
    const std::string& name = names_[input];
    scalars_.push_back(fmt::format("__ubuf__ {0}* in_{1} = tile.template input<{0}>({2});",
                                   spell_type(lane), name, input));
    scalars_.push_back(fmt::format("const uint32_t step_{} = tile.step({});", name, input));
    return fmt::format("in_{0} + i * step_{0}", name);
  }

  /// The value's register as `lane`. An input is loaded when it is first read.
  std::string view(int value, Lane lane) {
    State& state = values_[value];
    if (state.name.empty()) {
      take_register(state,
                    lane_bits(lane) == bits_of(value) ? lane : unsigned_lane(bits_of(value)));
      loop_.push_back(
          spell_load(state.lane, slot_bits_, state.name, address_of(value, state.lane)));
      ++loads_;
    }
    if (state.lane == lane || state.lane == kMaskLane) return state.name;
    return fmt::format("(RegTensor<{}>&){}", spell_type(lane), state.name);
  }

  std::string scalar_of(const Action& action) {
    const bool shifts = action.opcode == Opcode::shift_left || action.opcode == Opcode::shift_right;
    std::string text = spell_constant(shifts ? Lane::i16 : action.lane, action.constant);
    if (action.uniform_word >= 0) {
      text = fmt::format("tile.template uniform<{}>({})", spell_type(action.lane),
                         action.uniform_word);
      if (shifts) text = fmt::format("shift_count({})", text);
    } else if (text.find("Bitcode") == std::string::npos) {
      return text;
    }
    // A vector function calls no other kind of function.
    const auto [place, is_new] = numbers_.try_emplace(text, fmt::format("k{}", numbers_.size()));
    if (is_new) scalars_.push_back(fmt::format("const auto {} = {};", place->second, text));
    return place->second;
  }

  /// False where flushing a subnormal makes no difference that could matter.
  bool keeps_subnormals(const VectorCall& call) const {
    const auto is_offset = [](const VectorCall* it) {
      return it != nullptr && adds_large_constant(it->action);
    };
    if (call.action.opcode != Opcode::exp) {
      return !sources_of(call).empty() && !is_offset(values_[sources_of(call).back()].maker);
    }
    return !std::ranges::all_of(values_[call.result].readers, is_offset);
  }

  /// A call that only moves bits takes the type that its data has, if it can.
  Lane lane_for(const VectorCall& call) const {
    if (!only_moves_bits(call.action.opcode)) return call.action.lane;
    const int bits = bits_of(call.result);
    if (bits == 1) return kMaskLane;
    const State& data = values_[sources_of(call).back()];
    const bool fits = !data.name.empty() && lane_bits(data.lane) == bits &&
                      (call.action.opcode == Opcode::select || data.lane > Lane::f32);
    return fits ? data.lane : unsigned_lane(bits);
  }

  void add(const VectorCall& call, std::vector<std::string>& code) {
    State& result = values_[call.result];
    const Opcode opcode = call.action.opcode;
    if (opcode == Opcode::low_words || opcode == Opcode::high_words) {
      if (result.name.empty()) load_words(call.sources[0]);
      return store_if_output(call.result);
    }
    if (opcode == Opcode::join_words) {
      store(call.result);
    } else {
      add_arithmetic(call, code);
    }
    for (const int source : sources_of(call)) {
      if (ends_at(source, call)) release(values_[source]);
    }
    if (opcode != Opcode::join_words && !result.is_fixed) store_if_output(call.result);
  }

  void add_arithmetic(const VectorCall& call, std::vector<std::string>& code) {
    const Action& action = call.action;
    const Lane lane = lane_for(call);
    std::vector<std::string> sources;
    for (const int source : sources_of(call)) sources.push_back(view(source, lane));
    State& result = values_[call.result];
    const Lane result_lane = action.opcode == Opcode::cast ? action.result_lane : lane;
    take_register(result, bits_of(call.result) == 1 ? kMaskLane : result_lane);
    if (overwrites_first(action.opcode))
      code.push_back(fmt::format("Reg::Move({}, {});", result.name, sources[0]));
    const bool is_whole = keeps_subnormals(call);
    const std::string scalar = takes_scalar(action.opcode) ? scalar_of(action) : "";
    code.push_back(spell_register_call(action, {result.name, sources, scalar, is_whole}));
    if (!result.is_fixed) arithmetic_ += register_cycles(action, is_whole);
  }

  /// One load parts the low words from the high ones.
  void load_words(int input) {
    std::array<State, 2> unread;
    std::array<State*, 2> words = {unread.data(), &unread[1]};
    for (const VectorCall* reader : values_[input].readers)
      words.at(reader->action.opcode == Opcode::low_words ? 0 : 1) = &values_[reader->result];
    for (State* word : words) take_register(*word, Lane::i32);
    loop_.push_back(fmt::format("Reg::LoadAlign<int32_t, LoadDist::DIST_DINTLV_B32>({}, {}, {});",
                                words[0]->name, words[1]->name, address_of(input, Lane::i32)));
    values_[input].name = names_[input];
    loads_ += 2;
    for (const State& word : unread) {
      if (!word.name.empty()) release(word);
    }
  }

  void store_if_output(int value) {
    if (is_output(value)) store(value);
  }

  /// Stores the value to each output that it is, once.
  void store(int value) {
    for (std::size_t output = 0; output < lowered_.outputs.size(); ++output) {
      if (lowered_.outputs[output] != value || !stored_.insert(output).second) continue;
      const int bits = lowered_.output_bits[output];
      const State& state = values_[value];
      const bool fits = !state.name.empty() && lane_bits(state.lane) == bits;
      const Lane lane = bits == 64 ? Lane::i32 : fits ? state.lane : unsigned_lane(bits);
      const std::string to = fmt::format("out{} + i * {}", output, lanes() * (bits == 64 ? 2 : 1));
      if (bits == 64) {
        const std::string low = view(state.maker->sources[0], lane);
        loop_.push_back(fmt::format("store_words({}, {}, {}, words{});", to, low,
                                    view(state.maker->sources[1], lane), output));
        scalars_.push_back(fmt::format("uint32_t words{} = 2 * tile.count();", output));
      } else {
        const std::string from = view(value, lane);
        loop_.push_back(spell_store(lane, slot_bits_, to, from));
        has_masked_store_ = true;
      }
      scalars_.push_back(fmt::format("__ubuf__ {0}* out{1} = tile.template output<{0}>({1});",
                                     spell_type(lane), output));
    }
    const State& state = values_[value];
    if (state.readers.empty() && !state.is_fixed && !state.name.empty()) release(state);
  }

  const Lowered& lowered_;
  std::span<const std::string> names_;
  int slot_bits_;
  std::vector<State> values_;
  std::map<Lane, std::vector<bool>> pools_;  ///< Which registers of each type hold a live value.
  std::map<std::string, std::string> numbers_;
  std::set<std::size_t> stored_;
  std::vector<std::string> scalars_;
  std::vector<std::string> before_;
  std::vector<std::string> loop_;
  bool has_masked_store_ = false;
  int arithmetic_ = 0;
  int loads_ = 0;
};

}  // namespace

PrintedKernel print_vector_function(const Lowered& lowered, std::string_view name,
                                    std::span<const std::string> input_names) {
  const bool hoists =
      VectorFunction(lowered, input_names, true).vector_registers() <= kVectorRegisters;
  const VectorFunction function(lowered, input_names, hoists);
  return {
      function.compute(name), function.recipe(name), {"ascend/shipped/arch35/device/registers.h"}};
}

}  // namespace tilecast::ascend
