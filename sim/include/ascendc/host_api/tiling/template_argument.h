// Tiling keys that stand for a kernel's template arguments. Host code registers the declarations,
// and a kernel's build skips them.
#pragma once

#include <stdint.h>

#include "graph/c_types.h"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

#if defined(ASCENDC_TPL_KERNEL) || defined(__CCE_AICORE__)

#include "tilecast_sim/type_from_id.h"

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include <vector>

// Host code that has seen only this header says `using namespace AscendC`.
namespace AscendC {}

namespace tilecast_sim {
namespace host {

/// Takes any integer or enumerator, where braces would refuse to narrow it.
struct KeyNumber {
  template <typename T>
  KeyNumber(T number) : value(static_cast<uint64_t>(number)) {}

  uint64_t value;
};

struct KeyEntry {
  enum Kind { kDtype, kFormat, kUint, kBool, kDatatype, kKernelType, kStruct, kBuildOption };

  const char* name;
  Kind kind;
  unsigned bits;
  std::vector<KeyNumber> numbers;
};

/// Those of one source file, where they may come before or after the declaration.
struct KeySelections {
  bool select(std::vector<std::vector<KeyEntry>> selections);

  const char* type = nullptr;
  std::vector<std::vector<KeyEntry>> waiting;
};

static inline KeySelections& selections_of_this_file() {
  static KeySelections selections;
  return selections;
}

struct KeyDeclaration {
  KeyDeclaration(const char* op, std::vector<KeyEntry> declared, KeySelections& selections);

  uint64_t encode(const std::vector<KeyNumber>& arguments) const;

  const char* type;
  std::vector<KeyEntry> entries;
};

}  // namespace host
}  // namespace tilecast_sim

#define TILECAST_KEY_ENTRY(name, kind, bits, ...)                     \
  ::tilecast_sim::host::KeyEntry {                                    \
    name, ::tilecast_sim::host::KeyEntry::kind, bits, { __VA_ARGS__ } \
  }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) TILECAST_KEY_ENTRY(#name, kDtype, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) TILECAST_KEY_ENTRY(#name, kDatatype, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) TILECAST_KEY_ENTRY(#name, kFormat, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) TILECAST_KEY_ENTRY(#name, kUint, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) TILECAST_KEY_ENTRY(#name, kBool, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) \
  TILECAST_KEY_ENTRY(#name, kKernelType, 8, __VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL(name, ...) TILECAST_KEY_ENTRY(#name, kDtype, 0, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) TILECAST_KEY_ENTRY(#name, kDatatype, 0, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) TILECAST_KEY_ENTRY(#name, kFormat, 0, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) TILECAST_KEY_ENTRY(#name, kUint, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) TILECAST_KEY_ENTRY(#name, kBool, 0, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) \
  TILECAST_KEY_ENTRY(#name, kKernelType, 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) TILECAST_KEY_ENTRY(#__VA_ARGS__, kStruct, 0, )
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) TILECAST_KEY_ENTRY("", kBuildOption, 0, )
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) TILECAST_KEY_ENTRY("", kBuildOption, 0, )

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                   \
  static const ::tilecast_sim::host::KeyDeclaration tilecast_template_key( \
      #type, {__VA_ARGS__}, ::tilecast_sim::host::selections_of_this_file());
#define ASCENDC_TPL_ARGS_SEL(...) \
  std::vector<::tilecast_sim::host::KeyEntry> { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                              \
  static const bool tilecast_template_selection __attribute__((unused)) = \
      ::tilecast_sim::host::selections_of_this_file().select({__VA_ARGS__});

#define GET_TPL_TILING_KEY(...) tilecast_template_key.encode({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
