// Which elements a vector instruction touches: the arithmetic of masks, repeats and strides, once
// for all instructions that work lane by lane.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "sim/device/machine/core.h"

namespace tilecast_sim {

struct VectorOperand {
  const char* name;
  Mode mode;
  Local tensor;
  std::uint32_t width;  ///< Of an element, in bits. A mask has 1.
  /// In blocks. A repeat stride of kDense makes each repeat follow on from the last.
  std::uint32_t block_stride = 1;
  std::uint32_t repeat_stride = kDense;

  static constexpr std::uint32_t kDense = ~0U;
};

/// The lanes in use: `repeats` repeats under `mask`, or with `is_count` the first `count` elements.
struct Extent {
  bool is_count;
  std::uint64_t count;
  std::array<std::uint64_t, 2> mask;
  std::uint64_t repeats;

  static Extent of_count(std::uint64_t count) { return {true, count, {}, 0}; }
  static Extent of_mask(std::array<std::uint64_t, 2> mask, std::uint64_t repeats) {
    return {false, 0, mask, repeats};
  }
};

class Walk {
 public:
  static constexpr std::size_t kMostOperands = 4;

  /// Elements that are neighbours in every operand.
  struct Run {
    std::array<std::uint64_t, kMostOperands> bit;  ///< Where each operand's first one is in UB.
    std::uint64_t count;
    std::uint64_t repeat;
    /// With `repeat`, the place of the first. A run may go on into later repeats.
    std::uint64_t lane;
  };

  /// The first operand is the result. The widest sets the lanes in a repeat. A result that is also
  /// read is listed again, for reading.
  Walk(Core& core, std::initializer_list<VectorOperand> operands, const Extent& extent);
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  ~Walk() = default;

  /// Checks that the operands overlap only as the hardware allows, and announces the instruction.
  /// Unless `dependences` says otherwise, each result depends on its lane of every source. With
  /// `accumulates`, a repeat may read through the last operand what an earlier one wrote. False if
  /// there is nothing to do.
  [[nodiscard]] bool issue(const char* name, Family family, Site site, bool accumulates = false,
                           const Dependences* dependences = nullptr, std::uint32_t passes = 1);

  /// In the order of repeats.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    if (is_one_run_) {
      visit(run_at(0, {0, elements_}));
      return;
    }
    for (std::uint64_t repeat = 0; repeat < repeats_; ++repeat) {
      for (const Range lanes : lanes_of(repeat)) visit(run_at(repeat, lanes));
    }
  }

  template <class T>
  T* data(const Run& run, std::size_t operand) const {
    return reinterpret_cast<T*>(core_.ub(run.bit[operand] / 8));
  }

  /// That `count` elements of the run, from its `first`, depend on `source`.
  Flow flow(const Run& run, std::size_t source, std::uint64_t first, std::uint64_t count) const;

  const Access& access(std::size_t operand) const { return accesses_[operand]; }
  std::uint64_t elements() const { return elements_; }
  std::uint64_t lanes_in_repeat() const { return lanes_; }

 private:
  void find_segments(const Extent& extent);
  void add_segment(std::vector<Range>& segments, Range lanes) const;
  void find_bursts(std::size_t operand);
  void add_bursts(std::size_t operand, const std::vector<Range>& segments, std::uint64_t repeat,
                  std::uint64_t count);
  void check_overlap(std::size_t source, const char* name, bool accumulates, Site site);
  bool is_same_place(std::size_t source) const;
  bool has_separate_repeats() const;
  bool is_addressable() const;

  std::uint64_t repeat_bits(const VectorOperand& operand) const;
  std::uint64_t bit_of(std::size_t operand, std::uint64_t repeat, std::uint64_t lane) const;
  Range bytes_of(std::size_t operand, std::uint64_t repeat, Range lanes) const;
  Run run_at(std::uint64_t repeat, Range lanes) const;
  const std::vector<Range>& lanes_of(std::uint64_t repeat) const {
    return repeat + 1 == repeats_ && !last_segments_.empty() ? last_segments_ : segments_;
  }

  Core& core_;
  std::size_t operand_count_;
  std::array<VectorOperand, kMostOperands> operands_{};
  std::uint64_t lanes_ = 0;
  std::uint64_t repeats_ = 0;
  std::uint64_t elements_ = 0;
  bool counter_mode_;
  bool has_whole_blocks_ = true;  ///< No operand has gaps between the blocks of a repeat.
  bool is_one_run_ = false;
  std::vector<Range> segments_;       ///< The lanes of one repeat, cut wherever an operand jumps.
  std::vector<Range> last_segments_;  ///< Those of the last, if a count leaves it short.
  std::array<Bursts, kMostOperands> whole_{};
  std::array<std::vector<Bursts>, kMostOperands> bursts_;
  std::array<Access, kMostOperands> accesses_;
};

}  // namespace tilecast_sim
