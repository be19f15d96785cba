#include "cpu/native/assembler.h"

#include <algorithm>
#include <cstddef>
#include <deque>
#include <span>

#include "cpu/native/allocator.h"
#include "cpu/native/encoder.h"
#include "cpu/native/passes.h"
#include "cpu/native/scalar_call.h"
#include "cpu/native/schedule.h"
#include "cpu/native/selector.h"

namespace tilecast::cpu::native {
namespace {

using Xbyak::Address;
using Xbyak::Label;
using Xbyak::Operand;
using Xbyak::Reg64;

/// For the rows of the streams. All but the first two must be saved. Further streams use the frame.
constexpr std::array kRowRegisters = {Operand::R10, Operand::R11, Operand::RBX, Operand::RBP,
                                      Operand::R12, Operand::R13, Operand::R14, Operand::R15};
constexpr int kUnsavedRowRegisters = 2;

constexpr std::array kCallerSaved = {Operand::RCX, Operand::RDX, Operand::RSI, Operand::RDI,
                                     Operand::R8,  Operand::R9,  Operand::R10, Operand::R11};

/// If more instructions than this run for each row, a few jumps do not show.
constexpr std::size_t kLongestCopiedRow = 24;

constexpr std::uint32_t kEndBranch = 0xFA1E0FF3;  // endbr64, which marks an indirect call's target.

struct StreamUse {
  int stream;
  int lane_bytes;
  bool is_prefetched;
};

/// Held streams come last, since they gain least from a register.
std::vector<StreamUse> streams_of(const Code& code, const LoopKind& kind) {
  std::vector<StreamUse> uses;
  const auto outputs = static_cast<int>(code.outputs.size());
  for (int i = 0; i < outputs; ++i) {
    uses.push_back({i, bytes_of(code.instructions[code.outputs[i]].lane), false});
  }
  for (const Op op : {Op::load, Op::hold}) {
    for (const Instruction& instruction : code.instructions) {
      const auto stream = static_cast<int>(instruction.immediate);
      if (instruction.op != op || std::ranges::count(uses, stream, &StreamUse::stream) > 0)
        continue;
      const bool is_prefetched = op == Op::load && (kind.prefetched >> (stream - outputs) & 1) != 0;
      uses.push_back({stream, bytes_of(instruction.lane), is_prefetched});
    }
  }
  return uses;
}

class Assembler final : Encoder {
 public:
  Assembler(const Code& code, const LoopKind& kind, const Graph& graph, const RowPlan& plan,
            const Routine& routine)
      : Encoder(graph.vector_bytes()),
        code_(code),
        graph_(graph),
        plan_(plan),
        routine_(routine),
        streams_(streams_of(code, kind)),
        passes_(plan.passes.size()) {
    setDefaultJmpNEAR(true);
    for (std::size_t i = 0; i < streams_.size(); ++i)
      rank_[streams_[i].stream] = static_cast<int>(i);
  }

  Image run() {
    L(pool_);
    write_data(graph_.pool());
    // Clang's sanitizer reads the bytes in front of a function that it calls.
    write_data(std::array<std::byte, kLineBytes>{});
    pad_to(kLineBytes);
    const std::size_t entry = getSize();
    write_entry();
    write_rows();
    write_calls();
    ready();
    const auto bytes = std::as_bytes(std::span(getCode(), getSize()));
    return {{bytes.begin(), bytes.end()}, entry, frame_offset(static_cast<int>(streams_.size()))};
  }

 private:
  struct Call {
    CallSite site;
    Label start;
    Label back;
  };

  int row_registers() const {
    return static_cast<int>(std::min(streams_.size(), kRowRegisters.size()));
  }

  std::size_t frame_offset(int rank) const {
    return routine_.frame_bytes + sizeof(void*) * (rank - row_registers());
  }

  Address field(int stream, std::size_t offset) const {
    return qword[block_ + offsetof(Block, streams) + stream * sizeof(Stream) + offset];
  }

  Reg64 row_of(int stream) {
    const int rank = rank_[stream];
    if (rank < row_registers()) return Reg64(kRowRegisters[rank]);
    mov(rax, qword[frame_ + frame_offset(rank)]);
    return rax;
  }

