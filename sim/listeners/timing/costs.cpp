// The table for Atlas A2/A3, whose chips differ here only in clock and size of L2.
//
// Sources:
//   guide   the programming guide and the table of peak vector rates in the vendor's asc-devkit
//   add     that repository's sample add_high_performance, measured on 48 cores at 1.85 GHz
//   copy    its sample data_copy
//   pto     the cost model in the vendor's pto-isa
// FITTED marks a value chosen to match those samples, and ASSUMED one that no source gives.
#include "sim/listeners/timing/costs.h"

namespace tilecast_sim::timing {
namespace {

/// The fixed parts are pto's. The rates are the guide's peaks, which bank conflicts then lower.
VectorCost vector_cost(Family family) {
  switch (family) {
    case Family::multiply:
    case Family::multiply_add:  // ASSUMED to start like Mul.
      return {25, 1};
    case Family::maximum:
      return {23, 1};
    case Family::logic:
      return {20, 1};
    case Family::with_scalar:
    case Family::shift:  // ASSUMED to start like Muls.
      return {26, 1};
    case Family::unary:
      return {29, 1};
    case Family::divide:          // The rate is pto's too.
    case Family::transcendental:  // ASSUMED to be like Div.
      return {31, 4};
    case Family::cast:
    case Family::select:
      return {27, 1};
    case Family::compare:
      return {36, 1};
    case Family::brcb:
      return {18, 1};
    case Family::gather_mask:
      return {34, 2};
    case Family::gather:
      return {26, 0};  // It goes by elements.
    case Family::reduce:
      return {46, 7};
    case Family::transpose:
      return {24, 2};  // A repeat is 512 bytes. The start is ASSUMED.
    default:
      return {24, 1};  // Add, Duplicate and Copy.
  }
}

}  // namespace

Costs costs_of(const Chip& chip) {
  return {
      .cycle_us = 1.0 / chip.megahertz,
      .l2_bytes = static_cast<std::uint64_t>(chip.l2_mib) << 20,

      .launch_us = 3,         // ASSUMED. add spends 2.5 to 9.5 outside its 48 cores.
      .core_start_us = 0.01,  // ASSUMED. guide: a launch costs more with each core.
      .next_block_us = 0.46,  // ASSUMED to be what add spends outside a lone core.
      .meeting_us = 1,        // ASSUMED.

      .issue_cycles = 1,                 // add: 26 scalar cycles for 12 calls, one of them counted.
      .counter_mode_cycles = 16,         // pto, for binary calls. ASSUMED for the rest.
      .scalar_access_cycles = 34.0 / 3,  // add: 34 for three in UB. ASSUMED for cached GM.
      .gathered_per_cycle = 5,           // guide
      .vector = vector_cost,

      .dma_call_cycles = 21,               // copy, with one 128-byte burst in a call
      .dma_burst_cycles = 4,               // ASSUMED. copy shows that it is at most 8.
      .core_bandwidth = 265e3,             // pto: 247 GiB/s. ASSUMED for stores.
      .l2_bandwidth = 5.2e6,               // copy
      .hbm_bandwidth = 1.45e6,             // add and copy, in pure reads. ASSUMED for every chip.
      .l2_latency_us = 0.12,               // pto gives 0.115, and a lone core's store in add 0.129.
      .hbm_latency_us = 0.315,             // add: a lone core loads 16 KiB in 0.38.
      .full_call_bytes = 16 << 10,         // guide
      .small_call_penalty = 0.3,           // FITTED to the 8 KiB calls of add and copy.
      .worst_alignment = 0.7,              // guide: the least share of the bandwidth that is left.
      .turnaround_penalty = 0.65,          // FITTED to add with double buffering.
      .turnaround_window_bytes = 4 << 20,  // ASSUMED.
      .same_line_us = 0.009,  // copy: what a call loses when all cores read in the same order.
  };
}

}  // namespace tilecast_sim::timing
