#include "sim/host/acl/instrumented.h"

#include <cstring>

#include "acl/acl.h"
#include "kernel_operator.h"

namespace tilecast_sim::test::instrumented {

// clang-format off
const int kFirstLine = __LINE__ + 1;
int load(const void* from, long index) { return static_cast<const int*>(from)[index]; }
void store(void* to, long index, int value) { static_cast<int*>(to)[index] = value; }
void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
int divide(int a, int b) { return a / b; }
int recurse(int depth) { volatile int frame[256] = {depth}; return depth < 0 ? 0 : recurse(depth + 1) + frame[0]; }
int free_on_device(void* memory) { return aclrtFree(memory); }
// clang-format on

int through_ub(long index) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 32);
  const AscendC::LocalTensor<int> tensor = buffer.Get<int>();
  tensor(0) = 5;
  return load(reinterpret_cast<const void*>(tensor.GetPhyAddr()), index);
}

void count(long* counter) {
  __atomic_fetch_add(counter, 3, __ATOMIC_RELAXED);
  __atomic_fetch_sub(counter, 1, __ATOMIC_ACQ_REL);
  long seen = __atomic_load_n(counter, __ATOMIC_ACQUIRE);
  while (!__atomic_compare_exchange_n(counter, &seen, seen + 1, true, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
  }
}

}  // namespace tilecast_sim::test::instrumented
