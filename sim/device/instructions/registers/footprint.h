// The bytes that a vector function touches, merged for each line of source and each buffer.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/device/machine/core.h"

namespace tilecast_sim::reg {

struct Call {
  const char* name;
  Site site;
};

struct Stream {
  Call call;
  Mode mode;
  std::uint16_t number;
  Local tensor;
  Range allowed;
  Range reach;    ///< The addresses whose buffer this is.
  Range defined;  ///< Known to be, which spares most accesses a search.
  /// How much of a load may be only there because loads have no mask.
  std::uint32_t overhang;
  std::size_t merge_at;
  std::vector<Bursts> bursts;

  void add(Range bytes) {
    if (!bursts.empty()) {
      Bursts& last = bursts.back();
      if (bytes.begin >= last.begin && bytes.begin <= last.begin + last.length) {
        last.length = std::max(last.length, bytes.end - last.begin);
        return;
      }
    }
    bursts.push_back({bytes.begin, bytes.size()});
    if (bursts.size() >= merge_at) merge();
  }

  void merge();
};

class Footprint {
 public:
  void clear() { used_ = 0; }

  /// The result lasts until the next call.
  Stream& stream_at(const Core& core, const Call& call, Mode mode, std::uint32_t address) {
    std::uint16_t& hint = hints_[(call.site.position() * 7 + address / 2048) % hints_.size()];
    if (hint >= used_ || !serves(streams_[hint], call, mode, address))
      hint = find(core, call, mode, address);
    return streams_[hint];
  }

  const Call& call_of(std::uint16_t stream) const { return streams_[stream].call; }

  void forget_defined(Range bytes);

  /// The end of each run of loads is left out, as far as `idle_loads` loads' overhang: those lanes
  /// may lie in memory that another pipe owns, and go unused.
  std::span<const Access> accesses(const Core& core, std::uint32_t idle_loads);

 private:
  static bool serves(const Stream& stream, const Call& call, Mode mode, std::uint32_t address) {
    return stream.call.site == call.site && stream.mode == mode &&
           stream.reach.holds({address, address + 1});
  }

  std::uint16_t find(const Core& core, const Call& call, Mode mode, std::uint32_t address);

  std::vector<Stream> streams_;  ///< Those past `used_` only keep their memory.
  std::size_t used_ = 0;
  std::array<std::uint16_t, 256> hints_{};
  std::vector<Access> accesses_;
};

}  // namespace tilecast_sim::reg
