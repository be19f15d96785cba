// cache-line: the scalar unit reaches GM through a private write-back cache of 64-byte lines, which
// knows nothing of DMA or of other cores. A line is fetched whole and written back whole.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

constexpr std::string_view kUseDma =
    "write the results with DataCopyPad, which is exact to the byte, or give each 64-byte cache "
    "line to one core";
constexpr std::string_view kFlush =
    "call DataCacheCleanAndInvalid on the cache line between the two, after the first is complete";

Range lines_of(Range bytes) {
  return {bytes.begin / kCacheLineBytes * kCacheLineBytes, round_up(bytes.end, kCacheLineBytes)};
}

struct Writer {
  std::int64_t block;
  const char* name;
  Site site;
  const Allocation* allocation;

  bool operator==(const Writer&) const = default;
};

void report_shared_line(Findings& findings, const Writer& store, const Writer& other,
                        Range overwritten) {
  const std::string who =
      other.block == store.block ? "a copy on this core" : fmt::format("core {}", other.block);
  findings
      .error(
          Check::cache_line, store.site,
          "{} stores into a 64-byte cache line that {} also writes, so its write-back may undo {}",
          store.name, who, describe(overwritten, *store.allocation))
      .note_at(other.site, "the other write is {}", other.name)
      .note_at(store.allocation->site, "the allocation was made")
      .fix(other.block == store.block ? "wait for the copy (MTE3_S) before the cache line is "
                                        "first touched, or flush it before the copy"
                                      : kUseDma);
}

void report_unflushed(Findings& findings, const Writer& store, const Writer& reader, Range bytes) {
  findings
      .error(Check::cache_line, store.site,
             "{} leaves {} in this core's cache, so {} on core {} may read the old value",
             store.name, describe(bytes, *store.allocation), reader.name, reader.block)
      .note_at(reader.site, "the read is")
      .fix(kFlush);
}

/// One core's cache. Evictions cannot be foreseen, so a line is taken to stay until it is flushed.
class ScalarCache final : public CoreListener {
 public:
  ScalarCache(Core& core, RangeMap<Writer>& unflushed) : core_(core), unflushed_(unflushed) {}

  void on_instruction(const Instruction& it) override {
    for (const Access& access : it.accesses) {
      const bool is_cached = it.pipe == Pipe::scalar && !access.is_uncached;
      if (access.space != Space::gm || (!is_cached && cached_.empty())) continue;
      const Writer writer = {core_.index(), it.name, it.site, access.allocation};
      access.for_each_range([&](Range bytes) {
        if (is_cached) {
          touch(writer, bytes, access.writes());
        } else if (access.writes()) {
          note_write_by(writer, bytes);
        } else {
          check_read_by(writer, bytes);
        }
      });
    }
  }

  void on_flush(Range bytes, Site /*site*/) override {
    cached_.erase(bytes);
    dirty_.erase(bytes);
    stale_.erase(bytes);
  }

  void on_meeting(std::span<const Block> blocks) override {
    for (std::int64_t block = 0; block < std::ssize(blocks) && !cached_.empty(); ++block) {
      if (block == core_.index()) continue;
      for (const Traffic& traffic : blocks[block].traffic.allocations()) {
        traffic.writes.for_each([&](Range bytes, const Touch& touch) {
          mark_stale({block, touch.name, touch.site, traffic.allocation}, bytes);
        });
      }
    }
    dirty_.for_each([this](Range bytes, const Writer& store) { unflushed_.assign(bytes, store); });
  }

 private:
  void touch(const Writer& access, Range bytes, bool writes) {
    const Range lines = lines_of(bytes);
    const auto known = cached_.find(lines);
    if (!known || known->range != lines) fetch(*access.allocation, lines);
    const auto stale = stale_.find(writes ? lines : bytes);
    if (writes) dirty_.assign(bytes, access);
    if (!stale) return;
    if (writes) {
      report_shared_line(core_.findings(), access, stale->value, stale->range);
      return;
    }
    core_
        .error(Check::cache_line, access.site,
               "{} may get an old value of {}, from a cache line loaded before they were written",
               access.name, describe(stale->range, *access.allocation))
        .note_at(stale->value.site, "{} on core {} wrote them", stale->value.name,
                 stale->value.block)
        .fix(kFlush);
  }

