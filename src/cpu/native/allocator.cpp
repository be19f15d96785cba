#include "cpu/native/allocator.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

namespace tilecast::cpu::native {
namespace {

constexpr int kNoRegister = -1;
constexpr int kNever = std::numeric_limits<int>::max();

/// A call has four operands and a result.
constexpr int kFewestWorkingRegisters = 5;

/// A value that is used again within this many instructions is worth a register, if one is free.
constexpr int kSoon = 4;

struct Value {
  int reg = kNoRegister;
  Place home;  ///< A copy in memory.
  int next_use = kNever;
  bool is_pinned = false;   ///< It has its register for the whole call.
  bool is_spilled = false;  ///< Its home is free again after its last use.
};

Place in(int reg) { return {Place::Kind::reg, reg}; }

/// All code is straight, so it is known which value is needed last. That one gives up its register.
class Allocator {
 public:
  Allocator(const Graph& graph, const Schedule& schedule)
      : graph_(graph),
        schedule_(schedule),
        values_(graph.size()),
        owners_(register_count(graph.vector_bytes()), kNoNode) {}

  Routine run() {
    pin_busiest();
    house_shared_values();
    Routine routine;
    routine.entry = place_all(schedule_.entry);
    routine.row = place_all(schedule_.row);
    for (const Order& pass : schedule_.passes) routine.passes.push_back(place_all(pass));
    routine.frame_bytes = frame_bytes_;
    return routine;
  }

 private:
  /// Registers that the main pass can spare keep values from outside it.
  void pin_busiest() {
    std::vector<int> worth(values_.size());
    std::vector<NodeId> candidates;
    for (const NodeId id : schedule_.passes[0]) {
      for (const NodeId operand : graph_[id].operands) {
        if (operand == kNoNode || graph_[operand].rate == Rate::pass) continue;
        if (worth[operand] == 0) candidates.push_back(operand);
        // A row's value would also have to be stored for each row.
        worth[operand] += graph_[operand].rate == Rate::row ? 2 : 1;
      }
    }
    std::ranges::stable_sort(candidates, [&](NodeId a, NodeId b) { return worth[a] > worth[b]; });
    const int working = std::max(kFewestWorkingRegisters, schedule_.demand + 1);
    for (const NodeId id : candidates) {
      if (std::ssize(owners_) <= working) break;
      owners_.pop_back();
      values_[id].reg = static_cast<int>(owners_.size());
      values_[id].is_pinned = true;
      if (graph_[id].form == Form::constant) move(in(values_[id].reg), graph_[id].place);
    }
  }

  void house_shared_values() {
    const auto house_operands = [&](const Order& order) {
      for (const NodeId id : order) {
        for (const NodeId operand : graph_[id].operands) {
          if (operand == kNoNode || graph_[operand].rate == graph_[id].rate) continue;
          Value& value = values_[operand];
          if (value.is_pinned || has_home(operand)) continue;
          value.home = graph_[operand].form == Form::constant ? graph_[operand].place : new_slot();
        }
      }
    };
    house_operands(schedule_.entry);
    house_operands(schedule_.row);
    for (const Order& pass : schedule_.passes) house_operands(pass);
  }

  Sequence place_all(const Order& order) {
    std::vector<std::array<int, 4>> later_uses(order.size());
    for (auto position = static_cast<int>(order.size()); position-- > 0;) {
      const auto& operands = graph_[order[position]].operands;
      for (std::size_t k = 0; k < operands.size(); ++k) {
        if (operands[k] != kNoNode) later_uses[position][k] = values_[operands[k]].next_use;
      }
      for (const NodeId operand : operands) {
        if (operand != kNoNode) values_[operand].next_use = position;
      }
    }
    for (position_ = 0; position_ < std::ssize(order); ++position_) {
      place(order[position_], later_uses[position_]);
    }
    waiting_loads_.clear();
    return std::exchange(sequence_, {});
  }

