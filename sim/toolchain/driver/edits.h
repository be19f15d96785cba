// The parts of the rewriter.
#pragma once

#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {

/// Replaces the text from `begin` up to `end`. Edits never overlap.
struct Edit {
  std::size_t begin;
  std::size_t end;
  std::string text;
};

void edit_launches(const Tokens& tokens, std::vector<Edit>& edits);
void edit_kernel_linkage(const Tokens& tokens, std::vector<Edit>& edits);
void edit_device_functions(const Tokens& tokens, std::vector<Edit>& edits);

}  // namespace tilecast_sim::driver
