#pragma once

#include "graph/program.h"

namespace tilecast::graph {

/// Turns each Add of an Add of a Mul into one FusedMulAddAdd, where nothing else reads the two
/// intermediates. They stay in the program, unread. Types must be known.
void fuse_mul_add_add(Program& program);

}  // namespace tilecast::graph
