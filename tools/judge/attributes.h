// How attributes reach `run_kernel`.
#pragma once

#include <array>

#include "tools/judge/case.h"

namespace tilecast::judge {

/// The last argument of an Entry. A submission may be built with another standard library, so a
/// string crosses as its characters, and a list as two pointers: its begin and its end.
class AttributeAddresses {
 public:
  explicit AttributeAddresses(const std::vector<Attribute>& values)
      : addresses_(values.size()), lists_(values.size()) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto address = [&]<class T>(const T& value) -> const void* {
        if constexpr (std::is_arithmetic_v<T>) {
          return &value;
        } else if constexpr (std::is_same_v<T, std::string>) {
          return value.c_str();
        } else {
          lists_[i] = {value.data(), value.data() + value.size()};
          return &lists_[i];
        }
      };
      addresses_[i] = std::visit(address, values[i]);
    }
  }

  AttributeAddresses(const AttributeAddresses&) = delete;
  AttributeAddresses& operator=(const AttributeAddresses&) = delete;

  const void* const* data() const { return addresses_.data(); }

 private:
  std::vector<const void*> addresses_;
  std::vector<std::array<const void*, 2>> lists_;
};

struct AttributeSpelling {
  const char* parameter;  ///< Its type in `run_kernel`.
  const char* argument;   ///< Code that makes it from its address, which is {0}.
};

/// In the order of Attribute's alternatives.
inline constexpr std::array<AttributeSpelling, std::variant_size_v<Attribute>> kAttributeSpellings =
    {{{"bool", "*(const bool*){0}"},
      {"int64_t", "*(const int64_t*){0}"},
      {"float", "*(const float*){0}"},
      {"const char*", "(const char*){0}"},
      {"const std::vector<int64_t>&",
       "{{((const int64_t* const*){0})[0], ((const int64_t* const*){0})[1]}}"},
      {"const std::vector<float>&",
       "{{((const float* const*){0})[0], ((const float* const*){0})[1]}}"}}};

}  // namespace tilecast::judge
