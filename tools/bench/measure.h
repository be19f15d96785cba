// Timing. Every figure is the best of several runs, since noise only ever adds time.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "tools/bench/arena.h"
#include "tools/bench/cases.h"

namespace tilecast::bench {

/// An operator gave a wrong answer, so its time would mean nothing.
class WrongResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Timing {
  std::string name;
  std::int64_t elements = 0;
  std::int64_t bytes = 0;
  double seconds = 0;
  double limit_seconds = 0;  ///< The best streaming loop's time, where that was measured.

  double share() const { return limit_seconds / seconds; }
};

/// The time of one call among many made back to back. Throws WrongResult.
Timing time_call(const Case& c, const Arena& arena);

/// Times the case and the streaming loops in turns, on the same buffers, so that both meet the same
/// noise. Throws WrongResult.
Timing time_against_limit(const Case& c, const Arena& arena);

}  // namespace tilecast::bench
