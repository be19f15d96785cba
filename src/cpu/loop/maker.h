// Which way `make_loop` takes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tilecast::cpu {

enum class CpuCode : std::uint8_t {
  automatic,  ///< AVX2 code where the CPU has it, else the interpreter.
  interpreter,
  avx2,
  avx512,
};

/// From a value of $TILECAST_CPU_CODE. Throws ValueError for a wrong one.
CpuCode cpu_code_named(std::string_view name);

struct LoopMaker {
  CpuCode code;
  std::int64_t target;  ///< The instruction set, as Highway's bit. The whole engine keeps to it.
};

/// Every way that this machine can run. It has AVX-512 code only if $TILECAST_CPU_CODE asks for it.
std::vector<LoopMaker> runnable_loop_makers();

/// For tests: takes one way while it lives. No call may be running when it starts or ends.
class ScopedLoopMaker {
 public:
  explicit ScopedLoopMaker(const LoopMaker& maker);
  ScopedLoopMaker(const ScopedLoopMaker&) = delete;
  ScopedLoopMaker& operator=(const ScopedLoopMaker&) = delete;
  ~ScopedLoopMaker();
};

}  // namespace tilecast::cpu
