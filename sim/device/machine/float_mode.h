#pragma once

#include <cfenv>

namespace tilecast_sim {

/// While it lives, this thread rounds to nearest and keeps subnormals, whatever the host has set.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

}  // namespace tilecast_sim
