// Calls the operator through the aclnn API that is generated from its definition.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn_add_sample.h"

static void check(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

int main() {
  const int64_t shape[] = {2, 3};
  const int64_t strides[] = {3, 1};
  float values[3][6] = {{1, 2, 3, 4, 5, 6}, {10, 20, 30, 40, 50, 60}, {}};
  const size_t bytes = sizeof values[0];
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));

  void* memory[3];
  aclTensor* tensors[3];
  for (int i = 0; i < 3; ++i) {
    check(aclrtMalloc(&memory[i], bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemcpy(memory[i], bytes, values[i], bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    tensors[i] =
        aclCreateTensor(shape, 2, ACL_FLOAT, strides, 0, ACL_FORMAT_ND, shape, 2, memory[i]);
  }

  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnAddSampleGetWorkspaceSize(tensors[0], tensors[1], tensors[2], &workspaceSize,
                                       &executor));
  check(aclnnAddSample(nullptr, workspaceSize, executor, nullptr));
  check(aclrtSynchronizeDevice());
  check(aclrtMemcpy(values[2], bytes, memory[2], bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  for (const float value : values[2]) std::printf("%g ", value);
  std::printf("\n");

  for (int i = 0; i < 3; ++i) {
    check(aclDestroyTensor(tensors[i]));
    check(aclrtFree(memory[i]));
  }
  check(aclrtResetDevice(0));
  check(aclFinalize());
}
