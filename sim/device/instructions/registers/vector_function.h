// One run of a vector function: its accesses to UB, and the one instruction that it announces.
#pragma once

#include <vector>

#include "sim/device/instructions/registers/footprint.h"
#include "sim/device/instructions/registers/operation.h"
#include "sim/device/instructions/registers/ordering.h"
#include "sim/device/instructions/registers/unaligned_registers.h"

namespace tilecast_sim::reg {

/// Up to a register's worth of bytes on their way to UB.
struct Stored {
  const std::uint8_t* bytes;
  Bits selected;
  const Trail& trail;
  const void* owner;            ///< The register that the call names.
  bool is_second_half = false;  ///< Of a wide store, whose first half decides the buffer.
};

/// Which bytes of a load these are. Only the first ones are sure to be needed.
enum class Part : std::uint8_t { first, later, second_half };

class VectorFunction {
 public:
  /// That of this thread's core. Like `reg::enter`, it may end the block.
  static VectorFunction& of(const Call& call) {
    return *enter(call.name, call.site).vector_function;
  }

  /// Scopes nest, and only the outermost counts.
  static void open(Core& core, Site site);
  void close();

  Core& core() const { return *core_; }
  UnalignedRegisters& unaligned() { return unaligned_; }

  Trail derive(const Op& op, std::initializer_list<const Trail*> sources);
  /// As `derive`, for an operation that reads UB.
  Trail begin_load(const Op& op, std::initializer_list<const Trail*> sources = {});

  /// Where the pointer leads in UB. Reports it and ends the block, if that is not in UB.
  std::uint32_t address_of(const void* pointer, std::int64_t offset, std::uint32_t alignment,
                           const Call& call);

  /// Copies `size` bytes, at most kBytes, and gives the undefined ones among them. Their reason
  /// goes into `trail`.
  Bits read(const Call& call, std::uint32_t address, std::uint32_t size, std::uint8_t* to,
            Trail& trail, const void* owner, Part part = Part::first);
  /// Announces a read of all of `bytes`, if they need no more checks than that.
  bool read_plainly(const Call& call, Range bytes);
  void write(const Call& call, std::uint32_t address, const Stored& stored);
  void access_on_scalar_unit(std::uint32_t address, std::uint32_t size, Mode mode, Site site);

  void barrier(unsigned from, unsigned to);

  /// Some lanes of a load may go unused. After an empty mask, all of them may.
  void note_partial_use(bool is_empty = false);

  std::uint32_t squeezed_bytes = 0;
  Site latest_call;

 private:
  Ordering::Actor actor(Ordering::Kind kind, const Stream& stream, const void* owner) const;
  bool is_defined(Stream& stream, Range bytes);
  Bits find_undefined(const Stream& stream, Range bytes, Trail& trail);
  Bits find_unordered(const Call& call, Range bytes, const Ordering::Actor& loader, bool sure,
                      Trail& trail);
  void check_order(const Call& call, std::uint32_t address, const Stored& stored,
                   const Ordering::Actor& storer);
  void report(const Call& call, const Ordering::Actor& later, const Ordering::Conflict& conflict);
  void report_past_ub(const Call& call, std::uint64_t byte);

  Core* core_ = nullptr;
  Site site_;
  int depth_ = 0;
  std::uint32_t operations_ = 0;
  std::uint64_t loads_ = 0;
  std::uint32_t idle_loads_ = 0;
  std::uint64_t scalar_work_before_ = 0;
  std::vector<RegisterStep> steps_;
  std::vector<Validity::Gap> gaps_;
  Footprint footprint_;
  Ordering ordering_;
  UnalignedRegisters unaligned_;
};

}  // namespace tilecast_sim::reg
