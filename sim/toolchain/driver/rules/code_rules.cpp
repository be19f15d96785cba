#include "sim/toolchain/driver/rules/code_rules.h"

#include <algorithm>
#include <initializer_list>

namespace tilecast_sim::driver {
namespace {

using Spellings = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Spellings words) {
  return std::ranges::find(words, word) != words.end();
}

bool has_prefix(std::string_view word, Spellings prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

/// What the vendor's compiler has built in, what its own kernels use, and what leaves no call.
bool is_available_on_device(std::string name) {
  if (name.starts_with("std::__1::")) name.erase(5, 5);
  if (name.starts_with("std::")) name.erase(0, 5);
  return is_one_of(name, {"min", "max", "abs", "labs", "llabs", "sqrt", "sqrtf", "move", "forward",
                          "addressof", "memcpy", "memset", "printf"}) ||
         has_prefix(name, {"numeric_limits::", "integral_constant::", "initializer_list::", "llvm.",
                           "__cxa_", "__clang_", "__assert", "_Unwind"});
}

bool is_simulator_name(std::string_view name) {
  return has_prefix(name, {"tilecast_", "AscendC::"});
}

bool is_lambda(const Function& function) {
  const std::string_view symbol = function.symbol;
  return (has_text(symbol, "Ul") && has_text(symbol, "E_")) || has_text(symbol, "$_") ||
         (symbol.starts_with("_ZZ") && has_text(symbol, "Ul"));
}

/// Whether the operand at one offset is under a cast that the operator at the other is outside of.
bool is_cast_in(std::string_view line, std::size_t operand, std::size_t operation) {
  const Tokens tokens(line);
  Tokens::Index i = -1;
  while (i + 1 < tokens.size() && tokens.begin_of(i + 1) < operand) ++i;
  while (tokens.is_word(i) || is_one_of(tokens[i], {".", "->", "::", "]", "*"})) {
    // A star that follows a bracket may multiply, as in `(a + b) * n`.
    if (tokens[i] == "*" && tokens.begin_of(i) == operation) return false;
    i = (tokens[i] == "]" ? tokens.partner(i) : i) - 1;
  }
  if (tokens[i] == ")" && tokens[tokens.partner(i) + 2] == ")") return true;  // (T)n
  while (i >= 0 && tokens[i] != "(") i = (tokens.closes(i) ? tokens.partner(i) : i) - 1;
  if (!is_one_of(tokens[i - 1], {">", "float"})) return false;
  const Tokens::Index close = tokens.partner(i);  // static_cast<T>(n) or float(n)
  return close != Tokens::kNone &&
         (operation < tokens.begin_of(i) || operation > tokens.begin_of(close));
}

class CodeChecker {
 public:
  CodeChecker(const Module& module, std::string_view source, const SourceMap& map,
              const Landmarks& landmarks, Findings& findings)
      : module_(module),
        lines_(map.users_lines(source)),
        map_(map),
        landmarks_(landmarks),
        findings_(findings) {}

  void check() {
    for (const auto& [symbol, function] : module_.functions) {
      const bool is_kernel = function.section == kKernelSection;
      if (is_kernel && function.returns_value) {
        report(function.place, rule::kResult, "a kernel cannot return a value");
      }
      // A constexpr function may never be called at run time.
      if (is_kernel || (function.section.starts_with(kDeviceSection) && !is_constexpr(function))) {
        walk_from(function);
      }
    }
    for (const auto& [symbol, function] : module_.functions) {
      if (function.section.empty() && !visited_.contains(&function) && !function.is_implicit) {
        check_host(function);
      }
    }
  }

 private:
  /// A function whose instructions are being read.
  struct Frame {
    const Function* function;
    Place called_at;
    std::size_t next = 0;
    std::set<std::string_view> constants = {};  ///< The values that a compiler can work out.
  };

  void report(Place place, const Rule& rule, const std::string& message) {
    if (map_.owner_of(place) == Owner::user) findings_.insert({place, &rule, message});
  }

  bool is_constexpr(const Function& function) const {
    return landmarks_.constant_functions.contains(function.place);
  }

  bool is_generated(const Function& function) const {
    return function.is_implicit || landmarks_.defaulted.contains(function.place);
  }

  const Function* callee_of(const Instruction& instruction) const {
    const auto found = module_.functions.find(instruction.callee);
    return found == module_.functions.end() ? nullptr : &found->second;
  }

  bool is_constant(const Instruction& instruction, const Frame& frame) const {
    if (is_one_of(instruction.opcode, {"load", "store", "alloca", "phi"})) return false;
    if (instruction.opcode == "call") {
      const Function* callee = callee_of(instruction);
      if (callee == nullptr || !is_constexpr(*callee)) return false;
    }
    // A choice between constants is converted as they are, whatever its condition.
    const std::size_t first = instruction.opcode == "select" ? instruction.operands.find(',') : 0;
    // Values have numbers, and what has a name is a type.
    return std::ranges::all_of(
        names_in(instruction.operands.substr(first), '%'), [&](std::string_view name) {
          return name.find_first_of("0123456789") != 0 || frame.constants.contains(name);
        });
  }

  /// Depth first, so that a call to a function on the path is a recursion.
  void walk_from(const Function& root) {
    if (!visited_.insert(&root).second) return;
    std::vector<Frame> path = {{&root, root.place}};
    std::set<const Function*> on_path = {&root};
    while (!path.empty()) {
      Frame& frame = path.back();
      if (frame.next == frame.function->body.size()) {
        on_path.erase(frame.function);
        path.pop_back();
        continue;
      }
      const Instruction& instruction = frame.function->body[frame.next++];
      const Place place = is_generated(*frame.function) ? frame.called_at : instruction.place;
      const Function* callee = check_instruction(instruction, place, frame);
      if (callee == nullptr) continue;
      if (on_path.contains(callee)) {
        report(place, rule::kRecursion,
               "device code cannot recurse at run time, as this call of '" +
                   plain_name(callee->symbol) + "' does");
      } else if (visited_.insert(callee).second) {
        on_path.insert(callee);
        path.push_back({callee, place});
      }
    }
  }

  /// Returns the device function that it calls, if any.
  const Function* check_instruction(const Instruction& instruction, Place place, Frame& frame) {
    for (const std::string_view symbol : names_in(instruction.operands, '@')) {
      if (instruction.callee != "__cxa_throw") check_symbol(symbol, instruction, place);
    }
    if (is_constant(instruction, frame)) {
      frame.constants.insert(instruction.result);
      return nullptr;
    }
    if (instruction.opcode != "call") {
      check_arithmetic(instruction, place, frame);
    } else if (instruction.callee.empty()) {
      report(place, rule::kIndirectCall,
             "the vendor's compiler may refuse a call through a pointer in device code");
    } else if (instruction.callee.starts_with("_ZN12tilecast_sim7Float16") ||
               instruction.callee.starts_with("_ZNK12tilecast_sim7Float16")) {
      check_16_bit_conversion(instruction, place, frame);
    } else if (const Function* callee = callee_of(instruction)) {
      return check_call(*callee, place) ? callee : nullptr;
    }
    return nullptr;
  }

  /// As the `n` of `sum / n`. A kernel of the vendor's has this, and no diagnostic quotes it.
  bool is_implicit_operand(const Instruction& conversion, const Frame& frame) const {
    const auto line = lines_.find(conversion.place);
    if (line == lines_.end()) return false;
    for (std::size_t i = frame.next; i < frame.function->body.size(); ++i) {
      const Instruction& user = frame.function->body[i];
      const std::vector<std::string_view> values = names_in(user.operands, '%');
      if (std::ranges::find(values, conversion.result) == values.end()) continue;
      const int operation = user.place == conversion.place ? user.column : 0;
      return is_one_of(user.opcode, {"fadd", "fsub", "fmul", "fdiv", "fcmp"}) &&
             !is_cast_in(line->second, conversion.column - 1, operation - 1);
    }
    return false;
  }

  void check_arithmetic(const Instruction& instruction, Place place, const Frame& frame) {
    const std::string_view opcode = instruction.opcode;
    if (opcode == "addrspacecast" && !landmarks_.has_plain_kernel_pointer &&
        instruction.operands.find("addrspace") > instruction.operands.find(" to ")) {
      report(place, rule::kAddressSpace,
             "device code cannot cast a plain pointer to __gm__ or __ubuf__");
    } else if (opcode == "uitofp" && is_implicit_operand(instruction, frame)) {
      report(place, rule::kUnsignedOperand,
             "an unsigned operand becomes floating point here, which the vendor's compiler refuses "
             "as a cast");
    } else if (opcode == "uitofp") {
      report(place, rule::kUnsignedFloat,
             "device code cannot convert an unsigned integer or a bool to floating point");
    } else if (opcode == "fptoui") {
      report(place, rule::kUnsignedFloat,
             "device code cannot convert floating point to an unsigned integer");
    }
    if (is_one_of(opcode, {"fadd", "fsub", "fmul", "fdiv", "fneg", "fcmp", "fpext", "fptrunc",
                           "sitofp", "uitofp", "fptosi", "fptoui"}) &&
        (has_text(instruction.operands, "double") || has_text(instruction.operands, "fp80") ||
         has_text(instruction.operands, "fp128"))) {
      report(place, rule::kDouble,
             "device code cannot compute in double, or convert to or from it");
    }
  }

  /// Here half and bfloat16_t are classes, whose conversions are calls.
  void check_16_bit_conversion(const Instruction& call, Place place, const Frame& frame) {
    const std::size_t constructor = std::min(call.callee.find("EC1I"), call.callee.find("EC2I"));
    const bool constructs = constructor != std::string_view::npos;
    if (!constructs && !has_text(call.callee, "cvf")) return;
    // The last argument is the number to convert, or the object itself.
    const std::size_t last = constructs ? call.operands.rfind(", ") : 0;
    const std::vector<std::string_view> values = names_in(call.operands.substr(last), '%');
    if (values.empty() || frame.constants.contains(values.back())) return;
    const char from = constructs ? call.callee[constructor + 4] : 'f';
    if (has_text(call.callee, "Li7E")) {
      report(place, rule::kBfloat16, "device code cannot convert a scalar to or from bfloat16_t");
    } else if (has_text("bhtjmy", {&from, 1})) {  // The mangled names of the unsigned types.
      report(place, rule::kUnsignedFloat, "device code cannot convert an unsigned integer to half");
    } else if (from == 'd') {
      report(place, rule::kDouble, "device code cannot convert a double to half");
    }
  }

  void check_symbol(std::string_view symbol, const Instruction& instruction, Place place) {
    if (symbol.starts_with("_ZTV")) {
      report(place, rule::kVirtual,
             "device code cannot make an object with virtual functions or a virtual base");
    } else if (symbol.starts_with("_ZTI")) {
      report(place, rule::kTypeId, "device code has no type information at run time");
    }
    if (!module_.mutable_globals.contains(symbol) || has_prefix(symbol, {"_ZG", "_ZT", "__"}))
      return;
    // Clang keeps the initial values of a member array in a variable of this name.
    if (symbol == "constinit" || symbol.starts_with("constinit.")) return;
    const std::string name = plain_name(symbol);
    const std::string last = name.substr(name.rfind(':') + 1);
    if (is_simulator_name(name) || landmarks_.device_variables.contains(last)) return;
    if (symbol.starts_with("_ZZ")) {
      report(place, rule::kStatic,
             "the vendor's compiler may refuse the static variable '" + last + "' in device code");
    } else if (instruction.opcode != "call" || !name.starts_with("std::")) {
      report(place, rule::kGlobal, "device code cannot use the host's variable '" + name + "'");
    }
  }

  /// Returns whether the callee is device code of the user's.
  bool check_call(const Function& callee, Place place) {
    if (callee.section == kKernelSection) {
      report(place, rule::kNestedKernel, "the manual lets only the host call a kernel");
    }
    if (!callee.section.empty()) return true;
    const bool is_defined = callee.place.line != 0;
    const Owner owner = map_.owner_of(callee.place);
    if (is_defined && owner == Owner::toolkit) return false;
    if (owner == Owner::user && (is_generated(callee) || is_lambda(callee))) return true;
    // The vendor's operators for Ascend 950 call such functions at run time.
    if (owner == Owner::user && landmarks_.has_registers && is_constexpr(callee)) return true;

    const std::string name = plain_name(callee.symbol);
    if (callee.is_implicit || is_available_on_device(name)) return false;
    if (!is_defined && is_simulator_name(name)) return false;
    if (has_prefix(callee.symbol, {"_Znw", "_Zna", "_Zdl", "_Zda"}) ||
        is_one_of(name, {"malloc", "calloc", "realloc", "aligned_alloc", "free"})) {
      report(place, rule::kAllocation, "device code cannot allocate or free memory");
    } else if (owner == Owner::system || name.starts_with("std::") ||
               (!is_defined && !callee.symbol.starts_with("_Z"))) {
      report(place, rule::kLibrary, "device code cannot call the host library's '" + name + "'");
    } else {
      report(place, rule::kHostCall,
             "device code cannot call '" + name + "', which is a host function");
    }
    return false;
  }

  void check_host(const Function& function) {
    if (is_constexpr(function) || is_generated(function) || landmarks_.has_cpu_launch) return;
    for (const Instruction& instruction : function.body) {
      const Function* callee = callee_of(instruction);
      const Place place = instruction.place;
      if (callee == nullptr || landmarks_.device_code.contains(place)) continue;
      const auto name = [&] { return "'" + plain_name(callee->symbol) + "'"; };
      if (callee->section == kKernelSection && !landmarks_.launches.contains(place)) {
        report(place, rule::kLaunch, "the kernel " + name() + " is called without <<<>>>");
      } else if (callee->section.starts_with(kDeviceSection) && !is_constexpr(*callee) &&
                 !is_generated(*callee)) {
        report(place, rule::kDeviceCall,
               "host code cannot call " + name() + ", which is an __aicore__ function");
      }
    }
  }

  const Module& module_;
  std::map<Place, std::string_view> lines_;
  const SourceMap& map_;
  const Landmarks& landmarks_;
  Findings& findings_;
  std::set<const Function*> visited_;
};

}  // namespace

void check_code(const Module& module, std::string_view source, const SourceMap& map,
                const Landmarks& landmarks, Findings& findings) {
  CodeChecker(module, source, map, landmarks, findings).check();
}

}  // namespace tilecast_sim::driver
