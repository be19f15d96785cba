// A node of a graph. Copies are handles to the same node.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"
#include "graph/tensor.h"

#pragma GCC visibility push(default)

namespace tilecast_sim {

struct GraphNode;
struct GraphNodePool;
class GraphSorter;

/// The type in which an attribute given as T is kept.
template <class T>
using StoredAttribute =
    typename std::conditional<std::is_integral<T>::value && !std::is_same<T, bool>::value, int64_t,
                              typename std::conditional<std::is_convertible<T, std::string>::value,
                                                        std::string, T>::type>::type;

}  // namespace tilecast_sim

namespace ge {

/// A setter that returns the operator cannot fail: Session::AddGraph reports its mistake.
class Operator {
 public:
  using OpInt = int64_t;
  using OpFloat = float;
  using OpBool = bool;
  using OpString = std::string;
  using OpType = DataType;
  using OpTensor = Tensor;
  using OpListInt = std::vector<int64_t>;
  using OpListFloat = std::vector<float>;
  using OpListBool = std::vector<bool>;
  using OpListString = std::vector<std::string>;
  using OpListType = std::vector<DataType>;
  using OpListListInt = std::vector<std::vector<int64_t>>;

  Operator() : Operator("", "") {}
  Operator(const AscendString& name, const AscendString& type);
  Operator(const Operator&) = default;  // No moves, which would leave an empty handle behind.
  Operator& operator=(const Operator&) = default;
  virtual ~Operator() = default;

  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;
  std::string GetName() const {
    AscendString name;
    GetName(name);
    return name.GetString();
  }

  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;

  Operator& SetInput(const char* input, const Operator& source, uint32_t output = 0);
  Operator& SetInput(const char* input, const Operator& source, const char* output);
  Operator& SetInput(const std::string& input, const Operator& source) {
    return SetInput(input.c_str(), source);
  }

  TensorDesc GetInputDescByName(const char* name) const;
  TensorDesc GetOutputDescByName(const char* name) const;
  graphStatus UpdateInputDesc(const char* name, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(const char* name, const TensorDesc& desc);

  template <class T>
  Operator& SetAttr(const char* name, const T& value) {
    using Stored = tilecast_sim::StoredAttribute<T>;
    store(name, typeid(Stored), std::make_shared<Stored>(value));
    return *this;
  }

  template <class T>
  graphStatus GetAttr(const char* name, T& value) const {
    using Stored = tilecast_sim::StoredAttribute<T>;
    const void* stored = find(name, typeid(Stored));
    if (stored == nullptr) return GRAPH_FAILED;
    value = static_cast<T>(*static_cast<const Stored*>(stored));
    return GRAPH_SUCCESS;
  }

 protected:
  // They return a value so that REG_OP can call them from member initialisers.
  bool InputRegister(const char* name);
  bool OutputRegister(const char* name);

 private:
  friend class tilecast_sim::GraphSorter;

  void store(const char* name, const std::type_info& type, std::shared_ptr<const void> value);
  const void* find(const char* name, const std::type_info& type) const;

  std::shared_ptr<tilecast_sim::GraphNodePool> pool_;
  tilecast_sim::GraphNode* node_;
};

}  // namespace ge

#pragma GCC visibility pop
