#include "sim/toolchain/driver/unsupported.h"

#include <gmock/gmock.h>

namespace tilecast_sim::driver {
namespace {

using testing::EndsWith;
using testing::StartsWith;

std::string lack(const std::string& errors) { return lack_behind(errors, TOOLKIT).value_or(""); }

TEST(Lack, NamesWhatEitherCompilerDoesNotKnow) {
  const struct {
    std::string errors, start;
  } cases[] = {
      {"k.asc: In function ‘void k()’:\nk.asc:3:9: error: ‘RpSort16’ is not a member of ‘AscendC’",
       "'RpSort16' is a part"},
      {"\033[01m\033[Kk.asc:3:1: \033[31merror: \033[0mno member named 'Hypot' in namespace 'A'",
       "'Hypot' needs Ascend 950"},
      {"k.asc:3:1: error: 'AscendC::MutexID' has not been declared", "'MutexID' needs Ascend 950"},
      {"k.asc:3:6: error: variable or field 'f' declared void\n 3 | void f(aclmdlRI m)\n"
       "k.asc:3:8: error: 'aclmdlRI' was not declared in this scope",
       "'aclmdlRI' is a part"},
      {"k.asc:3:1: internal compiler error: Segmentation fault", "GCC crashed"},
      {"k.asc:3:1: error: use of undeclared identifier 'vadd'", "'vadd' is a raw intrinsic"},
      {"k.asc:3:8: error: expected primary-expression before '>'\n 3 | Hypot<T>(a);", "'Hypot'"},
      {"k.asc:3:1: error: 'P' is no type\n 3 | EXTERN_IMPL_BUFPOOL(P);", "'EXTERN_IMPL_BUFPOOL'"},
      {"k.asc:3:1: fatal error: hccl/hccl.h: No such file or directory", "'hccl/hccl.h' is a h"},
      {"k.asc:3:1: fatal error: 'acl/acl_mdl.h' file not found", "'acl/acl_mdl.h' is a header"},
      {"In file included from k.asc:3:\nc.h:1:2: error: #error \"tilecast simulates less\"",
       "tilecast simulates less ["},
      {"k.asc:3:1:   required from here\n/i/tilecast_sim/cube.h:8:2: error: static assertion "
       "failed: tilecast simulates less",
       "tilecast simulates less"},
  };
  for (const auto& [errors, start] : cases) {
    const std::string line = lack(errors);
    EXPECT_THAT(line, AllOf(StartsWith("k.asc:3: error: " + start), EndsWith("[not-simulated]")));
    EXPECT_EQ(lack(line + "\n"), line);
  }
}

TEST(Lack, LeavesTheUsersFaultsAlone) {
  for (const char* errors : {
           "",
           "k.asc:3:1: error: 'Hypo' was not declared in this scope; did you mean 'Hypot'?",
           "k.asc:3:1: error: 'aclprofRangePop' was not declared in this scope",
           "k.asc:3:1: error: no matching function for call to 'Hypot'\n 3 | Hypot(a);",
           "k.asc:2:1: error: expected ';'\nk.asc:3:1: error: 'Hypot' was not declared",
           "k.asc:3:1: fatal error: tiling/mine.h: No such file or directory",
       }) {
    EXPECT_EQ(lack(errors), "") << errors;
  }
  EXPECT_EQ(lack_behind("k.asc:3:1: error: 'MutexID' does not name a type", TOOLKIT, true),
            std::nullopt);
}

}  // namespace
}  // namespace tilecast_sim::driver
