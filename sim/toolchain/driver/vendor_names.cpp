#include "sim/toolchain/driver/vendor_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/files.h"
#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {
namespace {

bool is_header_for_950(const std::filesystem::path& path) {
  return path.string().find("/tilecast_sim/a5/") != std::string::npos ||
         path.filename().string().starts_with("a5_");
}

}  // namespace

VendorNames::VendorNames(std::string toolkit) : toolkit_(std::move(toolkit)) {
  std::ifstream file(toolkit_ + "/libexec/vendor_names.txt");
  std::string section;
  for (std::string word; file >> word;) {
    if (word.starts_with('#')) {
      std::getline(file, word);
    } else if (word.starts_with('[')) {
      section = word;
    } else {
      patterns_.emplace(section, word);
    }
  }
}

bool VendorNames::lacks_name(const std::string& name) const {
  return is_listed("[names]", name) && !is_in_headers(name);
}

bool VendorNames::lacks_intrinsic(const std::string& name) const {
  return is_listed("[intrinsics]", name) && !is_in_headers(name);
}

bool VendorNames::is_only_for_950(const std::string& name) const {
  return (is_listed("[names]", name) || is_listed("[intrinsics]", name)) &&
         !is_in_headers(name, /*with_950=*/false) && is_in_headers(name);
}

bool VendorNames::is_listed(const std::string& section, const std::string& word) const {
  const auto [first, end] = patterns_.equal_range(section);
  return std::any_of(first, end, [&](const auto& entry) {
    return fnmatch(entry.second.c_str(), word.c_str(), 0) == 0;
  });
}

bool VendorNames::is_in_headers(const std::string& name, bool with_950) const {
  using Walk = std::filesystem::recursive_directory_iterator;
  for (const auto& entry :
       Walk(toolkit_ + "/include", std::filesystem::directory_options::follow_directory_symlink)) {
    if (!entry.is_regular_file()) continue;
    if (!with_950 && is_header_for_950(entry.path())) continue;
    const std::string text = tilecast::read_file(entry.path());
    if (text.find(name) == std::string::npos) continue;
    if (text.find("#define " + name + "(") != std::string::npos) return true;
    const Tokens tokens(text);
    for (Tokens::Index i = 0; i < tokens.size(); ++i) {
      if (tokens[i] == name) return true;
    }
  }
  return false;
}

}  // namespace tilecast_sim::driver
