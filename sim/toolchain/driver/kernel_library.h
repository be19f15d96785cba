// What the vendor's ascendc_library adds to a source: a C function that launches each kernel.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tilecast_sim::driver {

/// The parameter that the macros HAVE_WORKSPACE and HAVE_TILING make the workspace.
enum class WorkspaceParameter { none, last, before_last };

struct KernelLibrary {
  std::string source;                          ///< Still Ascend C, with every token on its line.
  std::map<std::string, std::string> headers;  ///< The text of each aclrtlaunch_NAME.h.
};

/// `text` is preprocessed. Templates get no function, since it could not have C linkage.
KernelLibrary as_kernel_library(std::string_view text, WorkspaceParameter workspace);

}  // namespace tilecast_sim::driver
