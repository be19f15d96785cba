// The checks that listen to the machine. The rest are made where the knowledge is: an instruction
// reports its own parameters, TPipe its own overflow, and the runtime the host's races.
#pragma once

#include <memory>
#include <vector>

#include "sim/device/machine/listener.h"

namespace tilecast_sim {

std::unique_ptr<Listener> make_bounds_check();
std::unique_ptr<Listener> make_buffer_state_check();
std::unique_ptr<Listener> make_cache_line_check();
std::unique_ptr<Listener> make_core_race_check();
std::unique_ptr<Listener> make_flag_check();
std::unique_ptr<Listener> make_nddma_cache_check();
std::unique_ptr<Listener> make_pipe_race_check();
std::unique_ptr<Listener> make_precision_check();
std::unique_ptr<Listener> make_register_state_check();
std::unique_ptr<Listener> make_uninitialized_check();

inline std::vector<std::unique_ptr<Listener>> make_checks() {
  std::vector<std::unique_ptr<Listener>> checks;
  for (const auto make :
       {make_bounds_check, make_buffer_state_check, make_flag_check, make_pipe_race_check,
        make_core_race_check, make_cache_line_check, make_nddma_cache_check,
        make_uninitialized_check, make_register_state_check, make_precision_check}) {
    checks.push_back(make());
  }
  return checks;
}

/// For a check that needs to know only one core: a CoreListener made from `Core&`.
template <class PerCore>
class OnEachCore : public Listener {
 public:
  std::unique_ptr<CoreListener> listen_to(Core& core) override {
    return std::make_unique<PerCore>(core);
  }
};

}  // namespace tilecast_sim
