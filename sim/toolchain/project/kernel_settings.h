// What the vendor's build would be told about an operator's kernel.
#pragma once

#include "sim/toolchain/driver/options.h"
#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

/// The file of KERNEL_SRC in the project's CMake files, else the one that is called `stem`. Throws
/// std::invalid_argument if several files could be meant.
std::optional<Path> kernel_entry(const Layout& layout, const std::string& stem);

/// For our compiler, from the project's CMake files and the repository's ascendc_config.json.
/// Options that change nothing in the simulator are left out.
driver::Words kernel_flags(const Layout& layout, const std::string& type);

}  // namespace tilecast_sim::project