  Address address(Place place) override {
    switch (place.kind) {
      case Place::Kind::frame:
        return ptr[frame_ + place.offset];
      case Place::Kind::pool:
        return ptr[rip + pool_ + place.offset];
      case Place::Kind::uniform:
        mov(rax, qword[block_ + offsetof(Block, uniforms)]);
        return ptr[rax + place.index * sizeof(*Block::uniforms)];
      case Place::Kind::row_start:
        return ptr[row_of(place.index)];
      default:
        const Reg64& element = place.kind == Place::Kind::cursor ? cursor_ : count_;
        const int scale = streams_[rank_[place.index]].lane_bytes;
        return ptr[row_of(place.index) + element * scale + place.offset];
    }
  }

  void write_data(std::span<const std::byte> bytes) {
    for (const std::byte value : bytes) db(std::to_integer<int>(value));
  }

  void pad_to(std::size_t alignment) { nop((alignment - getSize() % alignment) % alignment); }

  void write(const Sequence& sequence) {
    for (const Placed& placed : sequence) {
      if (placed.mnemonic == Mnemonic::call) {
        write_call(placed);
      } else {
        encode(placed);
      }
    }
  }

  void write_entry() {
    dd(kEndBranch);
    for (int i = kUnsavedRowRegisters; i < row_registers(); ++i) push(Reg64(kRowRegisters[i]));
    mov(count_, qword[block_ + offsetof(Block, count)]);
    mov(rows_, qword[block_ + offsetof(Block, rows)]);
    for (int rank = 0; rank < std::ssize(streams_); ++rank) {
      const bool in_frame = rank >= row_registers();
      mov(in_frame ? rax : Reg64(kRowRegisters[rank]),
          field(streams_[rank].stream, offsetof(Stream, data)));
      if (in_frame) mov(qword[frame_ + frame_offset(rank)], rax);
    }
    write(routine_.entry);
  }

  void write_exit() {
    vzeroupper();
    for (int i = row_registers(); i-- > kUnsavedRowRegisters;) pop(Reg64(kRowRegisters[i]));
    ret();
  }

  /// Sets the zero flag after the last row.
  void write_next_row() {
    for (int rank = 0; rank < std::ssize(streams_); ++rank) {
      const Address step = field(streams_[rank].stream, offsetof(Stream, row_step));
      if (rank < row_registers()) {
        add(Reg64(kRowRegisters[rank]), step);
      } else {
        mov(rax, step);
        add(qword[frame_ + frame_offset(rank)], rax);
      }
    }
    sub(rows_, 1);
  }

  /// Every row of a call takes the same branches, so they are predicted well.
  void write_rows() {
    const int most = plan_.passes[0].elements;
    Label row, rest;
    mov(repeated_end_, count_);
    and_(repeated_end_, -most);
    L(row);
    write(routine_.row);
    xor_(cursor_.cvt32(), cursor_.cvt32());
    test(repeated_end_, repeated_end_);
    jz(rest);
    L(passes_[0]);
    write_pass(0);
    add(cursor_, most);
    cmp(cursor_, repeated_end_);
    jb(passes_[0]);
    cmp(cursor_, count_);
    jne(rest);
    L(row_done_);
    write_next_row();
    jnz(row);
    L(exit_);
    write_exit();
    L(rest);
    write_choice_after(0);
    for (std::size_t i = 1; i < passes_.size(); ++i) write_shorter_pass(i);
  }

  /// Jumps to the first later pass that suits what is left of the row.
  void write_choice_after(std::size_t index) {
    while (++index < passes_.size()) {
      const auto [kind, elements] = plan_.passes[index];
      if (kind == Pass::Kind::exact) {
        lea(rax, ptr[cursor_ + elements]);
        cmp(rax, count_);
        je(passes_[index]);
      } else {
        test(count_.cvt32(), kind == Pass::Kind::once ? elements : elements / 2);
        jnz(passes_[index]);
      }
    }
    jmp(row_done_);
  }

