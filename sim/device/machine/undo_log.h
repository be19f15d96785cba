#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "sim/device/machine/memory.h"

namespace tilecast_sim {

/// Keeps what global memory held before a launch wrote to it. Any thread may save.
class UndoLog {
 public:
  /// Call before writing `bytes`. False if the system has no memory for the copy.
  bool save(const Allocation& allocation, Range bytes);

  void restore();

 private:
  static constexpr std::uint64_t kPieceBytes = 64 << 10;

  struct Piece {
    std::once_flag saving;
    bool is_saved = false;
    bool was_garbage = false;  ///< As most outputs are, which then need no memory.
  };

  struct Copy {
    explicit Copy(Range original);
    Range piece(std::uint64_t index) const;

    Range original;
    Mapping bytes;
    bool is_open;
    std::vector<Piece> pieces;
  };

  Copy& copy_of(const Allocation& allocation);

  std::array<std::atomic<Copy*>, 16> recent_{};  ///< Spares most writes the lock.
  std::mutex mutex_;
  std::map<const Allocation*, Copy> copies_;
};

}  // namespace tilecast_sim
