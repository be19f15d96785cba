// Adds two views of one array, whose steps are the arguments.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"

extern "C" aclnnStatus aclnnPlusViewsGetWorkspaceSize(const aclTensor*, const aclTensor*,
                                                      aclTensor*, uint64_t*, aclOpExecutor**);
extern "C" aclnnStatus aclnnPlusViews(void*, uint64_t, aclOpExecutor*, aclrtStream);

int main(int, char** argv) {
  float values[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  void* memory = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtMalloc(&memory, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  const int64_t count = 3;
  const int64_t stored = 12;
  const auto view = [&](int64_t first, int64_t step) {
    return aclCreateTensor(&count, 1, ACL_FLOAT, &step, first, ACL_FORMAT_ND, &stored, 1, memory);
  };
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnPlusViewsGetWorkspaceSize(view(1, std::atoi(argv[1])), view(0, std::atoi(argv[2])),
                                     view(9, 1), &size, &executor) != 0)
    return 1;
  aclnnPlusViews(nullptr, size, executor, nullptr);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof values, memory, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%g %g %g\n", values[9], values[10], values[11]);
}
