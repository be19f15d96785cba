// call_scale FACTOR LENGTH [bias]: prints the status of phase one, or the result.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn_scale.h"
#include "aclnnop/aclnn_scale_by_hand.h"

static void* on_device(const float (&values)[4]) {
  void* memory = nullptr;
  aclrtMalloc(&memory, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  return memory;
}

static aclTensor* view(void* memory, int64_t length, int64_t stride = 1) {
  const int64_t stored = 4;
  return aclCreateTensor(&length, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &stored, 1, memory);
}

int main(int argc, char** argv) {
  aclInit(nullptr);
  aclrtSetDevice(0);
  const aclTensor* xs[] = {view(on_device({1, 2, 3, 4}), 2), view(on_device({10, 20, 0, 0}), 2)};
  aclTensor* bias = argc > 3 ? view(on_device({100, 0, 200, 0}), 2, 2) : nullptr;
  float y[4] = {};
  void* result = on_device(y);
  int32_t shift = 5;

  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = aclnnScaleGetWorkspaceSize(
      aclCreateTensorList(xs, 2), aclCreateScalar(&shift, ACL_INT32), bias, std::atof(argv[1]),
      view(result, std::atoi(argv[2])), &bytes, &executor);
  if (status != 0) return std::printf("status %d\n", status) < 0;
  void* workspace = nullptr;
  aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnScale(workspace, bytes, executor, nullptr);
  if (std::getenv("RUN_TWICE") != nullptr) aclnnScale(workspace, bytes, executor, nullptr);
  aclrtSynchronizeDevice();
  aclrtMemcpy(y, sizeof y, result, sizeof y, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%g %g\n", y[0], y[1]);
}
