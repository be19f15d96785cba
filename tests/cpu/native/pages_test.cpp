// The memory that holds generated code.
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <sstream>
#include <string>

#include "cpu/loop/builder.h"
#include "cpu/native/native.h"

namespace tilecast::cpu {
namespace {

/// The bytes of this process that have no file and these permissions.
std::uint64_t mapped_bytes(const std::string& wanted) {
  std::ifstream maps("/proc/self/maps");
  std::uint64_t total = 0;
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    std::uint64_t begin = 0, end = 0, inode = 0;
    char dash = 0;
    std::string permissions, offset, device;
    fields >> std::hex >> begin >> dash >> end >> permissions >> offset >> device >> inode;
    if (permissions == wanted && inode == 0) total += end - begin;
  }
  return total;
}

Code doubling() {
  Builder builder;
  const Value result = builder.emit(Op::load, Lane::f32, {}, 1) * 2.0;
  return builder.finish({&result, 1});
}

TEST(NativeMemory, IsNeverWritableAndGoesWithTheLoop) {
  const std::uint64_t before = mapped_bytes("r-xp");
  auto loop = generate(doubling(), {}, VectorWidth::avx2);
  EXPECT_GT(mapped_bytes("r-xp"), before);
  EXPECT_EQ(mapped_bytes("rwxp"), 0);
  loop.reset();
  EXPECT_EQ(mapped_bytes("r-xp"), before);
}

/// From now on, this process cannot ask for memory that has all of `protection`.
bool forbid(std::uint32_t protection) {
  std::array<sock_filter, 8> steps = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, protection),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, protection, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter = {steps.size(), steps.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

enum Outcome { crashed, generated, refused, cannot_forbid };

/// In a child process, since a ban cannot be lifted.
int generate_without(std::uint32_t protection) {
  const pid_t child = fork();
  if (child == 0) {
    if (!forbid(protection)) _exit(cannot_forbid);
    _exit(generate(doubling(), {}, VectorWidth::avx2) ? generated : refused);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : crashed;
}

TEST(NativeMemory, IsNotWritableAndExecutableEvenBriefly) {
  const int outcome = generate_without(PROT_WRITE | PROT_EXEC);
  if (outcome == cannot_forbid) GTEST_SKIP() << "this system has no seccomp";
  EXPECT_EQ(outcome, generated);
}

TEST(NativeMemory, MayBeRefused) {
  const int outcome = generate_without(PROT_EXEC);
  if (outcome == cannot_forbid) GTEST_SKIP() << "this system has no seccomp";
  EXPECT_EQ(outcome, refused);
}

}  // namespace
}  // namespace tilecast::cpu