  void fetch(const Allocation& allocation, Range lines) {
    cached_.assign(lines, true);
    Range rest = lines;
    while (const auto pending = core_.pipe_order().pending_store(allocation, rest)) {
      stale_.assign(pending->range,
                    {core_.index(), pending->value.name, pending->value.site, &allocation});
      rest.begin = pending->range.end;
    }
  }

  void mark_stale(const Writer& writer, Range bytes) {
    cached_.for_each(bytes, [&](Range part, bool /*cached*/) { stale_.assign(part, writer); });
  }

  void note_write_by(const Writer& copy, Range bytes) {
    mark_stale(copy, bytes);
    if (const auto store = dirty_.find(lines_of(bytes))) {
      report_shared_line(core_.findings(), store->value, copy, bytes & lines_of(store->range));
    }
  }

  void check_read_by(const Writer& copy, Range bytes) {
    if (const auto store = dirty_.find(bytes))
      report_unflushed(core_.findings(), store->value, copy, store->range);
  }

  Core& core_;
  RangeMap<Writer>& unflushed_;
  RangeMap<bool> cached_;
  RangeMap<Writer> dirty_;  ///< The bytes stored, not their whole lines.
  RangeMap<Writer> stale_;  ///< Cached bytes that something else has written since, or may have.
};

class CacheLineCheck final : public Listener {
 public:
  void on_launch(const Launch& launch, const Settings& /*settings*/, bool /*again*/) override {
    kernel_ = launch.kernel;
    unflushed_.clear();
  }

  std::unique_ptr<CoreListener> listen_to(Core& core) override {
    return std::make_unique<ScalarCache>(core, unflushed_);
  }

  void on_meeting(std::span<const Block> blocks, Findings& findings) override {
    // Stores that were still in a cache at the last meeting count as if they were made since.
    RangeMap<Writer> stores = unflushed_;
    for_each_write(blocks, [&](Range bytes, const Writer& writer, bool is_cached) {
      if (is_cached) stores.assign(bytes, writer);
    });
    if (stores.empty()) return;
    for_each_write(blocks, [&](Range bytes, const Writer& other, bool /*is_cached*/) {
      stores.for_each(lines_of(bytes), [&](Range stored, const Writer& store) {
        // The very same bytes, between the same two meetings, are a core-race.
        if (store.block == other.block || (stored.meets(bytes) && !unflushed_.find(stored))) return;
        findings.blame(kernel_, store.block);
        report_shared_line(findings, store, other, bytes & lines_of(stored));
      });
    });
    check_reads(blocks, findings);
    unflushed_.clear();
  }

 private:
  template <class Visit>
  static void for_each_write(std::span<const Block> blocks, const Visit& visit) {
    for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
      for (const Traffic& traffic : blocks[block].traffic.allocations()) {
        traffic.writes.for_each([&](Range bytes, const Touch& touch) {
          visit(bytes, Writer{block, touch.name, touch.site, traffic.allocation},
                touch.is_scalar && !touch.is_uncached);
        });
      }
    }
  }

  void check_reads(std::span<const Block> blocks, Findings& findings) const {
    unflushed_.for_each([&](Range stored, const Writer& store) {
      for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
        const Traffic* traffic = blocks[block].traffic.find(store.allocation);
        if (block == store.block || traffic == nullptr) continue;
        if (const auto read = traffic->reads.settled().find(stored)) {
          findings.blame(kernel_, store.block);
          report_unflushed(findings, store,
                           {block, read->value.name, read->value.site, store.allocation},
                           read->range);
        }
      }
    });
  }

  const char* kernel_ = "";
  RangeMap<Writer> unflushed_;  ///< At the last meeting. The cores fill it in, after this has heard
                                ///< of the meeting.
};

}  // namespace

std::unique_ptr<Listener> make_cache_line_check() { return std::make_unique<CacheLineCheck>(); }

}  // namespace tilecast_sim
