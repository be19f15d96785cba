// A place where a source breaks one of the vendor's rules for device code.
#pragma once

#include <compare>
#include <set>
#include <string>

namespace tilecast_sim::driver {

struct Place {
  int file = 0;  ///< An index into the files of a SourceMap.
  int line = 0;

  auto operator<=>(const Place&) const = default;
};

struct Rule {
  const char* name;
  bool is_error;  ///< Only with the vendor's manual or a quoted diagnostic behind it.
  const char* fix;
  bool is_only_slow = false;  ///< A note, which never fails a build.
};

struct Finding {
  Place place;
  const Rule* rule;
  std::string message;

  /// A line breaks each rule once, however many templates and operands share it.
  bool operator<(const Finding& other) const {
    return place != other.place ? place < other.place : std::string(rule->name) < other.rule->name;
  }
};

using Findings = std::set<Finding>;

/// docs/device-rules.md gives the source of each.
namespace rule {

inline constexpr Rule kUnsignedFloat = {
    "unsigned-float-cast", true, "convert through a signed integer, such as int32_t or int64_t"};
inline constexpr Rule kDouble = {"double-precision", true,
                                 "use float, and write constants with an f, as in 0.5f"};
inline constexpr Rule kBfloat16 = {"bfloat16-cast", true,
                                   "use AscendC::ToFloat, AscendC::ToBfloat16 or the vector Cast"};
inline constexpr Rule kHostCall = {"host-function", true, "define the function with __aicore__"};
inline constexpr Rule kLibrary = {
    "standard-library", true, "use an Ascend C call, or compute the value on the host and pass it"};
inline constexpr Rule kDeviceCall = {"device-function", true,
                                     "give the host a function of its own, without __aicore__"};
inline constexpr Rule kAddressSpace = {"address-space", true,
                                       "give both pointers the same qualifier, __gm__ or __ubuf__"};
inline constexpr Rule kNarrowing = {"narrowing", true, "convert the value with static_cast"};
inline constexpr Rule kRecursion = {"recursion", true, "use a loop, or recurse in a template"};
inline constexpr Rule kVirtual = {"virtual", true, "choose the function with a template parameter"};
inline constexpr Rule kAllocation = {"dynamic-memory", true,
                                     "use an array of fixed size, or a buffer from TPipe"};
inline constexpr Rule kTypeId = {"typeid", true, "compare types with std::is_same"};
inline constexpr Rule kGlobal = {"global-variable", true,
                                 "make it constexpr, or pass it to the kernel as an argument"};
inline constexpr Rule kLaunch = {"kernel-call", true,
                                 "launch it, as in kernel<<<blocks, nullptr, stream>>>(...)"};
inline constexpr Rule kResult = {"kernel-result", true,
                                 "return void, and write results to global memory"};
inline constexpr Rule kArgument = {"kernel-argument", true,
                                   "pass numbers, pointers, or plain structs of them"};
inline constexpr Rule kUnsignedOperand = {"unsigned-operand", false, kUnsignedFloat.fix};
inline constexpr Rule kNestedKernel = {"nested-kernel", false,
                                       "move the shared code into an __aicore__ function"};
inline constexpr Rule kStatic = {"static-variable", false,
                                 "make it constexpr, or a member of the kernel's class"};
inline constexpr Rule kException = {"exception", false, "return a status, or use ascendc_assert"};
inline constexpr Rule kIndirectCall = {"function-pointer", false,
                                       "pass the function as a template argument"};
inline constexpr Rule kBuiltInName = {"built-in-name", false, "choose another name"};
inline constexpr Rule kHiddenLaunch = {"hidden-launch", false,
                                       "test the macro inside the kernel, not around its launch"};

// Of vector functions.
inline constexpr Rule kVectorArgument = {"vf-argument", true,
                                         "pass numbers and __ubuf__ pointers, by value"};
inline constexpr Rule kVectorCall = {"vf-call", true, "define the function with __simd_callee__"};
inline constexpr Rule kOutsideVector = {
    "outside-vf", true, "move the call into a __simd_vf__ function, or into a __VEC_SCOPE__ block"};
inline constexpr Rule kVectorBreak = {"vf-break", true,
                                      "work out the number of turns before the loop"};
inline constexpr Rule kLoopChange = {"vf-loop-change", true, "give the loop a copy of the value"};
inline constexpr Rule kVectorFloat = {"vf-scalar-float", true,
                                      "compute it in a register, or before the vector function"};
inline constexpr Rule kUnalignedRegisters = {"vf-unaligned-registers", true,
                                             "finish one stream before the next begins"};
inline constexpr Rule kVectorState = {"vf-struct", false,
                                      "pass each value as an argument of its own"};
inline constexpr Rule kSoftwareLoop = {
    "vf-software-loop", false, "count a uint16_t from 0 in steps of 1, and choose with masks",
    true};
inline constexpr Rule kScalarDivision = {
    "vf-scalar-division", false, "use one more loop, or divide before the vector function", true};
inline constexpr Rule kRegisterSpill = {
    "vf-register-spill", false, "split the loop, so that fewer values are needed at once", true};
inline constexpr Rule kManyArguments = {
    "vf-many-arguments", false, "combine the values first, or make constants template arguments",
    true};

}  // namespace rule
}  // namespace tilecast_sim::driver
