// cache-line: NDDMA reads through a cache of its own, which does not see what other cores write.
#include "sim/device/machine/core.h"
#include "sim/listeners/checks/checks.h"

namespace tilecast_sim {
namespace {

class NdDmaCache final : public CoreListener {
 public:
  explicit NdDmaCache(Core& core) : core_(core) {}

  void on_nddma_flush() override {
    was_flushed_ = true;
    cached_.clear();
    stale_.clear();
    foreign_.clear();
  }

  void on_meeting(std::span<const Block> blocks) override {
    if (was_flushed_ && cached_.empty()) return;
    for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
      if (block == core_.index()) continue;
      for (const Traffic& traffic : blocks[block].traffic.allocations())
        traffic.writes.for_each([&](Range bytes, const Touch& touch) { note_write(bytes, touch); });
    }
  }

  void on_instruction(const Instruction& it) override {
    if (it.family != Family::nddma) return;
    const Access& source = it.accesses[1];
    if (!stale_.empty() || !foreign_.empty())
      source.for_each_range([&](Range bytes) { check(it, source, bytes); });
    cached_.assign(source.hull & source.allowed, true);
  }

 private:
  void note_write(Range bytes, const Touch& touch) {
    if (!was_flushed_) foreign_.assign(bytes, touch.site);
    cached_.for_each(bytes, [&](Range part, bool /*value*/) { stale_.assign(part, touch.site); });
  }

  void check(const Instruction& it, const Access& source, Range bytes) {
    constexpr const char* kFix = "call NdDmaDci() before this copy";
    if (const auto stale = stale_.find(bytes)) {
      core_
          .error(Check::cache_line, it.site,
                 "NDDMA reads {}, which another core has written since its cache took them",
                 Core::describe(source, stale->range))
          .note_at(stale->value, "the write is")
          .fix(kFix);
    } else if (const auto foreign = foreign_.find(bytes)) {
      core_
          .warning(Check::cache_line, it.site,
                   "NDDMA reads {}, which another core wrote, through a cache that may hold older "
                   "values",
                   Core::describe(source, foreign->range))
          .note_at(foreign->value, "the write is")
          .fix(kFix);
    }
  }

  Core& core_;
  bool was_flushed_ = false;  ///< Until then, nothing is known of what else the cache holds.
  RangeMap<bool> cached_;
  RangeMap<Site> stale_;    ///< Cached, and then written by another core.
  RangeMap<Site> foreign_;  ///< Written by another core before the first flush.
};

class NdDmaCacheCheck final : public Listener {
 public:
  std::unique_ptr<CoreListener> listen_to(Core& core) override {
    if (!core.architecture().has_vector_registers) return nullptr;
    return std::make_unique<NdDmaCache>(core);
  }
};

}  // namespace

std::unique_ptr<Listener> make_nddma_cache_check() { return std::make_unique<NdDmaCacheCheck>(); }

}  // namespace tilecast_sim
