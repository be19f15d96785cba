#include "tools/bench/arena.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "cpu/threads.h"
#include "tilecast/error.h"

namespace tilecast::bench {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::int64_t physical_memory() {
  return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
}

}  // namespace

Arena::Arena(std::int64_t bytes) : mapped_bytes_(bytes + 2 * kHugePage) {
  mapping_ = bytes > physical_memory() ? MAP_FAILED
                                       : mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping_ == MAP_FAILED) {
    throw ValueError(
        fmt::format("the tensors need {} MiB, more memory than there is", bytes >> 20));
  }
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(mapping_) % kHugePage;
  data_ = static_cast<std::uint8_t*>(mapping_) + to_boundary;
#ifdef MADV_HUGEPAGE
  madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE);  // Only advice: small pages work too.
#endif

  // Pages are dealt out in turn, so that every case is spread alike over the NUMA nodes.
  const std::size_t pages = (bytes + kHugePage - 1) / kHugePage;
  cpu::run_on_threads(cpu::thread_limit(), [&](int thread, int threads) {
    for (std::size_t page = thread; page < pages; page += threads) {
      std::memset(data_ + page * kHugePage, 0, kHugePage);
    }
  });
}

Arena::~Arena() { munmap(mapping_, mapped_bytes_); }

}  // namespace tilecast::bench
