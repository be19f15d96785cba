// Gathers the operands of a library routine that has many, and announces it as one instruction.
#pragma once

#include <functional>

#include "sim/device/instructions/library/support.h"

namespace tilecast_sim {

class LibraryCall {
 public:
  using ListFlows = std::function<void(std::vector<Flow>&)>;

  LibraryCall(Core& core, const char* name, Site site) : core_(core), name_(name), site_(site) {}
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;
  ~LibraryCall() = default;

  /// The first `bytes` of the tensor.
  Access& add(const char* name, Mode mode, const Local& tensor, std::uint64_t bytes);

  /// Takes up to `most` bytes of temporary space, clear of the operands so far. False, after a
  /// finding, if there are fewer than `least`. The amounts do not hold with vector registers, so it
  /// then takes none.
  [[nodiscard]] bool borrow(const Local* given, std::uint64_t least, std::uint64_t most);

  void keep_apart(const Access& one, const Access& other) const;
  /// Lets the two be the very same bytes, with a warning unless the vendor allows that.
  void keep_apart_or_same(const Access& dst, const Access& src, bool works_in_place) const;

  /// Whether the operands so far may be looked at before `issue`.
  bool can_read() const;

  /// It costs about `passes` instructions over the first operand. If false, touch nothing.
  [[nodiscard]] bool issue(Family family, std::uint32_t passes, const ListFlows& list_flows);

 private:
  static constexpr std::size_t kMostOperands = 10;

  Core& core_;
  const char* name_;
  Site site_;
  std::array<Bursts, kMostOperands> bursts_{};
  std::array<Access, kMostOperands> accesses_{};
  std::size_t count_ = 0;
  const Access* scratch_ = nullptr;
};

/// A tensor of half, bfloat16_t or float, seen as doubles.
struct Reals {
  double get(std::uint64_t index) const;
  void set(std::uint64_t index, double value) const;

  std::uint64_t width() const { return type == Type::f32 || type == Type::i32 ? 4 : 2; }
  Range bytes(std::uint64_t first, std::uint64_t count) const {
    return {address + first * width(), address + (first + count) * width()};
  }

  const Core& core;
  Type type;
  std::uint64_t address;
};

}  // namespace tilecast_sim
