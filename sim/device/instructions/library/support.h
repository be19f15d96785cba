// What the instructions that do not work lane by lane have in common.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "sim/device/machine/core.h"

namespace tilecast_sim {

/// The first `bytes` bytes of each of `repeats` repeats, which may be more than 256.
struct Rows {
  std::uint64_t address;
  std::uint64_t bytes;
  std::uint64_t repeats;
  std::uint32_t block_stride;
  std::uint32_t repeat_stride;

  std::uint64_t at(std::uint64_t repeat, std::uint64_t byte) const {
    return address + kBlockBytes * (repeat * repeat_stride + byte / kBlockBytes * block_stride) +
           byte % kBlockBytes;
  }
};

/// Rows as an operand.
class RowsOperand {
 public:
  RowsOperand(const Core& core, const char* name, Mode mode, const Local& tensor, const Rows& rows);
  RowsOperand(const RowsOperand&) = delete;
  RowsOperand& operator=(const RowsOperand&) = delete;
  ~RowsOperand() = default;

  const Access& access() const { return access_; }

 private:
  Bursts only_{};
  std::vector<Bursts> many_;
  Access access_;
};

/// Adds to the list, by lengthening its last entry if that will do.
void append(std::vector<Bursts>& list, const Bursts& bursts);

/// That `bytes` at `to_address` are copied from `from_address`, in elements of `element` bytes.
void add_move(std::vector<Flow>& flows, const Access& to, std::uint64_t to_address,
              const Access& from, std::uint64_t from_address, std::uint64_t bytes,
              std::uint64_t element);

/// That all of the bytes `result` depend on all of the bytes `source`.
Flow flow_of(const Access& to, Range result, const Access& from, Range source);

/// That nothing promises the value of these bytes.
Flow undefined(const Access& to, Range bytes);

/// Whether the simulator may look at these bytes before their instruction is issued.
inline bool is_readable(const Access& access) {
  return access.hull.end <= access.ub_bytes && access.tensor.buffer != Local::kUnset;
}

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

/// As `Core::issue`. Flows are not asked for if an operand leaves UB, as they could be endless.
[[nodiscard]] bool issue_within_ub(Core& core, Instruction instruction);

/// Reports a `repeatTime` that does not fit its 8 bits, and gives what the card would use.
std::uint64_t narrow_repeats(Core& core, std::int64_t repeats, const char* name, Site site);

void report_overlap(Core& core, const char* name, const Access& one, const Access& other,
                    Site site);
void forbid_overlap(Core& core, const char* name, const Access& one, const Access& other,
                    Site site);

/// The temporary space of a library routine: `given`, or else what the TPipe has left. Null, after
/// a finding, if that is less than `least` bytes.
std::optional<Local> find_scratch(Core& core, const Local* given, std::uint64_t least,
                                  const char* name, Site site);

/// A flag that the vendor's routine sets and waits for itself.
void order_inside(Core& core, Route route, const char* name, Site site);

/// What saturation mode makes of a result in half.
inline float saturated_half(float value) {
  return std::isnan(value) ? 0 : std::clamp(value, -65504.0F, 65504.0F);
}

inline std::uint64_t repeats_for(std::uint64_t bytes) {
  return round_up(bytes, kRepeatBytes) / kRepeatBytes;
}

}  // namespace tilecast_sim
