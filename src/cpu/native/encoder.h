// Writes the bytes of one vector instruction, with Xbyak.
#pragma once

#include <xbyak/xbyak.h>

#include "cpu/native/allocator.h"

namespace tilecast::cpu::native {

/// Keeps Xbyak from changing the protection of pages.
struct PlainMemory {
  struct : Xbyak::Allocator {
    bool useProtect() const override { return false; }
  } allocator;
};

/// The code is written to ordinary memory, and must work wherever it is copied to.
class Encoder : private PlainMemory, protected Xbyak::CodeGenerator {
 protected:
  explicit Encoder(int vector_bytes)
      : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow, &allocator),
        vector_bytes_(vector_bytes) {}

  /// May write instructions that put an address in rax.
  virtual Xbyak::Address address(Place place) = 0;

  /// Anything but a call. Uses rax and k1.
  void encode(const Placed& placed);

  /// Clears the zero flag if any bit of the register is set.
  void test_any(int reg);

  int vector_bytes() const { return vector_bytes_; }

  /// The least form of a register that has `bytes`.
  static Xbyak::Xmm vector(int reg, int bytes);
  Xbyak::Xmm vector(int reg) const { return vector(reg, vector_bytes_); }

 private:
  bool is_avx512() const { return vector_bytes_ == kMostVectorBytes; }

  void load(int reg, const Xbyak::Address& from, int bytes);
  void store(const Xbyak::Address& to, int reg, int bytes);
  void broadcast(const Xbyak::Xmm& result, const Xbyak::Address& from, int bytes);
  void compute(const Placed& placed, const Xbyak::Operand& last);
  void compare(const Placed& placed, const Xbyak::Operand& b);
  void blend(const Placed& placed, const Xbyak::Operand& yes);
  void fuse(const Placed& placed, const Xbyak::Operand& last);
  void change_size(const Placed& placed, const Xbyak::Operand& last);

  int vector_bytes_;
};

}  // namespace tilecast::cpu::native
