#include "sim/toolchain/driver/rules/vector_rules.h"

#include "sim/toolchain/driver/rules/vector_body.h"

namespace tilecast_sim::driver {
namespace {

bool opens_scope(const Instruction& instruction) {
  return instruction.callee.starts_with("_ZN12tilecast_sim3reg5ScopeC");
}

/// Follows calls from the kernels, and knows whether each is made inside a vector function.
class CallChecker {
 public:
  CallChecker(const Module& module, const SourceMap& map, const Landmarks& landmarks,
              Findings& findings)
      : module_(module), map_(map), landmarks_(landmarks), findings_(findings) {}

  void check() {
    for (const auto& [symbol, function] : module_.functions) {
      if (function.section == kKernelSection) visit(function, false);
      if (function.section == kVectorSection) visit(function, true);
    }
    while (!waiting_.empty()) {
      const auto [function, is_inside] = waiting_.back();
      waiting_.pop_back();
      is_inside ? check_inside(*function, function->body) : check_outside(*function);
      if (function->section == kVectorSection) check_state(*function);
    }
  }

 private:
  void visit(const Function& function, bool is_inside) {
    if (visited_.emplace(&function, is_inside).second) waiting_.emplace_back(&function, is_inside);
  }

  void report(Place place, const Rule& rule, const std::string& message) {
    findings_.insert({place, &rule, message});
  }

  const Function* users_callee(const Instruction& instruction) const {
    const auto found = module_.functions.find(instruction.callee);
    if (found == module_.functions.end()) return nullptr;
    return map_.owner_of(found->second.place) == Owner::user ? &found->second : nullptr;
  }

  bool is_constexpr(const Function& function) const {
    return landmarks_.constant_functions.contains(function.place);
  }

  /// Blocks are told by their lines, since code for exceptions lies in and after them.
  void check_outside(const Function& function) {
    std::map<Place, std::vector<Instruction>> blocks;
    for (const Instruction& instruction : function.body) {
      const auto scope = landmarks_.vectors.scopes.find(instruction.place);
      if (scope != landmarks_.vectors.scopes.end() &&
          (opens_scope(instruction) || blocks.contains(scope->second))) {
        blocks[scope->second].push_back(instruction);
      } else {
        check_scalar_call(instruction);
      }
    }
    for (const auto& [place, block] : blocks) check_inside(function, block);
  }

  void check_scalar_call(const Instruction& instruction) {
    const Function* callee = users_callee(instruction);
    if (callee == nullptr) {
      const std::string name = register_call_name(instruction.callee);
      if (!name.empty())
        report(instruction.place, rule::kOutsideVector,
               "'" + name + "' is called outside a vector function");
    } else if (callee->section == kCalleeSection && !is_constexpr(*callee)) {
      report(instruction.place, rule::kOutsideVector,
             "'" + plain_name(callee->symbol) +
                 "' is a __simd_callee__, and is called outside a vector function");
    } else if (callee->section != kVectorSection) {
      visit(*callee, false);
    }
  }

  /// The vendor's operators call __aicore__ functions from a `__VEC_SCOPE__` block.
  void check_inside(const Function& function, std::span<const Instruction> code) {
    check_vector_body(function, code, landmarks_.vectors.in_loops, findings_);
    const bool is_strict = function.section == kVectorSection || function.section == kCalleeSection;
    for (const Instruction& instruction : code) {
      const Function* callee = users_callee(instruction);
      if (callee == nullptr || is_constexpr(*callee)) continue;
      if (is_strict && (callee->section == kDeviceSection || callee->section == kVectorSection)) {
        report(instruction.place, rule::kVectorCall,
               "a vector function cannot call '" + plain_name(callee->symbol) +
                   "', which is not a __simd_callee__");
      }
      visit(*callee, true);
    }
  }

  /// Structs that come as arguments, or through `this`.
  void check_state(const Function& function) {
    std::set<std::string_view> pointers;
    for (const Instruction& instruction : function.body) {
      const std::string_view operands = instruction.operands;
      if (has_text(instruction.callee, std::string(kParameterProbe) + "ILb1E") &&
          !has_text(instruction.callee, "ILb1EN12tilecast_sim") &&
          !has_text(instruction.callee, "ILb1EKN12tilecast_sim") &&
          !has_text(instruction.callee, "7Complex")) {
        report(function.place, rule::kVectorState,
               "a struct as an argument of a vector function is undefined");
      }
      if (instruction.opcode == "load") pointers.insert(instruction.result);
      if (instruction.opcode != "getelementptr" || !operands.starts_with("inbounds %") ||
          has_text(operands, "::Reg") || has_text(operands, "tilecast_sim::"))
        continue;
      const std::vector<std::string_view> names = names_in(operands, '%');
      if (pointers.contains(names.back())) {
        report(instruction.place, rule::kVectorState,
               "using a member of an object from outside a vector function is undefined");
      }
    }
  }

  using Visit = std::pair<const Function*, bool>;

  const Module& module_;
  const SourceMap& map_;
  const Landmarks& landmarks_;
  Findings& findings_;
  std::set<Visit> visited_;
  std::vector<Visit> waiting_;
};

}  // namespace

void check_vector_functions(const Module& module, const SourceMap& map, const Landmarks& landmarks,
                            Findings& findings) {
  if (landmarks.has_registers) CallChecker(module, map, landmarks, findings).check();
}

}  // namespace tilecast_sim::driver
