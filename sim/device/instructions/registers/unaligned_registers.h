// The rules of the registers that carry a block from one unaligned access to the next.
#pragma once

#include <optional>
#include <vector>

#include "sim/device/instructions/registers/footprint.h"
#include "tilecast_sim/a5/reg/state.h"

namespace tilecast_sim::reg {

/// The bytes themselves move at once, so this only reports where a card would move others.
class UnalignedRegisters {
 public:
  void begin(Core& core);
  void finish();

  void prime(Unaligned& state, std::uint32_t address, const Call& call);
  /// `next` is where the register lets the next load start.
  void load(Unaligned& state, std::uint32_t address, std::uint32_t next, const Call& call);
  void store(Unaligned& state, Range bytes, const Call& call);
  /// Without an address, it is taken to be the right one.
  void flush(Unaligned& state, std::optional<std::uint32_t> address, const Call& call);

 private:
  /// From when to when a register holds something that is still needed.
  struct Life {
    std::uint64_t first;
    std::uint64_t last;
    Mode mode;
    Call call;
  };

  /// The last bytes of a store, which wait in a register.
  struct Rest {
    const Unaligned* holder;
    Range bytes;
    Call call;
  };

  void start_life(Unaligned& state, Mode mode, const Call& call);
  void extend_life(const Unaligned& state);
  std::optional<Rest> take_rest(const Unaligned& state);
  Notes report_lost(const Rest& rest);
  void check_count(Mode mode);

  Core* core_ = nullptr;
  std::uint64_t function_ = 0;
  std::uint64_t now_ = 0;
  std::vector<Life> lives_;
  std::vector<Rest> rests_;
};

}  // namespace tilecast_sim::reg
