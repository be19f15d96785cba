// Compiles every form of every operator for every type and instruction set.
#include "api/cpu_kernels.h"

#include <array>

#include "api/instruction_set.h"
#include "cpu/targets.h"
#include "ops/list.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "api/cpu_kernels.cpp"
#include <hwy/foreach_target.h>  // Includes this file once per instruction set.

#include <hwy/highway.h>

#include "cpu/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tilecast::cpu::HWY_NAMESPACE {

template <class... Formulas>
const KernelSet& find_form(formula::Forms<Formulas...> /*forms*/, int form, DType dtype) {
  static constexpr std::array kForms = {kKernelsByType<Formulas>.data()...};
  return kForms[form][index_of(dtype)];
}

template <class Op>
const KernelSet& find_in(int form, DType dtype) {
  return find_form(typename Op::Forms{}, form, dtype);
}

template <class... Ops>
const KernelSet& find_operator(ops::List<Ops...> /*list*/, const Call& call) {
  static constexpr std::array kFinders = {&find_in<Ops>...};
  return kFinders[call.op().index](call.form(), call.dtype());
}

const KernelSet* find_kernels(const Call& call) { return &find_operator(ops::All{}, call); }

std::int64_t current_target() { return HWY_TARGET; }

}  // namespace tilecast::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tilecast {
namespace cpu {

HWY_EXPORT(find_kernels);
HWY_EXPORT(current_target);

}  // namespace cpu

const cpu::KernelSet& cpu_kernels(const Call& call) {
  using namespace cpu;
  return *HWY_DYNAMIC_DISPATCH(find_kernels)(call);
}

std::string instruction_set() {
  using namespace cpu;
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(current_target)());
}

std::vector<std::int64_t> runnable_targets() { return hwy::SupportedAndGeneratedTargets(); }

}  // namespace tilecast
#endif
