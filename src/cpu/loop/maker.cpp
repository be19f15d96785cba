#include "cpu/loop/maker.h"

#include <fmt/core.h>

#include <atomic>
#include <bit>
#include <cstdlib>

#include "cpu/loop/action.h"
#include "cpu/loop/interpreter.h"
#include "cpu/loop/loop.h"
#include "cpu/loop/lower.h"
#include "cpu/native/native.h"
#include "cpu/targets.h"
#include "tilecast/error.h"

// After our own choice of targets.
#include <hwy/targets.h>

namespace tilecast::cpu {
namespace {

constexpr const char* kVariable = "TILECAST_CPU_CODE";

/// In the order of the enumerators.
constexpr std::array<std::string_view, 4> kNames = {"", "interpreter", "avx2", "avx512"};

constexpr auto kUnread = static_cast<CpuCode>(kNames.size());

// Not a static local, whose lock could be held across a fork.
std::atomic<CpuCode> wanted_code = kUnread;

CpuCode wanted() {
  CpuCode code = wanted_code.load(std::memory_order_relaxed);
  if (code != kUnread) return code;
  const char* name = std::getenv(kVariable);
  code = cpu_code_named(name != nullptr ? name : "");
  wanted_code.store(code, std::memory_order_relaxed);
  return code;
}

/// Highway's AVX2 includes FMA and F16C.
bool has(std::int64_t target, CpuCode code) {
  if (code == CpuCode::avx512) return target == HWY_AVX3;
  return code != CpuCode::avx2 || target == HWY_AVX3 || target == HWY_AVX2;
}

/// Never `automatic`.
LoopMaker current_maker() {
  const std::int64_t target = routine_target();
  const CpuCode code = wanted();
  if (code == CpuCode::automatic) {
    return {has(target, CpuCode::avx2) ? CpuCode::avx2 : CpuCode::interpreter, target};
  }
  if (has(target, code)) return {code, target};
  throw ValueError(fmt::format("{} is '{}', but this CPU lacks those instructions", kVariable,
                               kNames[static_cast<std::size_t>(code)]));
}

/// Null where the interpreter is to run it.
std::unique_ptr<Loop> native_loop(const Code& code, const LoopKind& kind, CpuCode way) {
  if (way == CpuCode::interpreter) return nullptr;
  return generate(code, kind, way == CpuCode::avx512 ? VectorWidth::avx512 : VectorWidth::avx2);
}

/// Only trying shows whether the system allows native code.
bool is_native(CpuCode way) {
  const Code fill = {{{Op::constant, Lane::i32}}, {0}, {}, {}};
  return native_loop(fill, {}, way) != nullptr;
}

}  // namespace

CpuCode cpu_code_named(std::string_view name) {
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (name == kNames[i]) return static_cast<CpuCode>(i);
  }
  throw ValueError(
      fmt::format("{} must be interpreter, avx2 or avx512, but is '{}'", kVariable, name));
}

std::vector<LoopMaker> runnable_loop_makers() {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  std::vector<LoopMaker> makers;
  if (wanted() == CpuCode::avx512 && is_native(CpuCode::avx512)) makers.push_back(current_maker());
  if (has(targets.front(), CpuCode::avx2) && is_native(CpuCode::avx2)) {
    makers.push_back({CpuCode::avx2, targets.front()});
  }
  for (const std::int64_t target : targets) makers.push_back({CpuCode::interpreter, target});
  return makers;
}

ScopedLoopMaker::ScopedLoopMaker(const LoopMaker& maker) {
  hwy::SetSupportedTargetsForTest(maker.target);
  wanted_code = maker.code;
}

ScopedLoopMaker::~ScopedLoopMaker() {
  hwy::SetSupportedTargetsForTest(0);
  wanted_code = kUnread;
}

std::unique_ptr<Loop> make_loop(const formula::Program& program, const LoopKind& kind) {
  const Code code = lower(program, kind.held);
  std::unique_ptr<Loop> loop = native_loop(code, kind, current_maker().code);
  return loop != nullptr ? std::move(loop) : interpret(code, kind);
}

std::uint64_t loop_maker_version() {
  const auto [code, target] = current_maker();
  return std::countr_zero(static_cast<std::uint64_t>(target)) * kNames.size() +
         static_cast<std::uint64_t>(code);
}

std::string describe_loop_maker() {
  const auto [code, target] = current_maker();
  if (!is_native(code)) return fmt::format("{}, interpreted", hwy::TargetName(target));
  return code == CpuCode::avx512 ? "AVX-512, native code" : "AVX2, native code";
}

}  // namespace tilecast::cpu
