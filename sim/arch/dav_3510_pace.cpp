// The timing data of Ascend 950. It is not in the table's header, since no kernel needs it.
//
// The sources:
//   rates     the tables of peak rates and of dual issue in the vendor's asc-devkit
//   copy      that repository's sample data_copy, measured on 64 cores at 1.65 GHz
//   trait     its sample trait
//   gelu      its sample gelu_high_performance
//   pto       the model of vector functions in the vendor's pto-isa
//   ptoas     the manual of PTOAS
//   autofuse  the cost model in the vendor's graph-autofusion
// ASSUMED marks a value that no source gives.
#include <algorithm>

#include "sim/arch/dav_3510.h"
#include "sim/arch/register_work.h"

namespace tilecast_sim::dav_3510 {
namespace {

/// The cycles are those of rates, halved where two units share the work. The latencies are pto's,
/// until the result is forwarded.
WorkCost native_cost(Work work, int element_bytes, const Pace& pace) {
  switch (work) {
    case Work::load:
      return {Unit::load, pace.load_cycles, 6};
    case Work::load_wide:
    case Work::load_strided:
      return {Unit::load, 2 * pace.load_cycles, 7};
    case Work::gather:  // The latencies of this and of Scatter are ptoas's.
      return {Unit::load, pace.gather_cycles, 24};
    case Work::store:
      return {Unit::store, 1, 9};
    case Work::store_wide:
    case Work::store_strided:
      return {Unit::store, 2, 10};
    case Work::scatter:
      return {Unit::store, pace.gather_cycles, 17};
    case Work::add:
    case Work::cast_float:
      return {Unit::arithmetic, 0.5, 3};
    case Work::multiply:
      return {Unit::arithmetic, 0.5, 4};
    case Work::divide:
      return element_bytes == 2 ? WorkCost{Unit::special, 4, 18} : WorkCost{Unit::special, 2, 13.5};
    case Work::integer:  // ASSUMED to take as long as a cast, as is the next.
    case Work::shuffle:
    case Work::cast:
      return {Unit::arithmetic, 1, 4};
    case Work::simple:
    case Work::mask:
      return {Unit::arithmetic, 0.5, 2};
    case Work::reduce_sum:
      return {Unit::arithmetic, 1, 19};
    case Work::reduce_extreme:
      return {Unit::arithmetic, 1, 13};
    case Work::permute:  // The latency is ASSUMED.
      return {Unit::arithmetic, 4, 13};
    case Work::emulated:  // ASSUMED to be a tenth of the routine for 64 bits.
      return {Unit::arithmetic, 30, 30};
    case Work::barrier:
      break;
  }
  return {Unit::arithmetic, 0, 0};
}

WorkCost work_cost(const RegisterStep& step, const Pace& pace) {
  const bool is_wide = step.element_bytes == 8;
  const bool is_pair = step.registers == 2;
  if (is_wide && (step.work == Work::emulated || step.work == Work::divide))
    return {Unit::arithmetic, is_pair ? 387.0 : 289.0, 0};  // trait
  WorkCost cost = native_cost(step.work, step.element_bytes, pace);
  const bool computes = cost.unit == Unit::arithmetic && step.work != Work::mask;
  // 64 bits take an instruction for each half. In one register, the halves are ASSUMED to need two
  // more to be parted and joined.
  const int halves = is_wide && computes ? (is_pair ? 2 : 4) : step.registers;
  const int instructions = std::max<int>({1, step.passes, halves});
  cost.cycles *= instructions;
  if (computes) cost.latency *= instructions;
  return cost;
}

}  // namespace

Pace pace() {
  // What is not set here is ASSUMED to be as on Atlas A2.
  Pace it = dav_2201::pace();
  it.launch_us = 1.2;  // What cann-samples' Gelu and Softmax spend outside their cores.
  it.vector = nullptr;
  it.counter_mode_cycles = 0;
  it.work = work_cost;
  it.function_call_cycles = 12;  // gelu: what the scalar pipe spends on each further call.
  it.inner_loop_cycles = 7;      // pto
  it.gather_cycles = 4.5;        // ASSUMED: between the 2 of rates and the 10 of ptoas.

  it.longest_piece_bytes = 128;  // The guide.
  it.l2_bandwidth = 5.2e6;       // copy
  it.hbm_bandwidth = 1.6e6;      // copy
  it.nddma_call_cycles = 419;    // autofuse
  it.nddma_share = 0.76;         // autofuse: its rate for NDDMA over that for a plain copy.

  it.function_start_cycles = 22;  // Makes up pto's 35 with the latencies of a load and an Add.
  it.window = 58;                 // pto
  it.core_bytes_per_cycle = 128;  // ASSUMED. trait shows that it is at least about 70.
  it.l2_latency_us = 0.25;        // ASSUMED.
  it.same_line_us = 0.01;         // ASSUMED. copy shows that it is small.

  // bench/calibration/fit.py prints the rest. The two errors are rounded up.
  it.dma_call_cycles = 37.8;
  it.hbm_latency_us = 0.391;
  it.small_call_penalty = 0.208;
  it.turnaround_penalty = 0.459;
  it.load_cycles = 1.03;
  it.steps_per_cycle = 2.24;
  it.forwarding_cycles = 1.33;
  it.median_error = 0.13;
  it.ninth_decile_error = 0.41;
  return it;
}

}  // namespace tilecast_sim::dav_3510
