#include "sim/toolchain/driver/rules/vector_body.h"

#include <algorithm>
#include <array>

#include "sim/toolchain/driver/rules/source_map.h"

namespace tilecast_sim::driver {
namespace {

constexpr int kHardwareLoops = 4;

/// Places in the code, both included.
struct Interval {
  std::size_t first;
  std::size_t last;

  bool contains(std::size_t i) const { return first <= i && i <= last; }
};

struct RegisterFile {
  int size;
  const char* contents;
  const Rule* rule;
};

constexpr RegisterFile kVectors = {32, "vector registers", &rule::kRegisterSpill};
constexpr RegisterFile kMasks = {8, "mask registers", &rule::kRegisterSpill};
constexpr RegisterFile kLoadStreams = {4, "unaligned registers for loads",
                                       &rule::kUnalignedRegisters};
constexpr RegisterFile kStoreStreams = {4, "unaligned registers for stores",
                                        &rule::kUnalignedRegisters};

/// Values have numbers, and what has a name is a type.
std::vector<std::string_view> values_in(const Instruction& instruction) {
  std::vector<std::string_view> values = names_in(instruction.operands, '%');
  std::erase_if(values,
                [](std::string_view name) { return name.find_first_of("0123456789") != 0; });
  return values;
}

/// Unoptimised code numbers its values and labels in order, so a label's number gives its place.
std::vector<Interval> loops_in(std::span<const Instruction> code) {
  std::vector<Interval> loops;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (!code[i].closes_loop) continue;
    const std::string_view target = code[i].operands.substr(code[i].operands.find("label %") + 7);
    std::size_t first = i;
    while (first > 0 && (code[first - 1].result.empty() ||
                         leading_number(code[first - 1].result) > leading_number(target)))
      --first;
    // The jump into the loop, and what comes before it, have no numbers either.
    while (first < i && code[first].result.empty()) ++first;
    if (!loops.empty() && loops.back().first == first) loops.pop_back();  // It was a `continue`.
    // A `do` loop that cannot repeat is only a block.
    if (!code[i].operands.starts_with("i1 false")) loops.push_back({first, i});
  }
  return loops;
}

bool is_power_of_two(std::string_view operand) {
  const int number = operand.starts_with('%') ? 0 : leading_number(operand);
  return number > 0 && (number & (number - 1)) == 0;
}

class BodyChecker {
 public:
  BodyChecker(const Function& function, std::span<const Instruction> code, Findings& findings)
      : code_(code), loops_(loops_in(code)), findings_(findings) {
    for (const Instruction& instruction : function.body) {
      if (instruction.opcode == "alloca") variables_[instruction.result] = instruction.operands;
    }
  }

  void check_loops(const Findings& in_loops) {
    std::set<Place> lines;
    for (const Interval loop : loops_) {
      for (std::size_t i = loop.first; i <= loop.last; ++i) lines.insert(code_[i].place);
      if (depth_at(loop.first) > kHardwareLoops) {
        report(loop.first, rule::kSoftwareLoop,
               "only four loops inside one another run in hardware");
      }
    }
    for (const Finding& finding : in_loops) {
      if (lines.contains(finding.place)) findings_.insert(finding);
    }
    for (std::size_t i = 0; i < code_.size(); ++i) {
      const bool branches = code_[i].opcode == "br" && code_[i].operands.starts_with("i1 %");
      const Interval* loop = branches ? innermost(i) : nullptr;
      if (loop != nullptr && code_[i].place != code_[loop->first].place &&
          code_[i].place != code_[loop->last].place) {
        report(i, rule::kSoftwareLoop, "a branch at run time may make this a software loop");
      }
    }
  }

  /// Follows what the compiler cannot work out before the vector function starts.
  void check_scalars() {
    std::set<std::string_view> varying;
    for (std::size_t i = 0; i < code_.size(); ++i) {
      for (const Interval loop : loops_) {
        if (loop.first == i) varying.merge(carried_by(loop));
      }
      const Instruction& instruction = code_[i];
      std::vector<std::string_view> values = values_in(instruction);
      const bool stores = instruction.opcode == "store" && !values.empty();
      const std::string_view result = stores ? values.back() : instruction.result;
      if (stores) values.pop_back();
      if (reads_ub(i) ||
          std::ranges::any_of(values, [&](auto value) { return varying.contains(value); })) {
        varying.insert(result);
        check_varying(i);
      } else if (stores) {
        varying.erase(result);
      }
    }
  }

  /// Counts only the registers that are variables of this function, so it may count too few.
  void check_registers() {
    for (std::size_t i = 0; i < code_.size(); ++i) note_register_uses(i);
    for (const RegisterFile* file : {&kVectors, &kMasks, &kLoadStreams, &kStoreStreams}) {
      std::map<std::size_t, int> changes;
      for (const auto& [kind, life] : lives_) {
        if (kind != file) continue;
        ++changes[life.first];
        --changes[life.last];
      }
      int live = 0;
      for (const auto& [i, change] : changes) {
        live += change;
        if (live <= file->size) continue;
        report(
            i, *file->rule,
            "more than " + std::to_string(file->size) + " " + file->contents + " are in use here");
        break;
      }
    }
  }

 private:
  void report(std::size_t i, const Rule& rule, const std::string& message) {
    findings_.insert({code_[i].place, &rule, message});
  }

  std::ptrdiff_t depth_at(std::size_t i) const {
    return std::ranges::count_if(loops_, [&](Interval loop) { return loop.contains(i); });
  }

  /// Inner loops end first, and so come first.
  const Interval* innermost(std::size_t i) const {
    const auto found =
        std::ranges::find_if(loops_, [&](Interval loop) { return loop.contains(i); });
    return found == loops_.end() ? nullptr : &*found;
  }

