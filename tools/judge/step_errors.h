// How far the judge lets a formula's inexact steps be off.
#pragma once

#include "formula/ranges.h"

namespace tilecast::judge {

/// A step that leads to a jump, such as a comparison or a cast to an integer, has the whole
/// tolerance of an f32 output. Any other has only the error of a good implementation, since its
/// output has a tolerance too. The result refers to `program`.
formula::StepError step_errors(const formula::Program& program);

}  // namespace tilecast::judge
