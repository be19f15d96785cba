// What is known to be CANN's, from the toolkit's copy of vendor_names.txt.
#pragma once

#include <map>
#include <string>

namespace tilecast_sim::driver {

class VendorNames {
 public:
  /// Knows nothing if the folder is not a toolkit.
  explicit VendorNames(std::string toolkit);

  bool has_header(const std::string& path) const { return is_listed("[headers]", path); }

  /// These are false for a name that the toolkit has, which the source must then have misused.
  bool lacks_name(const std::string& name) const;
  bool lacks_intrinsic(const std::string& name) const;

  /// Whether only the headers for Ascend 950 have it.
  bool is_only_for_950(const std::string& name) const;

 private:
  bool is_listed(const std::string& section, const std::string& word) const;
  bool is_in_headers(const std::string& name, bool with_950 = true) const;

  std::string toolkit_;
  std::multimap<std::string, std::string> patterns_;  ///< By section.
};

}  // namespace tilecast_sim::driver
