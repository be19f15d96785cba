#include "sim/listeners/timing/byte_set.h"

#include <bit>

namespace tilecast_sim::timing {

void ByteSet::Page::fill() {
  count = kPageBytes;
  words = std::vector<std::uint64_t>();
}

void ByteSet::Page::set(std::size_t word, std::uint64_t bits) {
  if (count == kPageBytes) return;
  if (words.empty()) words.resize(kPageBytes / 64);
  const std::uint64_t fresh = bits & ~words[word];
  count += fresh == ~0ULL ? 64 : std::popcount(fresh);
  words[word] |= bits;
  if (count == kPageBytes) fill();
}

void ByteSet::add(Range bytes) {
  while (!bytes.empty()) {
    const std::uint64_t base = bytes.begin / kPageBytes * kPageBytes;
    const std::uint64_t end = std::min(bytes.end - base, kPageBytes);
    Page& page = pages_[base];
    std::uint64_t at = bytes.begin - base;
    if (end - at == kPageBytes) page.fill();
    while (at < end && page.count != kPageBytes) {
      const std::uint64_t length = std::min(end - at, 64 - at % 64);
      page.set(at / 64, ~0ULL >> (64 - length) << at % 64);
      at += length;
    }
    bytes.begin = base + end;
  }
}

void ByteSet::add(const ByteSet& other) {
  for (const auto& [base, theirs] : other.pages_) {
    Page& page = pages_[base];
    if (theirs.count == kPageBytes) page.fill();
    for (std::size_t i = 0; i < theirs.words.size(); ++i) page.set(i, theirs.words[i]);
  }
}

std::uint64_t ByteSet::size() const {
  std::uint64_t total = 0;
  for (const auto& [base, page] : pages_) total += page.count;
  return total;
}

}  // namespace tilecast_sim::timing
