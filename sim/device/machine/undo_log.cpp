#include "sim/device/machine/undo_log.h"

#include <cstring>

#include "sim/arch/chip.h"

namespace tilecast_sim {
namespace {

bool is_garbage(Range bytes) {
  alignas(8) std::array<std::byte, 8> garbage{};
  const auto sample = reinterpret_cast<std::uint64_t>(garbage.data());
  fill_with_garbage({sample, sample + garbage.size()});
  const std::byte* first = pointer_to(bytes.begin);
  return bytes.size() >= garbage.size() &&
         std::memcmp(first, garbage.data(), garbage.size()) == 0 &&
         std::memcmp(first, first + garbage.size(), bytes.size() - garbage.size()) == 0;
}

}  // namespace

UndoLog::Copy::Copy(Range original)
    : original(original),
      bytes(original.size(), 2 << 20),
      is_open(bytes.open({bytes.range().begin, bytes.range().begin + original.size()})),
      pieces(round_up(original.size(), kPieceBytes) / kPieceBytes) {}

Range UndoLog::Copy::piece(std::uint64_t index) const {
  return Range{index * kPieceBytes, (index + 1) * kPieceBytes} & Range{0, original.size()};
}

UndoLog::Copy& UndoLog::copy_of(const Allocation& allocation) {
  std::atomic<Copy*>& recent = recent_[allocation.number % recent_.size()];
  Copy* copy = recent;
  if (copy != nullptr && copy->original == allocation.padded) return *copy;
  const std::lock_guard lock(mutex_);
  recent = copy = &copies_.try_emplace(&allocation, allocation.padded).first->second;
  return *copy;
}

bool UndoLog::save(const Allocation& allocation, Range bytes) {
  if (bytes.empty()) return true;
  Copy& copy = copy_of(allocation);
  if (!copy.is_open) return false;
  const std::uint64_t last = (bytes.end - 1 - copy.original.begin) / kPieceBytes;
  for (std::uint64_t i = (bytes.begin - copy.original.begin) / kPieceBytes; i <= last; ++i) {
    std::call_once(copy.pieces[i].saving, [&] {
      const Range piece = copy.piece(i);
      copy.pieces[i].is_saved = true;
      copy.pieces[i].was_garbage =
          is_garbage({copy.original.begin + piece.begin, copy.original.begin + piece.end});
      if (copy.pieces[i].was_garbage) return;
      std::memcpy(pointer_to(copy.bytes.range().begin + piece.begin),
                  pointer_to(copy.original.begin + piece.begin), piece.size());
    });
  }
  return true;
}

void UndoLog::restore() {
  for (const auto& [allocation, copy] : copies_) {
    for (std::uint64_t i = 0; i < copy.pieces.size(); ++i) {
      if (!copy.pieces[i].is_saved) continue;
      const Range piece = copy.piece(i);
      if (copy.pieces[i].was_garbage) {
        fill_with_garbage({copy.original.begin + piece.begin, copy.original.begin + piece.end});
        continue;
      }
      std::memcpy(pointer_to(copy.original.begin + piece.begin),
                  pointer_to(copy.bytes.range().begin + piece.begin), piece.size());
    }
  }
}

}  // namespace tilecast_sim