  /// The variables that a turn reads before it writes them.
  std::set<std::string_view> carried_by(Interval loop) const {
    std::set<std::string_view> read;
    std::set<std::string_view> written;
    std::set<std::string_view> carried;
    for (std::size_t i = loop.first; i <= loop.last; ++i) {
      const std::vector<std::string_view> values = values_in(code_[i]);
      if (values.empty() || !variables_.contains(values.back())) continue;
      if (code_[i].opcode == "load" && !written.contains(values.back())) read.insert(values.back());
      if (code_[i].opcode != "store") continue;
      written.insert(values.back());
      if (read.contains(values.back())) carried.insert(values.back());
    }
    return carried;
  }

  /// The only pointers to numbers that a vector function has are those into UB.
  bool reads_ub(std::size_t i) const {
    if (i == 0 || code_[i].opcode != "load" || code_[i - 1].opcode != "getelementptr") return false;
    const std::string_view address = code_[i - 1].operands;
    return address.starts_with("inbounds float,") || address.starts_with("inbounds i");
  }

  void check_varying(std::size_t i) {
    const std::string_view opcode = code_[i].opcode;
    const std::string_view operands = code_[i].operands;
    if (opcode == "fadd" || opcode == "fsub" || opcode == "fmul" || opcode == "fdiv") {
      report(i, rule::kVectorFloat,
             "a vector function has no scalar float arithmetic on values that come from its loops "
             "or from UB");
    } else if ((opcode.ends_with("div") || opcode.ends_with("rem")) && innermost(i) != nullptr &&
               !is_power_of_two(operands.substr(operands.rfind(' ') + 1))) {
      report(i, rule::kScalarDivision,
             "a scalar division in a loop of a vector function is a slow routine");
    }
  }

  /// The stores are the calls that take a pointer before their unaligned register.
  const RegisterFile* file_of(std::string_view value, std::string_view call, bool is_store) const {
    const auto found = variables_.find(value);
    if (found == variables_.end() || found->second.find_first_of("*[") != std::string_view::npos)
      return nullptr;
    if (has_text(found->second, "::RegTensor")) return &kVectors;
    if (has_text(found->second, "::reg::Mask")) return &kMasks;
    if (!has_text(found->second, "::reg::Unaligned") || call.empty()) return nullptr;
    return is_store ? &kStoreStreams : &kLoadStreams;
  }

  void note_register_uses(std::size_t i) {
    const Instruction& instruction = code_[i];
    std::vector<std::string_view> values = values_in(instruction);
    if (instruction.opcode == "bitcast" && !values.empty())
      aliases_[instruction.result] = values[0];
    const bool copies = instruction.callee.starts_with("llvm.memcpy");
    const std::string call = register_call_name(instruction.callee);
    if (values.empty() || (call.empty() && !copies)) return;
    for (std::string_view& value : values) {
      if (const auto alias = aliases_.find(value); alias != aliases_.end()) value = alias->second;
    }
    const bool is_store = !variables_.contains(values[0]) && !call.ends_with("Pre");
    // A call's first argument is its result. A call that also reads it only splits a life in two.
    for (std::size_t k = values.size(); k-- > 0;) {
      const RegisterFile* file = file_of(values[k], call, is_store || call.starts_with("Store"));
      if (file != nullptr) note_use(values[k], file, i, k == 0);
      if (file == &kStoreStreams && call.ends_with("Post")) latest_.erase(values[k]);
    }
  }

  void note_use(std::string_view variable, const RegisterFile* file, std::size_t i, bool writes) {
    if (writes || !latest_.contains(variable)) {
      latest_[variable] = lives_.size();
      lives_.emplace_back(file, Interval{i, i});
      return;
    }
    Interval& life = lives_[latest_[variable]].second;
    life.last = std::max(life.last, i);
    // The next turn needs it again. Past a later write, the new life stands for it.
    for (const Interval loop : loops_) {
      if (loop.contains(i) && !loop.contains(life.first) &&
          !is_written_in(variable, {i, loop.last}))
        life.last = std::max(life.last, loop.last);
    }
  }

  bool is_written_in(std::string_view variable, Interval part) const {
    for (std::size_t i = part.first; i <= part.last; ++i) {
      if (code_[i].opcode != "call" && code_[i].opcode != "bitcast") continue;
      const std::vector<std::string_view> values = values_in(code_[i]);
      if (values.empty()) continue;
      if (values[0] == variable ||
          (has_text(code_[i].callee, "UnAlignPost") && std::ranges::count(values, variable) != 0))
        return true;
    }
    return false;
  }

  std::span<const Instruction> code_;
  std::vector<Interval> loops_;
  Findings& findings_;
  std::map<std::string_view, std::string_view> variables_;  ///< With their types.
  std::map<std::string_view, std::string_view> aliases_;
  std::vector<std::pair<const RegisterFile*, Interval>> lives_;
  std::map<std::string_view, std::size_t> latest_;  ///< Each variable's place in `lives_`.
};

}  // namespace

std::string register_call_name(std::string_view symbol) {
  constexpr std::string_view kSpace = "::Reg::";
  if (!symbol.starts_with("_ZN7AscendC") || !has_text(symbol, "3Reg")) return "";
  const std::string name = plain_name(symbol);
  const std::size_t at = name.find(kSpace);
  const std::string last = at == std::string::npos ? "" : name.substr(at + kSpace.size());
  return has_text(last, "::") ? "" : last;
}

void check_vector_body(const Function& function, std::span<const Instruction> code,
                       const Findings& in_loops, Findings& findings) {
  BodyChecker checker(function, code, findings);
  checker.check_loops(in_loops);
  checker.check_scalars();
  checker.check_registers();
}

}  // namespace tilecast_sim::driver
