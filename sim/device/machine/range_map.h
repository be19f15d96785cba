// Values over ranges of addresses. The checks keep their state in these, so that their cost follows
// the number of calls and not the number of elements.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace tilecast_sim {

/// From `begin` up to `end`.
struct Range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  bool empty() const { return begin >= end; }
  std::uint64_t size() const { return empty() ? 0 : end - begin; }
  bool holds(Range other) const { return begin <= other.begin && other.end <= end; }
  bool meets(Range other) const { return !(*this & other).empty(); }
  bool operator==(const Range&) const = default;

  Range operator&(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }

  /// The least range that holds both.
  Range operator|(Range other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// `count` ranges of `length`, whose beginnings are `stride` apart.
struct Bursts {
  std::uint64_t begin;
  std::uint64_t length;
  std::uint64_t count = 1;
  std::uint64_t stride = 0;

  Range hull() const { return {begin, begin + (count - 1) * stride + length}; }
  bool is_solid() const { return count == 1 || stride <= length; }

  /// Visits the non-empty parts that lie within `window`.
  template <class Visit>
  void for_each(Range window, const Visit& visit) const {
    const std::uint64_t pieces = is_solid() ? 1 : count;
    for (std::uint64_t i = 0; i < pieces; ++i) {
      const Range piece =
          is_solid() ? hull() : Range{begin + i * stride, begin + i * stride + length};
      if (piece.meets(window)) visit(piece & window);
    }
  }
};

/// Neighbours with equal values are kept as one range.
template <class T>
class RangeMap {
 public:
  struct Entry {
    Range range;
    T value;
  };

  bool empty() const { return pieces_.empty(); }
  std::size_t size() const { return pieces_.size(); }
  void clear() { pieces_.clear(); }

  void assign(Range range, const T& value) {
    if (range.empty()) return;
    auto next = pieces_.upper_bound(range.begin);
    if (next != pieces_.end() && next->second.range() == range && !(next->second.value == value)) {
      next->second.value = value;  // A buffer that is used again, which needs no new node.
      join_neighbours(next);
      return;
    }
    if (next != pieces_.end() && next->second.range().holds(range) && next->second.value == value)
      return;
    next = cut(next, range);
    if (next != pieces_.begin() && std::prev(next)->second.end == range.begin &&
        std::prev(next)->second.value == value) {
      const auto grown = std::prev(next);
      grown->first.address = grown->second.end = range.end;
      if (next != pieces_.end()) join(grown, next);
    } else {
      join_neighbours(pieces_.emplace_hint(next, range.end, Piece{range.begin, range.end, value}));
    }
  }

  void erase(Range range) {
    if (!range.empty()) cut(pieces_.upper_bound(range.begin), range);
  }

  /// Calls `visit(Range, const T&)` for each part of `range` that has a value, in order.
  template <class Visit>
  void for_each(Range range, const Visit& visit) const {
    if (range.empty()) return;
    for (auto at = pieces_.upper_bound(range.begin);
         at != pieces_.end() && at->second.begin < range.end; ++at) {
      visit(at->second.range() & range, at->second.value);
    }
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [end, piece] : pieces_) visit(piece.range(), piece.value);
  }

  /// The first part of `range` that has a value.
  std::optional<Entry> find(Range range) const {
    const auto at = pieces_.upper_bound(range.begin);
    if (at == pieces_.end() || !at->second.range().meets(range)) return std::nullopt;
    return Entry{at->second.range() & range, at->second.value};
  }

 private:
  struct Piece {
    std::uint64_t begin;
    std::uint64_t end;
    T value;

    Range range() const { return {begin, end}; }
  };

  /// A piece grows only into a gap, which keeps the order, so its key can change in place.
  struct End {
    End(std::uint64_t address) : address(address) {}
    bool operator<(const End& other) const { return address < other.address; }

    mutable std::uint64_t address;
  };

  using Pieces = std::map<End, Piece>;
  using Iterator = typename Pieces::iterator;

  /// `at` is the first piece that ends after `range` begins. Gives the first piece after `range`.
  Iterator cut(Iterator at, Range range) {
    if (at != pieces_.end() && at->second.begin < range.begin) {
      pieces_.emplace_hint(at, range.begin, Piece{at->second.begin, range.begin, at->second.value});
    }
    while (at != pieces_.end() && at->second.end <= range.end) at = pieces_.erase(at);
    if (at != pieces_.end()) at->second.begin = std::max(at->second.begin, range.end);
    return at;
  }

  void join_neighbours(Iterator at) {
    if (at != pieces_.begin()) join(std::prev(at), at);
    if (std::next(at) != pieces_.end()) join(at, std::next(at));
  }

  void join(Iterator first, Iterator second) {
    if (first->second.end != second->second.begin || !(first->second.value == second->second.value))
      return;
    second->second.begin = first->second.begin;
    pieces_.erase(first);
  }

  Pieces pieces_;
};

