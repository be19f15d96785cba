// What a core announces as it runs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/arch/architecture.h"
#include "sim/arch/register_work.h"
#include "sim/device/machine/memory.h"
#include "sim/device/machine/range_map.h"
#include "tilecast_sim/base.h"

namespace tilecast_sim {

constexpr std::size_t index_of(Pipe pipe) { return static_cast<std::size_t>(pipe); }

/// "S", "V", "MTE2" or "MTE3".
std::string_view name_of(Pipe pipe);

/// As in "MTE2_V".
std::string name_of(Route route);

enum class Space : std::uint8_t { ub, gm };
enum class Mode : std::uint8_t { read, write, atomic };

/// "reads", "writes" or "updates".
std::string_view verb_for(Mode mode);

/// The bytes that an instruction touches through one of its operands. Make one with `Core::access`.
struct Access {
  const char* name;  ///< The operand's, such as "src0".
  Space space;
  Mode mode;
  std::span<const Bursts> bursts;
  Range hull;
  Range allowed;  ///< The buffer, or the allocation with its padding. Empty if there is neither.
  Local tensor;   ///< In UB.
  const Allocation* allocation = nullptr;  ///< In GM.
  std::uint32_t alignment = 1;             ///< What the tensor's address must be a multiple of.
  bool bypass_l2 = false;
  bool is_uncached = false;        ///< The scalar unit passes by its cache.
  std::uint32_t block_stride = 1;  ///< For a vector instruction, in blocks, as is the next.
  std::uint32_t repeat_stride = 8;
  std::uint32_t ub_bytes = 0;  ///< In UB: the size of all of it.
  /// In a vector function: the load or store that makes it, and its line.
  const char* call = nullptr;
  Site site = {};

  bool writes() const { return mode != Mode::read; }

  /// Leaves out what is not allowed, so that one fault does not set off every check.
  template <class Visit>
  void for_each_range(const Visit& visit) const {
    for (const Bursts& some : bursts) some.for_each(allowed, visit);
  }
};

/// Each of `count` elements of `to` depends on the matching element of `from`. Addresses and widths
/// count bits, since a mask has one for each element.
struct Flow {
  const Access* to;
  std::uint64_t to_address;
  std::uint64_t to_width;
  const Access* from;  ///< Null for filler, whose value nothing promises.
  std::uint64_t from_address;
  std::uint64_t from_width;
  std::uint64_t count;
  /// If set, the flow counts only where the matching bits from `unless_address` are undefined too.
  const Access* unless_defined = nullptr;
  std::uint64_t unless_address = 0;
};

/// Which results depend on which inputs. It is asked only if some input is undefined, before the
/// instruction runs. Results without a flow are defined.
class Dependences {
 public:
  virtual void list(std::vector<Flow>& flows) const = 0;

 protected:
  ~Dependences() = default;
};

/// Makes Dependences from a lambda that takes `std::vector<Flow>&`.
template <class List>
class FlowsBy final : public Dependences {
 public:
  explicit FlowsBy(List list) : list_(list) {}
  void list(std::vector<Flow>& flows) const override { list_(flows); }

 private:
  List list_;
};

/// One loop of an NDDMA copy, without its padding. The strides count elements.
struct CopyAxis {
  std::uint64_t size;
  std::uint64_t source_stride;
  std::uint64_t destination_stride;
};

struct Instruction {
  const char* name;
  Site site;
  Pipe pipe;
  Family family;
  std::span<const Access> accesses;
  const Dependences* dependences = nullptr;
  std::uint64_t repeats = 0;   ///< On the vector pipe.
  std::uint64_t elements = 0;  ///< Likewise, in all repeats together.
  /// For a library routine: about how many instructions of this size it stands for.
  std::uint32_t passes = 1;
  bool counter_mode = false;
  bool writes_filler = false;      ///< Some flow has no source.
  bool through_pointer = false;    ///< A load or store through a raw pointer, with no tensor.
  bool escapes_auto_sync = false;  ///< The vendor's header does not name its pipe to the compiler.
  /// For NDDMA, the innermost first. Its accesses name each byte once, however often it is read.
  std::span<const CopyAxis> axes = {};
  std::uint32_t element_bytes = 0;  ///< For NDDMA, whose `elements` are all that it writes.
  /// Of a vector function, if the core `records_steps`.
  std::span<const RegisterStep> steps = {};
  bool keeps_validity = false;  ///< It has told the core's Validity of its results itself.

  const char* name_for(const Access& access) const {
    return access.call != nullptr ? access.call : name;
  }
  Site site_for(const Access& access) const { return access.call != nullptr ? access.site : site; }
};

/// What the scalar pipe has done so far besides the calls that a core announces.
struct ScalarWork {
  std::uint64_t operations = 0;  ///< Of the kernel's own code, as `tilecast cc` counts them.
  std::uint64_t queue_calls = 0;
};

/// The registers that say which lanes a vector instruction works on.
enum class MaskRegister : std::uint8_t { bits, mode };

/// Something that orders pipes.
struct Sync {
  enum class Kind : std::uint8_t {
    set,
    wait,
    barrier,   ///< On the pipe `route.from`.
    drain,     ///< A barrier on all pipes.
    inserted,  ///< By auto-sync: a set and its wait, or within one pipe a barrier.
    /// `route.to` waits for the last unlock of the Mutex `id`, which `route.from` made. The two are
    /// the same pipe if there is nothing to wait for.
    lock,
    unlock,  ///< On the pipe `route.from`, when its earlier work ends.
  };

  Kind kind;
  Route route;
  int id;
  const char* name;  ///< Of the call, such as "EnQue".
  Site site;
  bool enqueues = false;  ///< A set that hands a tensor to a queue.
};

/// An access that nothing orders after an earlier one to the same bytes, on the same core.
struct Hazard {
  const Instruction* instruction;
  const Access* access;
  Range bytes;
  Pipe earlier_pipe;
  bool earlier_writes;
  const char* earlier_name;
  Site earlier_site;
  bool earlier_through_pointer;
  bool changes_nothing = false;  ///< It writes the values that are there, so any order will do.
};

}  // namespace tilecast_sim
