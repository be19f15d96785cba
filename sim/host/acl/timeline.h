// Which work on the streams is known to come before which, and the `host-race` check.
//
// All work has in fact run by the time it is recorded here. It counts as pending until the host has
// waited for it, since on a card it might be.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/device/machine/finding.h"
#include "sim/device/machine/range_map.h"

namespace tilecast_sim::acl {

using StreamId = std::uintptr_t;

/// For each stream, how many pieces of its work are known to be over.
using Clock = std::map<StreamId, std::uint64_t>;

/// Something that the host or a stream does to memory.
struct Action {
  std::string name;  ///< As in "kernel add" or "aclrtMemcpy".
  Site site;
  std::vector<Range> reads;
  std::vector<Range> writes;
  const char* write_verb = "writes";
};

class Timeline {
 public:
  /// Appends the action to the stream, and reports its races with other streams.
  void add(StreamId stream, const Action& action, Findings& findings);

  /// Reports the races of something that the host does now.
  void check_host(const Action& action, Findings& findings) const;

  /// Whether the host may make this access now.
  bool is_settled(Range bytes, bool writes) const;

  /// The point after all that is on the stream so far.
  Clock end_of(StreamId stream) const;

  void stream_waits(StreamId stream, const Clock& point);
  void host_waits(const Clock& point);
  bool host_has_seen(const Clock& point) const;

  /// For memory that is freed.
  void forget(Range bytes);

  /// Warns of each stream that has work pending.
  void check_exit(Findings& findings) const;

 private:
  struct Use {
    std::uint64_t number = 0;  ///< Within its stream, from 1.
    std::string name;
    Site site;

    bool operator==(const Use& other) const { return number == other.number; }
  };

  /// A stream runs in order, so only its latest use of each byte matters.
  struct Pending {
    Clock clock;
    RangeMap<Use> reads;
    RangeMap<Use> writes;
    Use latest;
  };

  struct Race {
    const Use* earlier;
    bool earlier_writes;
    Range bytes;
  };

  std::optional<Race> find_race(const Clock& seen, Range bytes, bool writes) const;
  void check(const Clock& seen, const Action& action, bool by_host, Findings& findings) const;

  Clock host_;  ///< One for all threads, since we cannot see how they order each other.
  std::map<StreamId, Pending> pending_;
};

}  // namespace tilecast_sim::acl
