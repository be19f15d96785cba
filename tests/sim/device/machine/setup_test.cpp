// What a launch needs beforehand: settings, and the software barrier's workspace.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;

using SoftwareSyncAll = Floats;

TEST_F(SoftwareSyncAll, OrdersCoresIfItsWorkspaceIsZero) {
  const Gm<int32_t> zeros(std::vector<int32_t>(32));
  const Gm<int32_t> garbage(32);
  expect_error(Check::bad_parameter, {.blocks = 4}, [&](bool mended) {
    DataCopy(y.tensor()[8 * GetBlockIdx()], loaded(x), 8);
    blame_next();
    SyncAll((mended ? zeros : garbage).tensor(), ub_at<int32_t>(256));
    DataCopy(ub_at(0), y.tensor(), 32);
  });
}

TEST_F(SoftwareSyncAll, NeedsABlockForEachCoreAndATrueCount) {
  const Gm<int32_t> zeros(std::vector<int32_t>(32));
  expect_error(Check::out_of_bounds, {.blocks = 4}, [&](bool mended) {
    blame_next();
    SyncAll(zeros.tensor(), ub_at<int32_t>(0, mended ? 32 : 24));
  });
  for (const int cores : {-1, 5}) {
    expect_error(Check::bad_parameter, {.blocks = 4}, [&](bool mended) {
      blame_next();
      SyncAll(zeros.tensor(), ub_at<int32_t>(0), mended ? 4 : cores);
    });
  }
}

Settings with(const char* name, const char* value) {
  const std::shared_ptr<void> unset(nullptr, [name](void* /*unused*/) { unsetenv(name); });
  setenv(name, value, 1);
  return settings_from_environment();
}

TEST(Environment, ChoosesTheChipAndTheCounts) {
  EXPECT_EQ(with("TILECAST_SIM_CHIP", "910b4").cores, 40);
  EXPECT_EQ(with("TILECAST_SIM_CORES", "3").cores, 3);
  EXPECT_EQ(with("TILECAST_SIM_MHZ", "1650").megahertz, 1650);
  EXPECT_EQ(with("TILECAST_SIM_THREADS", "5").threads, 5);
  EXPECT_TRUE(with("TILECAST_SIM_STRICT", "1").is_strict);
  EXPECT_FALSE(with("TILECAST_SIM_STRICT", "0").is_strict);
  EXPECT_THROW(with("TILECAST_SIM_STRICT", "yes"), std::invalid_argument);
  EXPECT_THROW(with("TILECAST_SIM_CHIP", "950PR"), std::invalid_argument);
  for (const char* wrong : {"0", "-1", "2x", "99999999999"})
    EXPECT_THROW(with("TILECAST_SIM_CORES", wrong), std::invalid_argument);
}

}  // namespace
}  // namespace tilecast_sim::test
