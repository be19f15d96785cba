// The files of a project's hand-written op_api/ layer, and of the operators that it calls.
#pragma once

#include "sim/toolchain/project/opbase.h"

namespace tilecast_sim::project {

Paths layer_sources(const Layout& layout);
Paths layer_includes(const Layout& layout);

/// Whether one of `programs` names an aclnn function of the layer's sources.
bool calls_layer(const Paths& programs, const Layout& layout);

/// How the generated functions' names start: "aclnnInner" if the layer wraps them.
std::string prefix_under_layer(const Layout& layout);

/// The sources of other operators' l0op functions, whose headers are among `included`.
Paths l0op_sources_for(const Paths& included);

/// The folder of the operator whose layer has this source.
Path project_of_layer_source(const Path& source);

struct Definition {
  std::string type;
  std::vector<std::string> chips;  ///< Only simulated ones, and at least one.
};

/// What the project in `folder` defines, as far as its text says. Host code for other chips cannot
/// be built to be asked.
std::vector<Definition> simulated_definitions(const Path& folder);

/// Empty if the project has a kernel that can be built for the layout's chip.
std::string why_no_kernel(const Layout& layout, const Opbase& opbase);

}  // namespace tilecast_sim::project
