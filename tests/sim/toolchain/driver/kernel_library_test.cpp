#include "sim/toolchain/driver/kernel_library.h"

#include <gmock/gmock.h>

namespace tilecast_sim::driver {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(KernelLibrary, DeclaresWhatTheHostPasses) {
  const KernelLibrary library = as_kernel_library(
      "struct T {}; __global__ void k(const half* __restrict x, unsigned int n, const T t, "
      "Pair<1, 2> p, float, int m = 3) {}",
      WorkspaceParameter::none);
  EXPECT_THAT(library.headers.at("aclrtlaunch_k.h"),
              HasSubstr("aclrtlaunch_k(uint32_t blocks, void* stream, void* argument0, unsigned "
                        "int argument1, struct T* argument2, Pair < 1 , 2 > argument3, float "
                        "argument4, int argument5);"));
}

TEST(KernelLibrary, SkipsDeclarationsAndTemplates) {
  const std::string source = "__global__ void a(); template <class T> __global__ void b(T* x) {}";
  const KernelLibrary library = as_kernel_library(source, WorkspaceParameter::none);
  EXPECT_TRUE(library.headers.empty());
  EXPECT_EQ(library.source, source);
}

TEST(KernelLibrary, FindsTheWorkspace) {
  const auto with = [](WorkspaceParameter workspace) {
    return as_kernel_library("__global__ void k(char* a, char* b) {}", workspace).source;
  };
  EXPECT_THAT(with(WorkspaceParameter::none), Not(HasSubstr("Workspace")));
  EXPECT_THAT(with(WorkspaceParameter::last), HasSubstr("GetUserWorkspace(b)"));
  EXPECT_THAT(with(WorkspaceParameter::before_last), HasSubstr("GetUserWorkspace(a)"));
}

}  // namespace
}  // namespace tilecast_sim::driver
