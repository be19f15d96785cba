// The vendor's operators for Ascend 950 are built on the templates of hicann/opbase. Their licence
// forbids a copy here, so they are read from the user's checkout.
#pragma once

#include "sim/toolchain/driver/options.h"
#include "sim/toolchain/project/layout.h"

namespace tilecast_sim::project {

class Opbase {
 public:
  /// Looks in and above the include folders of `flags`, and then around the project's repository.
  Opbase(const Layout& layout, const driver::Words& flags);

  bool is_found() const { return !root_.empty(); }

  /// One line that says what to do, if the project needs a checkout and there is none.
  const std::string& lack() const { return lack_; }

  /// To be searched after the toolkit's headers, which replace those that need CANN.
  driver::Words include_flags() const;

  /// The sources that implement those of its headers that are in `included`.
  Paths sources_for(const Paths& included) const;

 private:
  Path root_;  ///< Empty if there is no checkout.
  std::string lack_;
};

}  // namespace tilecast_sim::project
