// Notices host code that computes the result, which is the kernel's work.
#pragma once

#include "sim/device/machine/listener.h"
#include "tools/judge/case.h"

namespace tilecast::judge {

/// The host may clear or fill an output, copy on the device, and read a few values for its tiling.
class HostWorkWatch : public tilecast_sim::Listener {
 public:
  struct Place {
    tilecast_sim::Range bytes;
    std::string name;
  };

  HostWorkWatch(std::vector<Place> inputs, std::vector<Place> outputs)
      : inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}

  void on_copy(tilecast_sim::Range to, tilecast_sim::Range from, tilecast_sim::Site site,
               tilecast_sim::Findings& findings) override;
  void on_free(const tilecast_sim::Allocation& allocation) override;
  void on_meeting(std::span<const tilecast_sim::Block> blocks,
                  tilecast_sim::Findings& findings) override;

  /// After the call, while the outputs are still allocated.
  void conclude(Observations& seen);

 private:
  void note_read(tilecast_sim::Range bytes, tilecast_sim::Site site);
  void find_in_output(const Place& output);
  void find_passed_through(tilecast_sim::Range window);

  std::vector<Place> inputs_;
  std::vector<Place> outputs_;
  tilecast_sim::RangeMap<tilecast_sim::Site> from_host_;  ///< Bytes that the host wrote last.
  bool has_read_ = false;                                 ///< Any device memory.
  std::uint64_t input_bytes_read_ = 0;
  std::optional<HostWork> result_;
  std::optional<HostWork> read_;
};

}  // namespace tilecast::judge