/// A RangeMap that takes strided entries apart only once somebody looks. Most reads of global
/// memory are of inputs that nothing writes, and nobody ever does.
template <class T>
class LazyRangeMap {
 public:
  void assign(const Bursts& bursts, Range window, const T& value) {
    if (!bursts.hull().meets(window)) return;
    if (deferred_.empty() && bursts.is_solid() && map_.size() < kFew) {
      map_.assign(bursts.hull() & window, value);
    } else if (!extend_run(bursts, window, value)) {
      defer(bursts, window, value);
      if (deferred_.size() > 2 * distinct_ + kFew) drop_repeats();
    }
  }

  /// For values that will not join their neighbours.
  void defer(const Bursts& bursts, Range window, const T& value) {
    deferred_.push_back({bursts, window, value});
  }

  /// How many pieces `settled` would have to take apart.
  std::uint64_t backlog() const {
    std::uint64_t pieces = 0;
    for (const Deferred& entry : deferred_)
      pieces += entry.bursts.is_solid() ? 1 : entry.bursts.count;
    return pieces;
  }

  RangeMap<T>& settled() const {
    for (const Deferred& entry : deferred_) {
      entry.bursts.for_each(entry.window, [&](Range range) { map_.assign(range, entry.value); });
    }
    deferred_.clear();
    distinct_ = 0;
    return map_;
  }

 private:
  struct Deferred {
    Bursts bursts;
    Range window;
    T value;
  };

  static constexpr std::size_t kFew = 1024;

  /// Single pieces at a steady stride share one entry.
  bool extend_run(const Bursts& next, Range window, const T& value) {
    if (deferred_.empty() || next.count != 1) return false;
    Deferred& last = deferred_.back();
    Bursts& run = last.bursts;
    if (run.length != next.length || next.begin <= run.begin || last.window != window ||
        !(last.value == value))
      return false;
    if (run.count == 1) run.stride = next.begin - run.begin;
    if (next.begin != run.begin + run.count * run.stride) return false;
    ++run.count;
    return true;
  }

  /// So that a loop over the same places does not grow the list. Each place keeps its first value.
  void drop_repeats() {
    const auto key = [](const Deferred& entry) {
      const Bursts& bursts = entry.bursts;
      return std::tie(bursts.begin, bursts.length, bursts.count, bursts.stride, entry.window.begin,
                      entry.window.end);
    };
    std::stable_sort(deferred_.begin(), deferred_.end(),
                     [&](const Deferred& a, const Deferred& b) { return key(a) < key(b); });
    const auto is_same = [&](const Deferred& a, const Deferred& b) { return key(a) == key(b); };
    deferred_.erase(std::unique(deferred_.begin(), deferred_.end(), is_same), deferred_.end());
    distinct_ = deferred_.size();
  }

  mutable RangeMap<T> map_;
  mutable std::size_t distinct_ = 0;  ///< The entries that `drop_repeats` last left.
  mutable std::vector<Deferred> deferred_;
};

}  // namespace tilecast_sim
