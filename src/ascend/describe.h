#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ascend/shipped/recipe.h"
#include "core/pass.h"

namespace tilecast::ascend {

/// The tiling that `make_tiling` chooses, in lines of text. The names have the outputs first.
std::string describe_tiling(const Recipe& recipe, const WidePlan& plan, const Platform& platform,
                            std::string_view backend, std::span<const std::string> operand_names);

}  // namespace tilecast::ascend
