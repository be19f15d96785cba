#include "cpu/native/native.h"

#include <sys/mman.h>

#include <cstring>

#include "cpu/native/assembler.h"

namespace tilecast::cpu {
namespace {

struct alignas(kLineBytes) Line {
  std::array<std::byte, kLineBytes> bytes;
};

/// A larger frame comes from the heap, since the caller's thread may have a small stack.
constexpr std::size_t kStackLines = 120;

/// Pages that are written first and executable afterwards, but never both.
class CodePages {
 public:
  explicit CodePages(const std::vector<std::byte>& bytes)
      : size_(bytes.size()),
        start_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) return;
    std::memcpy(start_, bytes.data(), size_);
    is_executable_ = mprotect(start_, size_, PROT_READ | PROT_EXEC) == 0;
  }

  CodePages(const CodePages&) = delete;
  CodePages& operator=(const CodePages&) = delete;

  ~CodePages() {
    if (start_ != MAP_FAILED) munmap(start_, size_);
  }

  /// Null if the system refused.
  native::Function function_at(std::size_t offset) const {
    if (!is_executable_) return nullptr;
    return reinterpret_cast<native::Function>(static_cast<std::byte*>(start_) + offset);
  }

 private:
  std::size_t size_;
  void* start_;
  bool is_executable_ = false;
};

class NativeLoop final : public Loop {
 public:
  explicit NativeLoop(const native::Image& image)
      : pages_(image.bytes),
        function_(pages_.function_at(image.entry)),
        frame_lines_((image.frame_bytes + kLineBytes - 1) / kLineBytes) {}

  bool can_run() const { return function_ != nullptr; }

  void run(const Block& block) const override {
    if (frame_lines_ == 0) return function_(&block, nullptr);
    run_with_frame(block);
  }

 private:
  [[gnu::noinline]] void run_with_frame(const Block& block) const {
    std::array<Line, kStackLines> small;
    const std::unique_ptr<Line[]> large(frame_lines_ > kStackLines ? new Line[frame_lines_]
                                                                   : nullptr);
    function_(&block, reinterpret_cast<std::byte*>(large ? large.get() : small.data()));
  }

  CodePages pages_;
  native::Function function_;
  std::size_t frame_lines_;
};

}  // namespace

std::unique_ptr<Loop> generate(const Code& code, const LoopKind& kind, VectorWidth width) {
  const int vector_bytes = width == VectorWidth::avx512 ? 64 : 32;
  auto loop = std::make_unique<NativeLoop>(native::assemble(code, kind, vector_bytes));
  if (!loop->can_run()) return nullptr;
  return loop;
}

}  // namespace tilecast::cpu
