// REG_OP(Name).INPUT(...).OUTPUT(...).OP_END_FACTORY_REG(Name) defines the class op::Name.
//
// Each link ends by opening a static_assert, which the dot and the next link close. Names are only
// ever pasted or quoted, since one may be a keyword. Lists of types are not evaluated: whoever runs
// the graph decides which types it takes.
#pragma once

#include <string>

#include "graph/graph.h"
#include "graph/operator.h"
#include "graph/tensor.h"
#include "graph/types.h"

namespace tilecast_sim {

struct PrototypeLink {
  bool closed = true;
};

}  // namespace tilecast_sim

// clang-format off
#define TILECAST_OPEN_LINK static_assert(::tilecast_sim::PrototypeLink()
#define TILECAST_CLOSE_LINK closed, "");

#define REG_OP(type)                                                                    \
  namespace op {                                                                        \
  class type : public ::ge::Operator {                                                  \
    using Self = type;                                                                  \
   public:                                                                              \
    type() : type("") {}                                                                \
    explicit type(const char* name) : ::ge::Operator(name, #type) {}                    \
    explicit type(const std::string& name) : type(name.c_str()) {}                      \
    explicit type(const ::ge::AscendString& name) : type(name.GetString()) {}           \
    TILECAST_OPEN_LINK

#define INPUT(x, ...)                                                                   \
    TILECAST_CLOSE_LINK                                                                 \
    bool tilecast_input_##x = InputRegister(#x);                                        \
    Self& set_input_##x(const ::ge::Operator& source, uint32_t output = 0) {            \
      SetInput(#x, source, output);                                                     \
      return *this;                                                                     \
    }                                                                                   \
    Self& set_input_##x(const ::ge::Operator& source, const std::string& output) {      \
      return set_input_##x##_by_name(source, output.c_str());                           \
    }                                                                                   \
    Self& set_input_##x##_by_name(const ::ge::Operator& source, const char* output) {   \
      SetInput(#x, source, output);                                                     \
      return *this;                                                                     \
    }                                                                                   \
    ::ge::TensorDesc get_input_desc_##x() const { return GetInputDescByName(#x); }      \
    ::ge::graphStatus update_input_desc_##x(const ::ge::TensorDesc& desc) {             \
      return UpdateInputDesc(#x, desc);                                                 \
    }                                                                                   \
    TILECAST_OPEN_LINK

#define OUTPUT(y, ...)                                                                  \
    TILECAST_CLOSE_LINK                                                                 \
    bool tilecast_output_##y = OutputRegister(#y);                                      \
    ::ge::TensorDesc get_output_desc_##y() const { return GetOutputDescByName(#y); }    \
    ::ge::graphStatus update_output_desc_##y(const ::ge::TensorDesc& desc) {            \
      return UpdateOutputDesc(#y, desc);                                                \
    }                                                                                   \
    TILECAST_OPEN_LINK

#define REQUIRED_ATTR(name, Type)                                                       \
    TILECAST_CLOSE_LINK                                                                 \
    Self& set_attr_##name(const Op##Type& value) {                                      \
      SetAttr(#name, value);                                                            \
      return *this;                                                                     \
    }                                                                                   \
    Op##Type get_attr_##name() const {                                                  \
      Op##Type value{};                                                                 \
      GetAttr(#name, value);                                                            \
      return value;                                                                     \
    }                                                                                   \
    TILECAST_OPEN_LINK

#define ATTR(name, Type, ...)                                                           \
    REQUIRED_ATTR(name, Type).TILECAST_CLOSE_LINK                                       \
    bool tilecast_attr_##name = (set_attr_##name(__VA_ARGS__), true);                   \
    TILECAST_OPEN_LINK

// No operator that can run has ports of these kinds. They are here so that a header which also
// declares others compiles.
#define OPTIONAL_INPUT(x, ...) INPUT(x, __VA_ARGS__)
#define DYNAMIC_INPUT(x, ...) TILECAST_CLOSE_LINK TILECAST_OPEN_LINK
#define DYNAMIC_OUTPUT(y, ...) TILECAST_CLOSE_LINK TILECAST_OPEN_LINK
#define DATATYPE(name, ...) TILECAST_CLOSE_LINK TILECAST_OPEN_LINK

#define OP_END_FACTORY_REG(type)                                                        \
    TILECAST_CLOSE_LINK                                                                 \
  };                                                                                    \
  }
// clang-format on
