// Removes the qualifiers of device functions, and puts their bodies under the device's rules.
#include "sim/toolchain/driver/edits.h"

#include "sim/arch/chip.h"
#include "sim/toolchain/driver/unsupported.h"

namespace tilecast_sim::driver {
namespace {

using Index = Tokens::Index;

/// Declared with the register API, which only an architecture that has it sees.
constexpr std::string_view kRegisterMark = "RegTraitNumTwo =";

bool is_register_qualifier(std::string_view word) {
  return word == "__simd_vf__" || word == "__simd_callee__";
}

void refuse_other_hardware(const Tokens& tokens, Index i, bool has_registers) {
  const std::string_view word = tokens[i];
  const auto refuse = [&](const std::string& what) {
    tokens.fail(i, "'" + std::string(word) + "' needs " + what +
                       ", and tilecast simulates only the vector cores of " +
                       describe_architectures() + std::string(kNotSimulated));
  };
  if (word == "__cube__") refuse("cube cores");
  if (word == "__mix__" && tokens[i + 2] != "0") refuse("cube cores unless it is __mix__(0, N)");
  if (word == "__simt_vf__" || word == "__simt_callee__") refuse("SIMT");
  if (is_register_qualifier(word) && !has_registers) {
    tokens.fail(
        i,
        "'" + std::string(word) +
            "' needs vector registers, which come with --npu-arch=dav-3510 and kernel_operator.h" +
            std::string(kNotSimulated));
  }
  if (word == "__aicpu__") refuse("the AI CPU");
}

/// As in `Box<int{4}>`. No operator can follow the body of a function.
bool is_in_template_argument(const Tokens& tokens, Index open, Index close) {
  const bool follows_type = tokens.is_word(open - 1) || tokens[open - 1] == ">";
  return close != Tokens::kNone && (follows_type || close == open + 1) &&
         tokens[close + 1].find_first_of("<>,.+-*/%&|^?=!") == 0;
}

bool calls_plain_printf(const Tokens& tokens, Index body) {
  const Index end = tokens.partner(body);
  for (Index i = body; i < end; ++i) {
    if (tokens[i] == "printf" && tokens[i - 1] != "::") return true;
  }
  return false;
}

void blank(const Tokens& tokens, Index i, std::vector<Edit>& edits) {
  edits.push_back({tokens.begin_of(i), tokens.end_of(i), std::string(tokens[i].size(), ' ')});
}

}  // namespace

bool is_function_qualifier(std::string_view word) {
  return word == "__aicore__" || word == "__global__" || word == "__vector__" ||
         word == "__mix__" || is_register_qualifier(word);
}

bool declares_registers(const Tokens& tokens) {
  return tokens.text().find(kRegisterMark) != std::string_view::npos;
}

Index body_opening(const Tokens& tokens, Index qualifier) {
  bool in_initializers = false;
  for (Index i = qualifier + 1; i < tokens.size() && tokens[i] != ";" && !tokens.closes(i); ++i) {
    if (tokens[i] == ":" && (tokens[i - 1] == ")" || tokens[i - 1] == "noexcept")) {
      in_initializers = true;
    }
    if (!tokens.opens(i)) continue;
    const Index close = tokens.partner(i);
    if (tokens[i] == "{") {
      if (tokens[i - 1] == "=") break;  // A table may have a qualifier too.
      const bool is_member = in_initializers && (tokens.is_word(i - 1) || tokens[i - 1] == ">");
      if (!is_member && !is_in_template_argument(tokens, i, close)) return i;
    }
    if (close == Tokens::kNone) break;
    i = close;
  }
  return Tokens::kNone;
}

void edit_device_functions(const Tokens& tokens, std::vector<Edit>& edits) {
  const bool has_registers = declares_registers(tokens);
  Index last_body = Tokens::kNone;
  bool is_kernel = false;
  bool is_vector = false;
  for (Index i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].starts_with("__") || tokens.is_in_macro(i)) continue;
    refuse_other_hardware(tokens, i, has_registers);
    if (!is_function_qualifier(tokens[i])) continue;

    const Index last = tokens[i] == "__mix__" ? tokens.partner(i + 1) : i;
    for (Index part = i; part <= last; ++part) blank(tokens, part, edits);

    const Index body = body_opening(tokens, i);
    if (body == Tokens::kNone) continue;
    const std::size_t at = tokens.end_of(body);
    if (tokens[i] == "__simd_vf__")
      edits.push_back({at, at, " const ::tilecast_sim::reg::Scope tilecast_scope;"});
    if (body != last_body) {
      edits.push_back({at, at, " using namespace ::tilecast_sim::device_rules;"});
      if (calls_plain_printf(tokens, body)) edits.push_back({at, at, " using ::AscendC::printf;"});
      count_operations(tokens, body, edits);
      last_body = body;
      is_kernel = is_vector = false;
    }
    is_kernel |= tokens[i] == "__global__";
    is_vector |= tokens[i] == "__vector__";
    if (is_kernel && is_vector) {
      edits.push_back({at, at, " ::tilecast_sim::declare_vector_only();"});
      is_vector = false;
    }
  }
}

}  // namespace tilecast_sim::driver
