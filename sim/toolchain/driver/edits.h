// The parts of the rewriter.
#pragma once

#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {

/// Declared by tilecast_sim/project_kernel.h, so it tells a project's kernel from other sources.
inline constexpr std::string_view kProjectMark = "KernelsHaveCppLinkage";

/// Replaces the text from `begin` up to `end`. Edits never overlap.
struct Edit {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

std::string with_edits(std::string_view text, std::vector<Edit> edits);

/// Spells `[aicore]` as `__aicore__`, and `[host, aicore]` as `for_both_sides`.
std::string without_bracket_qualifiers(std::string_view text, std::string_view for_both_sides);

/// In a project's kernel, empties each host function that has a launch.
std::string without_leftover_launches(std::string text);

/// Each argument passes through the function `conversion`, if one is named.
void edit_launches(const Tokens& tokens, std::vector<Edit>& edits,
                   const std::string& conversion = "");
bool opens_launch(const Tokens& tokens, Tokens::Index i);

void edit_template_names(const Tokens& tokens, std::vector<Edit>& edits);
void edit_static_traits(const Tokens& tokens, std::vector<Edit>& edits);
void edit_kernel_linkage(const Tokens& tokens, std::vector<Edit>& edits);
void edit_device_functions(const Tokens& tokens, std::vector<Edit>& edits);
void count_operations(const Tokens& tokens, Tokens::Index body, std::vector<Edit>& edits);
bool is_function_qualifier(std::string_view word);
bool declares_registers(const Tokens& tokens);

/// The brace that opens the body of the function with this qualifier, if it has one.
Tokens::Index body_opening(const Tokens& tokens, Tokens::Index qualifier);

}  // namespace tilecast_sim::driver
