// The tables, and launches of several architectures in one process.
#include "sim/listeners/timing/profiler.h"
#include "sim/support/bench.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

/// The default one with another UB, no Cast and no timing data.
Architecture with_ub(std::uint32_t bytes) {
  static constexpr Chip kOwnChips[] = {{"AscendTest", 2, 1000, 4, 8}};
  Architecture it = architectures().front();
  it.chips = Listing<Chip>(kOwnChips);
  it.ub_bytes = bytes;
  it.cast_modes = [](Type /*from*/, Type /*to*/) { return 0U; };
  it.pace = nullptr;
  return it;
}

std::vector<Check> checks_on(const Architecture& architecture,
                             const std::function<void()>& kernel) {
  std::vector<Check> checks;
  for (const Finding& finding : run({.architecture = &architecture}, kernel))
    checks.push_back(finding.check);
  return checks;
}

std::function<void()> filling(std::uint32_t bytes) {
  return [bytes] {
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, bytes);
    const LocalTensor<float> all = buffer.Get<float>();
    Duplicate(all[bytes / 4 - 8], 1.0F, 8);
    EXPECT_EQ(all.GetValue(bytes / 4 - 1), 1.0F);
  };
}

TEST(Architectures, EachLaunchHasItsOwnUb) {
  for (const std::uint32_t bytes : {64U << 10, kMostUbBytes, 192U << 10}) {
    const Architecture architecture = with_ub(bytes);
    EXPECT_THAT(checks_on(architecture, filling(bytes)), IsEmpty()) << bytes;
    EXPECT_THAT(checks_on(architecture, filling(bytes + 32)), ElementsAre(Check::ub_overflow));
  }
}

TEST(Architectures, EachLaunchHasItsOwnCastModes) {
  const auto kernel = [] {
    const LocalTensor<half> from(TPosition::VECCALC, 0, 16);
    Duplicate(from, half(1), 16);
    Cast(LocalTensor<float>(TPosition::VECCALC, 256, 16), from, RoundMode::CAST_NONE, 16);
  };
  EXPECT_THAT(checks_on(architectures().front(), kernel), IsEmpty());
  EXPECT_THAT(checks_on(with_ub(64 << 10), kernel), ElementsAre(Check::bad_parameter));
}

TEST(Architectures, ACallThatTheChipLacksIsNamed) {
  const auto kernel = [] {
    const auto at = [](uint32_t slot) {
      return LocalTensor<float>(TPosition::VECCALC, slot * 256, 64);
    };
    const uint32_t shape[] = {8, 8};
    Duplicate(at(0), 1.0F, 64);
    Exp(at(1), at(0), 64);
    Exp<float, 10>(at(1), at(0), 64);
    ReduceSum(at(1), at(0), at(2), 64);
    ReduceSum<float, Pattern::Reduce::AR>(at(1), at(0), shape, true);
    AscendQuant(at(1).ReinterpretCast<int8_t>(), at(0), 1.0F, 0.0F, 64);
    CrossCoreSetFlag<0, PIPE_MTE3>(0);
  };
  const auto lacks = [&](const char* name) {
    std::string text;
    for (const Finding& finding : run({.architecture = find_architecture(name)}, kernel))
      text += finding.message.substr(finding.message.find(" has no ") + 8) + ";";
    return text;
  };
  EXPECT_EQ(lacks("dav-2201"), "");
  EXPECT_EQ(lacks("dav-2002"), "reduction by pattern;CrossCoreSetFlag;");
  EXPECT_EQ(lacks("dav-3002"),
            "Exp by a series;reduction by pattern;AscendQuant;CrossCoreSetFlag;");
}

TEST(Architectures, NoTimeIsModelledWithoutTimingData) {
  Profiler profiler;
  Device::get().add_listener(profiler);
  checks_on(with_ub(64 << 10), filling(32));
  EXPECT_EQ(profiler.take_profiles().size(), 0);
  checks_on(architectures().front(), filling(32));
  EXPECT_EQ(profiler.take_profiles().size(), 1);
  Device::get().remove_listener(profiler);
}

TEST(Architectures, ATypeWithoutALoopFailsTheLaunch) {
  const auto kernel = [] {
    const LocalTensor<bfloat16_t> x(TPosition::VECCALC, 0, 16);
    Duplicate(x, bfloat16_t(1), 16);
    const lanewise::Operand it = lanewise::operand(x);
    lanewise::compute(lanewise::Op::add, {"Add", it, it, it, lanewise::dense(16), Site::here()});
  };
  EXPECT_THAT(checks_on(architectures().front(), kernel), ElementsAre(Check::bad_parameter));
}

TEST(Architectures, EveryNameLeadsToItsTable) {
  for (const Architecture& architecture : architectures()) {
    EXPECT_EQ(find_architecture(architecture.name), &architecture);
    EXPECT_EQ(find_architecture(architecture.number), &architecture);
    EXPECT_THAT(std::vector<std::string>(architecture.macros.begin(), architecture.macros.end()),
                testing::Contains("__NPU_ARCH__=" + std::to_string(architecture.number)));
    for (const Chip& chip : architecture.chips) {
      ASSERT_NE(find_chip(chip.name), nullptr);
      EXPECT_EQ(&architecture_of(*find_chip(chip.name)), &architecture);
      EXPECT_EQ(architecture_for_soc(chip.name), &architecture);
    }
  }
  EXPECT_NE(find_chip("910B2C"), nullptr);
  EXPECT_NE(find_chip("Ascend910B4-1"), nullptr);
  EXPECT_EQ(architecture_for_soc("ascend910"), nullptr);
}

}  // namespace
}  // namespace tilecast_sim::test
