// Adds a row to a matrix through the two-phase aclnn API, then runs the same plan on other data.
//   tilecast cc aclnn_add.cpp -o aclnn_add && ./aclnn_add
#include <acl/acl.h>
#include <aclnnop/aclnn_add.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

void check(int status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

void* upload(const std::vector<float>& values) {
  const size_t bytes = values.size() * sizeof(float);
  void* device = nullptr;
  check(aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclrtMemcpy(device, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return device;
}

aclTensor* row_major(void* device, const std::vector<int64_t>& shape) {
  return aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND,
                         shape.data(), shape.size(), device);
}

void print(const void* device, size_t count) {
  std::vector<float> values(count);
  const size_t bytes = count * sizeof(float);
  check(aclrtMemcpy(values.data(), bytes, device, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  for (const float value : values) std::printf("%g ", value);
  std::printf("\n");
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));

  void* first = upload({1, 2, 3, 4, 5, 6});
  void* second = upload({-1, -2, -3, -4, -5, -6});
  void* row = upload({10, 20, 30});
  void* sum = upload(std::vector<float>(6));
  aclTensor* self = row_major(first, {2, 3});
  aclTensor* other = row_major(row, {3});
  aclTensor* out = row_major(sum, {2, 3});
  float two = 2;
  aclScalar* alpha = aclCreateScalar(&two, ACL_FLOAT);

  uint64_t workspace_bytes = 0;
  aclOpExecutor* executor = nullptr;
  check(aclnnAddGetWorkspaceSize(self, other, alpha, out, &workspace_bytes, &executor));
  check(aclSetAclOpExecutorRepeatable(executor));
  void* workspace = nullptr;
  if (workspace_bytes > 0)
    check(aclrtMalloc(&workspace, workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST));

  for (void* matrix : {first, second}) {
    check(aclSetInputTensorAddr(executor, 0, self, matrix));
    check(aclnnAdd(workspace, workspace_bytes, executor, stream));
    check(aclrtSynchronizeStream(stream));
    print(sum, 6);
  }

  check(aclDestroyAclOpExecutor(executor));
  check(aclDestroyScalar(alpha));
  for (aclTensor* tensor : {self, other, out}) check(aclDestroyTensor(tensor));
  for (void* memory : {first, second, row, sum}) check(aclrtFree(memory));
  if (workspace != nullptr) check(aclrtFree(workspace));
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
}
