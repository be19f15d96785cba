// What a submission is compiled against, and what an operator project says of itself.
#pragma once

#include "tools/judge/case.h"

namespace tilecast::judge {

/// How the compiler and the project builder are told to skip the device rules.
inline constexpr const char* kNoDeviceRules = "TILECAST_NO_DEVICE_RULES";

struct ProjectOptions {
  std::string type;  ///< Which of a project's operators. Empty for the only one that fits.
  std::vector<std::string> includes;
  std::vector<std::string> macros;
  bool skips_device_rules = false;
  bool has_debug_information = false;

  bool is_empty() const { return type.empty() && includes.empty() && macros.empty(); }
};

/// The parameters of `run_kernel`, or those that a project's operator must have.
struct Interface {
  std::size_t inputs = 0;
  std::size_t outputs = 1;
  std::vector<Attribute> attributes;  ///< Only their types matter.
  std::vector<std::string> attribute_names = {};
  ProjectOptions project = {};
  bool is_cached = false;  ///< The source is a file in the build cache, and so is its library.
};

struct Definition {
  std::vector<std::vector<ContestType>> columns;
  std::string mismatch;  ///< Why it cannot be judged, as when it does not fit the interface.
  std::vector<std::string> sources;
  std::string chip;
};

}  // namespace tilecast::judge