  void place(NodeId id, const std::array<int, 4>& later_uses) {
    const Node& node = graph_[id];
    if (node.form == Form::load) {
      values_[id].home = node.place;
      waiting_loads_.push_back(id);
      return;
    }
    if (node.form == Form::store) finish_loads(node.element);
    for (std::size_t k = 0; k < node.operands.size(); ++k) {
      if (node.operands[k] == kNoNode) continue;
      Value& operand = values_[node.operands[k]];
      operand.next_use = later_uses[k];
      if (operand.reg != kNoRegister) lock(operand.reg);
    }
    Placed placed = {node.mnemonic, {}, {}, node.immediate, node.bytes, node.lanes};
    switch (node.form) {
      case Form::fused:
        place_fused(id, placed);
        break;
      case Form::call:
        place_call(id, placed);
        break;
      default:
        place_plain(id, placed);
    }
    sequence_.push_back(placed);
    if (has_home(id)) move(values_[id].home, placed.result);
    for (const NodeId operand : node.operands) forget_if_dead(operand);
    forget_if_dead(id);
    locked_ = 0;
  }

  void place_plain(NodeId id, Placed& placed) {
    const Node& node = graph_[id];
    auto operands = node.operands;
    const bool reads_less = node.form == Form::unary || node.mnemonic == Mnemonic::insert;
    const int bytes = reads_less && node.bytes != 0 ? node.bytes : graph_.vector_bytes();
    if (node.commutes && !stays_in_memory(operands[1], bytes) &&
        stays_in_memory(operands[0], bytes)) {
      std::swap(operands[0], operands[1]);
    }
    const int in_memory = node.form == Form::unary ? 0 : node.form == Form::binary ? 1 : -1;
    for (int k = 0; k < std::ssize(placed.operands) && operands[k] != kNoNode; ++k) {
      placed.operands[k] = k == in_memory ? anywhere(operands[k], bytes) : in_register(operands[k]);
    }
    if (node.form == Form::broadcast) placed.operands[0] = node.place;
    for (const NodeId operand : operands) {
      if (operand != kNoNode && is_dying(operand)) release(operand);
    }
    placed.result = node.form == Form::store ? node.place : in(take_register(id));
  }

  /// Each of the three encodings keeps the order a, b, c, which decides between NaNs.
  void place_fused(NodeId id, Placed& placed) {
    const Node& node = graph_[id];
    const int bytes = graph_.vector_bytes();
    auto [a, b, c, unused] = node.operands;
    if (node.commutes && (stays_in_memory(c, bytes) ? is_dying(a) : stays_in_memory(a, bytes))) {
      std::swap(a, b);
    }
    // Best is to replace a value that is not needed again, and next one that must be loaded anyway.
    const auto merit = [&](NodeId operand) {
      return is_dying(operand) ? 2 : values_[operand].reg == kNoRegister ? 1 : 0;
    };
    NodeId replaced = c;
    NodeId second = a;
    NodeId third = b;
    placed.immediate = 231;
    if (merit(b) >= merit(a) && merit(b) > merit(c)) {
      std::swap(replaced, third);
      placed.immediate = 213;
    } else if (merit(a) > merit(c)) {
      std::swap(replaced, second);
      placed.immediate = 132;
    }
    placed.operands[0] = in_register(second);
    placed.operands[1] = anywhere(third, bytes);
    placed.result = replace(replaced, id);
  }

  void place_call(NodeId id, Placed& placed) {
    const auto& operands = graph_[id].operands;
    for (std::size_t k = 0; k < placed.operands.size(); ++k) {
      placed.operands[k] = in_register(operands[k]);
    }
    placed.result = replace(operands[3], id);
  }

  /// The register of `id`, which starts out with the value `old`.
  Place replace(NodeId old, NodeId id) {
    if (is_dying(old) && !values_[id].is_pinned) {
      const int reg = std::exchange(values_[old].reg, kNoRegister);
      owners_[reg] = id;
      values_[id].reg = reg;
      return in(reg);
    }
    const Place result = in(take_register(id));
    copy(result, old);
    return result;
  }

  /// A store may overwrite an input, so what is still needed of the inputs is read before it.
  void finish_loads(int last_element) {
    const auto is_overwritten = [&](NodeId id) { return graph_[id].element <= last_element; };
    for (const NodeId id : waiting_loads_) {
      if (values_[id].next_use == kNever || !is_overwritten(id)) continue;
      in_register(id);
      values_[id].home = {};
      locked_ = 0;
    }
    std::erase_if(waiting_loads_, is_overwritten);
  }

