// A profile in the Trace Event format, which Perfetto loads.
#pragma once

#include <string>
#include <string_view>

#include "sim/listeners/timing/profile.h"

namespace tilecast::profile {

/// Process 0 holds the launches, which follow each other without a gap. Each core is a process
/// after it, and its pipes are threads.
class Trace {
 public:
  Trace() { name("process", 0, 0, "Launches (modelled)"); }

  void add(const tilecast_sim::Profile& launch);
  std::string finish() const;

 private:
  void add_pipes(const tilecast_sim::Profile& launch);
  void name_core(std::size_t core);
  void name(std::string_view kind, std::size_t process, std::size_t thread, std::string_view text);
  void slice(std::string_view quoted_name, std::size_t process, std::size_t thread, double begin_us,
             double end_us, std::string_view arguments);
  void event(const std::string& fields);

  std::string events_;
  std::int64_t start_ns_ = 0;
  std::size_t named_cores_ = 0;
};

}  // namespace tilecast::profile
