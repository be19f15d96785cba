// Packs the arguments of a layer's launch.
#pragma once

#include <string>
#include <variant>

#include "aclnn/opdev/common_types.h"

namespace tilecast_sim::opdev {

/// Those of one parameter: none if it is absent, any number if it is dynamic.
using Tensors = std::vector<const aclTensor*>;
/// The first alternative stands for a null pointer, which asks for the default.
using Attribute = std::variant<std::monostate, int64_t, double, std::string, std::vector<int64_t>,
                               std::vector<float>>;

struct Arguments {
  std::vector<Tensors> inputs = {};
  std::vector<Tensors> outputs = {};
  std::vector<Attribute> attributes = {};
  const char* not_simulated = nullptr;
};

inline Tensors tensors_in(std::nullptr_t) { return {}; }
inline Tensors tensors_in(const aclTensor* one) { return one ? Tensors{one} : Tensors(); }
inline Tensors tensors_in(const aclTensorList* list) { return list ? list->values : Tensors(); }

inline Attribute attribute_of(std::nullptr_t) { return {}; }
inline Attribute attribute_of(const std::string& text) { return text; }
inline Attribute attribute_of(const char* text) { return text ? Attribute(text) : Attribute(); }
inline Attribute attribute_of(const aclIntArray* array) {
  return array ? Attribute(array->values) : Attribute();
}
inline Attribute attribute_of(const aclFloatArray* array) {
  return array ? Attribute(array->values) : Attribute();
}
inline Attribute attribute_of(const aclBoolArray* array) {
  if (array == nullptr) return {};
  return std::vector<int64_t>(array->values.begin(), array->values.end());
}
Attribute attribute_of(const aclScalar* scalar);
template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
Attribute attribute_of(T number) {
  return static_cast<std::conditional_t<std::is_floating_point_v<T>, double, int64_t>>(number);
}

template <class... T>
Arguments inputs(const T&... given) {
  return {std::vector<Tensors>{tensors_in(given)...}};
}
template <class... T>
Arguments outputs(const T&... given) {
  return {{}, std::vector<Tensors>{tensors_in(given)...}};
}
template <class... T>
Arguments attributes(const T&... given) {
  return {{}, {}, std::vector<Attribute>{attribute_of(given)...}};
}
inline Arguments not_simulated(const char* name) { return {{}, {}, {}, name}; }

/// One argument of the launching macros.
struct Part : Arguments {
  Part(Arguments given) : Arguments(std::move(given)) {}
  // Some layers also give these, which say nothing new.
  Part(op::CoreType /*core*/) {}
  Part(const std::vector<std::string>& /*attribute_names*/) {}
};

/// Gives the outputs their shapes.
aclnnStatus infer_shape(const char* type, std::initializer_list<Part> parts);
aclnnStatus add_launch(aclOpExecutor* executor, const char* type, op::CoreType core,
                       std::initializer_list<Part> parts);

}  // namespace tilecast_sim::opdev
