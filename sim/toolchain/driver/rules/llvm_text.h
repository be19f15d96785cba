// Reads the functions, their instructions and their lines out of LLVM's textual code.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "sim/toolchain/driver/rules/finding.h"

namespace tilecast_sim::driver {

struct Instruction {
  std::string_view result;    ///< As in "%5", or empty.
  std::string_view opcode;    ///< An `invoke` is given as "call".
  std::string_view operands;  ///< Of a call, only the arguments.
  std::string_view callee;    ///< Empty for a call through a pointer.
  Place place;
  int column = 0;
  bool closes_loop = false;  ///< It jumps back to the start of a loop.
};

struct Function {
  std::string_view symbol;
  std::string_view section;
  bool returns_value = false;
  bool is_implicit = false;  ///< The compiler wrote it.
  Place place;               ///< Unknown if it is only declared.
  std::vector<Instruction> body;
};

/// It points into the text, which must outlive it.
struct Module {
  explicit Module(std::string_view text);

  std::map<std::string_view, Function> functions;
  std::set<std::string_view> mutable_globals;
};

/// The names that follow `sigil` in a text: '%' for values and '@' for symbols.
std::vector<std::string_view> names_in(std::string_view text, char sigil);

/// As C++ spells it, without parameters, template arguments or a return type.
std::string plain_name(std::string_view symbol);

}  // namespace tilecast_sim::driver