  bool has_home(NodeId id) const { return values_[id].home.kind != Place::Kind::nowhere; }

  bool is_dying(NodeId id) const {
    const Value& value = values_[id];
    return value.next_use == kNever && value.reg != kNoRegister && !value.is_pinned;
  }

  /// How much of the value lies at its home.
  int bytes_at_home(NodeId id) const {
    const bool in_stream = graph_[id].form == Form::load && !values_[id].is_spilled;
    return in_stream ? graph_[id].bytes : graph_.vector_bytes();
  }

  /// Whether an instruction that reads `bytes` should read them straight from memory.
  bool stays_in_memory(NodeId id, int bytes) const {
    const Value& value = values_[id];
    if (value.reg != kNoRegister || bytes_at_home(id) < bytes) return false;
    if (value.next_use == kNever) return true;
    const bool wants_register =
        graph_[id].form == Form::load || value.next_use - position_ <= kSoon;
    return !wants_register || std::ranges::count(owners_, kNoNode) < 2;
  }

  Place anywhere(NodeId id, int bytes) {
    return stays_in_memory(id, bytes) ? values_[id].home : in_register(id);
  }

  Place in_register(NodeId id) {
    Value& value = values_[id];
    if (value.reg == kNoRegister) move(in(take_register(id)), value.home, bytes_at_home(id));
    return in(value.reg);
  }

  void copy(Place to, NodeId id) {
    const Value& value = values_[id];
    if (value.reg != kNoRegister) return move(to, in(value.reg));
    move(to, value.home, bytes_at_home(id));
  }

  void move(Place to, Place from) { move(to, from, graph_.vector_bytes()); }

  void move(Place to, Place from, int bytes) {
    sequence_.push_back(
        {.mnemonic = Mnemonic::move, .result = to, .operands = {from}, .bytes = bytes});
  }

  void lock(int reg) { locked_ |= 1U << reg; }

  int take_register(NodeId id) {
    if (values_[id].is_pinned) return values_[id].reg;
    auto reg = static_cast<int>(std::ranges::find(owners_, kNoNode) - owners_.begin());
    if (reg == std::ssize(owners_)) reg = evict();
    owners_[reg] = id;
    lock(reg);
    return values_[id].reg = reg;
  }

  int evict() {
    int best = kNoRegister;
    std::int64_t best_score = -1;
    for (int reg = 0; reg < std::ssize(owners_); ++reg) {
      if ((locked_ >> reg & 1) != 0) continue;
      // A value that has a copy in memory needs no store.
      const std::int64_t distance = values_[owners_[reg]].next_use - position_;
      const std::int64_t score = has_home(owners_[reg]) ? 4 * distance : distance;
      if (score <= best_score) continue;
      best_score = score;
      best = reg;
    }
    const NodeId id = owners_[best];
    if (!has_home(id)) {
      values_[id].home = new_slot();
      values_[id].is_spilled = true;
      move(values_[id].home, in(best));
    }
    release(id);
    return best;
  }

  void release(NodeId id) { owners_[std::exchange(values_[id].reg, kNoRegister)] = kNoNode; }

  void forget_if_dead(NodeId id) {
    if (id == kNoNode || values_[id].next_use != kNever) return;
    if (is_dying(id)) release(id);
    if (std::exchange(values_[id].is_spilled, false)) {
      free_slots_.push_back(std::exchange(values_[id].home, {}));
    }
  }

  Place new_slot() {
    if (free_slots_.empty()) {
      frame_bytes_ += graph_.vector_bytes();
      return {Place::Kind::frame, 0, frame_bytes_ - graph_.vector_bytes()};
    }
    const Place slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  const Graph& graph_;
  const Schedule& schedule_;
  std::vector<Value> values_;
  std::vector<NodeId> owners_;  ///< Of the registers that are not pinned.
  std::uint32_t locked_ = 0;    ///< The registers that the present instruction uses.
  std::vector<NodeId> waiting_loads_;
  std::vector<Place> free_slots_;
  int frame_bytes_ = 0;
  int position_ = 0;
  Sequence sequence_;
};

}  // namespace

Routine allocate_registers(const Graph& graph, const Schedule& schedule) {
  return Allocator(graph, schedule).run();
}

}  // namespace tilecast::cpu::native
