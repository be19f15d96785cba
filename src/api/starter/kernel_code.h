// The parts of a new kernel that one file and a project have in common.
#pragma once

#include <string>
#include <vector>

#include "api/export/sources.h"
#include "api/starter/starter.h"

namespace tilecast::starter {

/// Fills in a file of templates/.
std::string from_template(std::string_view name, const Blanks& blanks = {});

/// The tensors whose types the kernel's template parameters stand for.
std::vector<std::size_t> varying_tensors(const Starter& starter);

/// The inputs that are enough to tell the columns apart.
std::vector<std::size_t> telling_inputs(const Starter& starter);

/// Gives `formula`, `tiling`, `device` and `shapes`. `function` declares the one that a core runs,
/// up to its name. Throws ValueError if no tile fits in UB.
Blanks kernel_blanks(const Starter& starter, const std::string& function);

/// Statements that define `shape`, the outputs', from an expression for the Sizes of each input.
std::string find_shape(const Starter& starter, const std::vector<std::string>& sizes);

/// Statements that follow those, and set the members of `tiling` other than `total`.
std::string fill_tiling(const Starter& starter, const std::vector<std::string>& attributes);

}  // namespace tilecast::starter
