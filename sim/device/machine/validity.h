// Which bytes of UB are undefined. A vector function follows them through its registers itself,
// since it announces none of its steps.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/device/machine/range_map.h"
#include "tilecast_sim/base.h"

namespace tilecast_sim {

class Validity {
 public:
  /// Stands for why a value is undefined, and for the call that first read it.
  using Reason = std::uint32_t;
  static constexpr Reason kUnwrittenRegister = 0;

  enum class Fault : std::uint8_t { past_buffer, unordered };

  struct Gap {
    Range bytes;
    Reason reason;
  };

  /// The longest start of `bytes` that is defined.
  virtual Range defined_start(Range bytes) const = 0;
  /// Adds the undefined parts of what this call reads.
  virtual void find_gaps(Range bytes, const char* name, Site site, std::vector<Gap>& gaps) = 0;
  virtual Reason reason_for(Fault fault, const char* name, Site site) = 0;

  virtual void define(Range bytes) = 0;
  virtual void spoil(const Gap& gap, const char* name, Site site) = 0;
  virtual void use_on_scalar_unit(const Gap& gap, Site site) = 0;

 protected:
  ~Validity() = default;
};

}  // namespace tilecast_sim