  /// If one pass does a whole row, it goes straight on to the next row, with only one jump.
  void write_shorter_pass(std::size_t index) {
    const auto [kind, elements] = plan_.passes[index];
    Label again;
    const bool loops = routine_.row.size() <= kLongestCopiedRow;
    if (loops) {
      L(again);
      write_next_row();
      jz(exit_);
      write(routine_.row);
    }
    L(passes_[index]);
    write_pass(index);
    if (loops) {
      cmp(count_, elements);
      jbe(again);
    }
    if (kind != Pass::Kind::once) return jmp(row_done_);
    add(cursor_, elements);
    cmp(cursor_, count_);
    je(row_done_);
    write_choice_after(index);
  }

  void write_pass(std::size_t index) {
    for (const StreamUse& use : streams_) {
      if (!use.is_prefetched) continue;
      const Reg64 row = row_of(use.stream);
      if (row != rax) mov(rax, row);
      add(rax, field(use.stream, offsetof(Stream, ahead)));
      const int bytes = plan_.passes[index].elements * use.lane_bytes;
      for (int offset = 0; offset < bytes; offset += kLineBytes) {
        prefetcht0(ptr[rax + cursor_ * use.lane_bytes + offset]);
      }
    }
    write(routine_.passes[index]);
  }

  void write_call(const Placed& placed) {
    const auto offset = [&](Place place) { return place.index * vector_bytes(); };
    Call& added = calls_.emplace_back();
    added.site = {code_.functions[placed.immediate],
                  offset(placed.operands[0]),
                  offset(placed.operands[1]),
                  offset(placed.operands[2]),
                  offset(placed.result),
                  placed.bytes,
                  placed.lanes};
    test_any(placed.operands[0].index);
    jnz(added.start);
    L(added.back);
  }

  void write_calls() {
    if (calls_.empty()) return;
    Label bridge;
    L(bridge);
    write_bridge();
    for (Call& each : calls_) {
      Label site;
      pad_to(alignof(CallSite));
      L(site);
      write_data(std::as_bytes(std::span(&each.site, 1)));
      L(each.start);
      lea(rax, ptr[rip + site]);
      call(bridge);
      jmp(each.back);
    }
  }

  /// Runs the CallSite at rax on a copy of the vector registers, and keeps all other registers.
  void write_bridge() {
    const int registers = register_count(vector_bytes());
    for (const auto reg : kCallerSaved) push(Reg64(reg));
    push(rbp);
    mov(rbp, rsp);
    sub(rsp, registers * vector_bytes());
    and_(rsp, -kLineBytes);
    for (int i = 0; i < registers; ++i) vmovaps(ptr[rsp + i * vector_bytes()], vector(i));
    vzeroupper();
    mov(rdi, rax);
    mov(rsi, rsp);
    mov(rax, reinterpret_cast<std::uintptr_t>(&call_for_lanes));
    call(rax);
    for (int i = 0; i < registers; ++i) vmovaps(vector(i), ptr[rsp + i * vector_bytes()]);
    leave();
    for (std::size_t i = kCallerSaved.size(); i-- > 0;) pop(Reg64(kCallerSaved[i]));
    ret();
  }

  const Reg64 block_ = rdi;
  const Reg64 frame_ = rsi;
  const Reg64 count_ = rdx;
  const Reg64 cursor_ = rcx;  ///< In elements, like the next.
  const Reg64 repeated_end_ = r9;
  const Reg64 rows_ = r8;

  const Code& code_;
  const Graph& graph_;
  const RowPlan& plan_;
  const Routine& routine_;
  std::vector<StreamUse> streams_;
  std::array<int, kMostOperands> rank_ = {};  ///< Where each stream is in `streams_`.
  Label pool_, row_done_, exit_;
  std::deque<Label> passes_;
  std::deque<Call> calls_;
};

}  // namespace

Image assemble(const Code& code, const LoopKind& kind, int vector_bytes) {
  const RowPlan plan = plan_row(code, kind, vector_bytes);
  Graph graph(vector_bytes);
  const std::vector<NodeRange> passes = select_instructions(graph, code, plan);
  const Routine routine = allocate_registers(graph, schedule(graph, plan, passes));
  return Assembler(code, kind, graph, plan, routine).run();
}

}  // namespace tilecast::cpu::native
