#include "sim/toolchain/project/kernel_settings.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

#include "base/files.h"
#include "sim/toolchain/project/dependencies.h"

namespace tilecast_sim::project {
namespace {

using driver::Words;
using Keywords = std::map<std::string, Words>;

bool names_chip(const Words& units, const Layout& layout) {
  return units.empty() || std::ranges::any_of(units, [&](const std::string& unit) {
           return architecture_for_soc(unit) == &layout.architecture();
         });
}

/// The arguments of the first add_kernel_sources for the chip.
Keywords cmake_settings(const Layout& layout) {
  static const std::set<std::string> kKeywords = {"KERNEL_SRC", "COMPUTE_UNITS", "SIMPLIFIED_KEY",
                                                  "AUTO_SYNC",  "IMPL_MODE",     "OPTIONS"};
  const Path& folder = layout.folder();
  const Words words = cmake_words({folder / "CMakeLists.txt", folder / "op_kernel/CMakeLists.txt"});
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word != "add_kernel_sources") continue;
    Keywords call;
    std::string keyword;
    for (auto argument = word + 1; argument != words.end() && *argument != ")"; ++argument) {
      if (kKeywords.contains(*argument)) {
        keyword = *argument;
      } else {
        call[keyword].push_back(*argument);
      }
    }
    if (names_chip(call["COMPUTE_UNITS"], layout)) return call;
  }
  return {};
}

/// A setting is one value for all chips, or an object with a value for each.
nlohmann::json setting_for_chip(const nlohmann::json& entry, const char* name,
                                const Layout& layout) {
  nlohmann::json setting = entry.value(name, nlohmann::json());
  if (!setting.is_object()) return setting;
  for (const auto& [unit, value] : setting.items()) {
    if (names_chip({unit}, layout)) return value;
  }
  return {};
}

/// The repository's entry for the operator, in the words of the CMake call.
Keywords listed_settings(const Layout& layout, const std::string& type) {
  const Path file = layout.repository() / "scripts/kernel/binary_config/ascendc_config.json";
  if (!is_regular_file(file)) return {};
  try {
    for (const nlohmann::json& entry : nlohmann::json::parse(tilecast::read_file(file))) {
      if (entry.value("name", "") != type ||
          !names_chip(entry.value("compute_units", Words()), layout))
        continue;
      Keywords settings;
      if (setting_for_chip(entry, "auto_sync", layout) == false) settings["AUTO_SYNC"] = {"false"};
      const nlohmann::json options = setting_for_chip(entry, "compile_options", layout);
      if (options.is_array()) settings["OPTIONS"] = options.get<Words>();
      return settings;
    }
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument("cannot read '" + file.string() + "': " + error.what());
  }
  return {};
}

bool matters_on(const Architecture& architecture, const std::string& option) {
  if (option.starts_with("-D")) return option.size() > 2 && option.find('$') == std::string::npos;
  return architecture.has_vector_registers && option.starts_with("--cce-") &&
         (option.starts_with("--cce-simd-vf") || option.ends_with("-reserved-ubuf"));
}

}  // namespace

std::optional<Path> kernel_entry(const Layout& layout, const std::string& stem) {
  const Words named = cmake_settings(layout)["KERNEL_SRC"];
  if (!named.empty()) {
    const Path file = (layout.folder() / "op_kernel" / named[0]).replace_extension(".cpp");
    if (is_regular_file(file)) return file;
  }
  return layout.kernel_source(stem);
}

Words kernel_flags(const Layout& layout, const std::string& type) {
  Keywords settings = cmake_settings(layout);
  settings.merge(listed_settings(layout, type));
  Words flags = settings["OPTIONS"];
  std::erase_if(
      flags, [&](const std::string& option) { return !matters_on(layout.architecture(), option); });
  for (const std::string& value : settings["AUTO_SYNC"]) {
    if (value == "false" || value == "FALSE" || value == "False")
      flags.emplace_back("--cce-auto-sync=off");
  }
  return flags;
}

}  // namespace tilecast_sim::project
