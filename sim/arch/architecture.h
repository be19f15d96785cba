// What a table says of its architecture. Kernels include this, so it is C++14.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace tilecast_sim {

enum class Type : uint8_t {
  other,
  boolean,
  i4,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  bf16,
  f32,
  f64,
  // Only Ascend 950 has the rest.
  f8_e4m3,
  f8_e5m2,
  f8_e8m0,
  hif8,
  f4_e2m1,  ///< Kernels name this and the next by pairs, which fill a byte.
  f4_e1m2,
  c32,  ///< Complex, of two halves.
  c64
};

/// Instructions that the hardware runs at the same pace.
enum class Family : uint8_t {
  scalar,
  dma,
  add,
  multiply,
  maximum,
  logic,
  with_scalar,
  unary,
  shift,
  multiply_add,
  add_product,  ///< Of two tensors, to the result.
  divide,
  transcendental,
  cast,
  move,
  compare,
  select,
  brcb,
  gather_mask,
  gather,
  gather_blocks,
  reduce,
  transpose,
  routine,          ///< The average instruction inside a mathematical routine of the library.
  vector_function,  ///< All of one function of the register API.
  nddma
};

/// In cycles.
struct VectorCost {
  double fixed;
  double per_repeat;
  double per_element = 0;  ///< The slower of the two rates counts.
};

/// What works side by side inside a vector function. `special` does Div, Exp, Ln and Sqrt.
enum class Unit : uint8_t { load, store, arithmetic, special };
constexpr size_t kUnits = 4;

/// Of one step of a vector function, in cycles.
struct WorkCost {
  Unit unit;
  double cycles;   ///< For which it takes the unit.
  double latency;  ///< Until another step can use its result.
};

struct RegisterStep;

/// Bandwidths are in bytes per microsecond.
struct Pace {
  double launch_us;
  double core_start_us;
  double next_block_us;
  double meeting_us;

  double issue_cycles;  ///< For any scalar instruction but a load: a call, a store or arithmetic.
  double counter_mode_cycles;
  double queue_call_cycles;
  double scalar_load_cycles;
  VectorCost (*vector)(Family family);

  /// Only where every vector call is a vector function. Then `vector` is null.
  WorkCost (*work)(const RegisterStep& step, const Pace& pace);
  double function_call_cycles;   ///< Of the scalar pipe.
  double function_start_cycles;  ///< To start a function and to drain it.
  double steps_per_cycle;        ///< That enter the window.
  double window;                 ///< How many steps can wait for their sources at once.
  double forwarding_cycles;      ///< Added to every latency.
  double inner_loop_cycles;      ///< The least time for all turns of an inner loop.
  double load_cycles;
  double gather_cycles;

  double dma_call_cycles;
  double dma_burst_cycles;
  double core_bytes_per_cycle;
  double nddma_call_cycles;
  double nddma_share;            ///< Of `core_bytes_per_cycle`, at which NDDMA fills UB.
  uint64_t longest_piece_bytes;  ///< A burst moves whole aligned pieces of 128 bytes up to this.
  double l2_bandwidth;
  double hbm_bandwidth;
  double l2_latency_us;
  double hbm_latency_us;
  double full_call_bytes;
  double small_call_penalty;
  double worst_alignment;
  double turnaround_penalty;
  double turnaround_window_bytes;
  double same_line_us;

  /// Of the modelled times of kernels that were left out of the fit, as fractions.
  double median_error;
  double ninth_decile_error;
};

struct Chip {
  const char* name;  ///< As `aclrtGetSocName` gives it.
  int vector_cores;
  int megahertz;
  int l2_mib;
  int hbm_gib;
  int extra_vector_cores = 0;  ///< Beside the AI Cores of Ascend 310P. No kernel runs on them here.
  /// `ddr_rate` in its platform file. The bandwidth of HBM is the default chip's, scaled by this.
  int memory_rate = 0;
};

/// A view of an array in a table.
template <class T>
class Listing {
 public:
  constexpr Listing() = default;
  template <size_t Count>
  constexpr explicit Listing(const T (&items)[Count]) : begin_(items), end_(items + Count) {}

  constexpr const T* begin() const { return begin_; }
  constexpr const T* end() const { return end_; }

 private:
  const T* begin_ = nullptr;
  const T* end_ = nullptr;
};

/// Neighbouring blocks of UB lie in neighbouring groups. A group has one bank in each row.
struct Banks {
  uint32_t groups;
  uint32_t row_bytes;
};

/// The memories of a Cube core. Host code can ask for their sizes in bytes, but none is simulated.
struct CubeMemories {
  uint32_t l0_a, l0_b, l0_c, l1, fixpipe, bias;
};

struct Architecture {
  uint32_t number;                ///< The value of `__NPU_ARCH__`.
  const char* name;               ///< As `--npu-arch` takes it.
  const char* core_name;          ///< As `--cce-aicore-arch` takes it, without "-vec".
  const char* products;           ///< What messages call it.
  Listing<const char*> macros;    ///< What the compiler defines.
  Listing<const char*> families;  ///< As `AddConfig` takes them, the preferred one first.
  Listing<const char*> folders;   ///< Where an operator project keeps its code for these chips.
  const char* short_soc_version;
  int soc_version;      ///< A `platform_ascendc::SocVersion`.
  Listing<Chip> chips;  ///< The first is the default.
  int vector_cores_per_cube;

  uint32_t ub_bytes;
  uint32_t scratch_begin;  ///< From here on, instructions such as `Select` keep temporaries in UB.
  uint32_t scratch_bytes;
  uint32_t kept_back_bytes;  ///< Of UB and of L1. The vendor's runtime passes messages there.
  uint32_t system_workspace_bytes;
  CubeMemories cube;

  /// A bit for each `RoundMode` that `Cast` has for the pair.
  unsigned (*cast_modes)(Type from, Type to);
  bool scales_int32_to_half;           ///< `Cast` multiplies by the factor of `SetDeqScale`.
  bool orders_integers;                ///< If not, integers are compared only with EQ.
  bool compares_any_count;             ///< If not, a comparison takes only whole repeats.
  Listing<const char*> lacking_calls;  ///< By the names that findings give them.

  /// Every vector call is a vector function. The hardware runs one after another, and none keeps
  /// temporaries in the kernel's part of UB.
  bool has_vector_registers;
  int mutex_ids;  ///< That a kernel may use. If there are any, queues take them and no event ids.

  Banks banks;     ///< Not for vector registers, where only strided accesses are followed.
  Pace (*pace)();  ///< Null without timing data. Then no time is modelled.
};

}  // namespace tilecast_sim
