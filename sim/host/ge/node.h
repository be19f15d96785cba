// What lies behind a ge::Operator.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "graph/operator.h"

namespace tilecast_sim {

struct GraphPort {
  std::string name;
  std::optional<ge::TensorDesc> desc;
  const GraphNode* source = nullptr;
};

struct GraphAttribute {
  const std::type_info* type = nullptr;
  std::shared_ptr<const void> value;
};

struct GraphNode {
  std::string name;
  std::string type;
  std::vector<GraphPort> inputs;
  std::vector<GraphPort> outputs;
  std::map<std::string, GraphAttribute> attributes;
  std::string mistake;  ///< The first call that went wrong but could not say so.

  /// As in "Add 'sum'".
  std::string label() const { return type + " '" + name + "'"; }

  /// Null if there is none of that name and type.
  const void* attribute(const std::string& key, const std::type_info& wanted) const {
    const auto found = attributes.find(key);
    if (found == attributes.end() || *found->second.type != wanted) return nullptr;
    return found->second.value.get();
  }

  template <class T>
  const T* attribute(const std::string& key) const {
    return static_cast<const T*>(attribute(key, typeid(T)));
  }
};

/// Owns nodes that are connected. If nodes owned their sources instead, a cycle would leak and a
/// long chain would overflow the stack as it was freed.
struct GraphNodePool {
  std::vector<std::unique_ptr<GraphNode>> nodes;
  std::shared_ptr<GraphNodePool> merged_into;
};

}  // namespace tilecast_sim
