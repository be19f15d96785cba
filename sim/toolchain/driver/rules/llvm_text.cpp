#include "sim/toolchain/driver/rules/llvm_text.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <unordered_map>

#include "sim/toolchain/driver/rules/source_map.h"

namespace tilecast_sim::driver {
namespace {

/// What follows the first `key`, or nothing.
std::string_view text_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return at == std::string_view::npos ? "" : text.substr(at + key.size());
}

std::string_view text_before(std::string_view text, std::string_view end) {
  return text.substr(0, text.find(end));
}

std::string_view leading_name(std::string_view text) {
  if (text.starts_with('"')) return text_before(text.substr(1), "\"");
  return text.substr(0, text.find_first_of(" ,()[]{}<>*"));
}

class DebugNodes {
 public:
  explicit DebugNodes(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = take_line(text);
      if (has_text(line, "!DI")) nodes_[leading_number(line.substr(1))] = line;
    }
  }

  /// The node that `key` refers to.
  std::string_view follow(std::string_view text, std::string_view key) const {
    const std::string_view number = text_after(text, key);
    const auto found = number.empty() ? nodes_.end() : nodes_.find(leading_number(number));
    return found == nodes_.end() ? "" : found->second;
  }

  Place place_of(std::string_view code) const {
    const std::string_view node = follow(code, "!dbg !");
    const std::string_view scope = has_text(node, " file: !") ? node : follow(node, "scope: !");
    return {leading_number(text_after(follow(scope, " file: !"), "filename: \"")),
            leading_number(text_after(node, "line: "))};
  }

 private:
  std::unordered_map<int, std::string_view> nodes_;
};

/// The callee is the first name that a bracket follows at once.
void split_call(Instruction& call) {
  call.opcode = "call";
  const std::string_view text = call.operands;
  for (std::size_t at = 0; (at = text.find_first_of("@%", at)) != std::string_view::npos; ++at) {
    const std::string_view name = leading_name(text.substr(at + 1));
    const std::size_t end = at + 1 + name.size() + (text.substr(at + 1).starts_with('"') ? 2 : 0);
    if (end >= text.size() || text[end] != '(') continue;
    if (text[at] == '@') call.callee = name;
    call.operands = text.substr(end);
    return;
  }
  call.opcode = "asm";
}

Instruction read_instruction(std::string_view line, std::string_view& rest,
                             const DebugNodes& nodes) {
  Instruction instruction;
  line.remove_prefix(2);
  if (line.starts_with('%')) {
    instruction.result = leading_name(line.substr(1));
    line = text_after(line, " = ");
  }
  instruction.opcode = text_before(line, " ");
  instruction.operands = text_before(text_after(line, " "), ", !");
  instruction.place = nodes.place_of(instruction.opcode == "invoke" ? take_line(rest) : line);
  instruction.column = leading_number(text_after(nodes.follow(line, "!dbg !"), "column: "));
  instruction.closes_loop = instruction.opcode == "br" && has_text(line, "!llvm.loop");
  if (instruction.opcode == "call" || instruction.opcode == "invoke") split_call(instruction);
  return instruction;
}

Function read_heading(std::string_view line, const DebugNodes& nodes) {
  Function function;
  function.symbol = leading_name(text_after(line, "@"));
  function.section = text_before(text_after(line, " section \""), "\"");
  function.returns_value = !has_text(line, " void @") || has_text(line, " sret(");
  function.is_implicit = has_text(nodes.follow(line, "!dbg !"), "DIFlagArtificial");
  function.place = nodes.place_of(line);
  return function;
}

}  // namespace

Module::Module(std::string_view text) {
  const DebugNodes nodes(text_after(text, "\n!llvm."));
  Function* function = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("define ") || line.starts_with("declare ")) {
      const Function heading = read_heading(line, nodes);
      function = &(functions[heading.symbol] = heading);
    } else if (line.starts_with("  ") && function != nullptr) {
      function->body.push_back(read_instruction(line, text, nodes));
    } else if (line.starts_with('@') && line.find(" global ") < line.find(" constant ")) {
      mutable_globals.insert(leading_name(line.substr(1)));
    }
  }
}

std::vector<std::string_view> names_in(std::string_view text, char sigil) {
  std::vector<std::string_view> names;
  while (!(text = text_after(text, {&sigil, 1})).empty()) names.push_back(leading_name(text));
  return names;
}

std::string plain_name(std::string_view symbol) {
  std::string mangled(symbol);
  if (!symbol.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (full == nullptr) return mangled;
  std::string name;
  int depth = 0;
  for (std::string_view rest = full.get(); !rest.empty(); rest.remove_prefix(1)) {
    if (depth == 0 && rest.starts_with("operator")) return name.append(text_before(rest, "("));
    const char c = rest.front();
    if (c == '<' || c == '(') ++depth;
    if (depth == 0 && c != ' ') name += c;
    // A space ends the return type, unless a qualifier follows.
    if (depth == 0 && c == ' ' && !has_text(rest, "(")) break;
    if (depth == 0 && c == ' ') name.clear();
    if (c == '>' || c == ')') --depth;
  }
  return name.starts_with("::") ? name.substr(2) : name;
}

}  // namespace tilecast_sim::driver
