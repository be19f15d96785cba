#include "graph/operator.h"

#include <fmt/core.h>

#include <utility>

#include "sim/host/ge/node.h"

namespace tilecast_sim {
namespace {

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

GraphPort* port_named(std::vector<GraphPort>& ports, const char* name) {
  for (GraphPort& port : ports) {
    if (port.name == or_empty(name)) return &port;
  }
  return nullptr;
}

ge::TensorDesc desc_of(const GraphPort* port) {
  return port != nullptr && port->desc ? *port->desc : ge::TensorDesc();
}

ge::graphStatus describe_port(GraphPort* port, const ge::TensorDesc& desc) {
  if (port == nullptr) return ge::GRAPH_FAILED;
  port->desc = desc;
  return ge::GRAPH_SUCCESS;
}

void note_mistake(GraphNode& node, std::string mistake) {
  if (node.mistake.empty()) node.mistake = std::move(mistake);
}

void merge_pools(std::shared_ptr<GraphNodePool> a, std::shared_ptr<GraphNodePool> b) {
  while (a->merged_into) a = a->merged_into;
  while (b->merged_into) b = b->merged_into;
  if (a == b) return;
  if (a->nodes.size() < b->nodes.size()) a.swap(b);
  for (auto& node : b->nodes) a->nodes.push_back(std::move(node));
  b->nodes.clear();
  b->merged_into = a;
}

}  // namespace
}  // namespace tilecast_sim

namespace ge {

using namespace tilecast_sim;

Operator::Operator(const AscendString& name, const AscendString& type)
    : pool_(std::make_shared<GraphNodePool>()),
      node_(pool_->nodes.emplace_back(std::make_unique<GraphNode>()).get()) {
  node_->name = name.GetString();
  node_->type = type.GetString();
}

graphStatus Operator::GetName(AscendString& name) const {
  name = node_->name.c_str();
  return GRAPH_SUCCESS;
}

graphStatus Operator::GetOpType(AscendString& type) const {
  type = node_->type.c_str();
  return GRAPH_SUCCESS;
}

size_t Operator::GetInputsSize() const { return node_->inputs.size(); }
size_t Operator::GetOutputsSize() const { return node_->outputs.size(); }

Operator& Operator::SetInput(const char* input, const Operator& source, uint32_t output) {
  GraphPort* port = port_named(node_->inputs, input);
  if (port == nullptr) {
    note_mistake(*node_, fmt::format("it has no input '{}'", or_empty(input)));
  } else if (output >= source.GetOutputsSize()) {
    note_mistake(*node_, fmt::format("{} has no output {}", source.node_->label(), output));
  } else {
    merge_pools(pool_, source.pool_);
    port->source = source.node_;
  }
  return *this;
}

Operator& Operator::SetInput(const char* input, const Operator& source, const char* output) {
  std::vector<GraphPort>& outputs = source.node_->outputs;
  if (const GraphPort* port = port_named(outputs, output)) {
    return SetInput(input, source, static_cast<uint32_t>(port - outputs.data()));
  }
  note_mistake(*node_,
               fmt::format("{} has no output '{}'", source.node_->label(), or_empty(output)));
  return *this;
}

TensorDesc Operator::GetInputDescByName(const char* name) const {
  return desc_of(port_named(node_->inputs, name));
}

TensorDesc Operator::GetOutputDescByName(const char* name) const {
  return desc_of(port_named(node_->outputs, name));
}

graphStatus Operator::UpdateInputDesc(const char* name, const TensorDesc& desc) {
  return describe_port(port_named(node_->inputs, name), desc);
}

graphStatus Operator::UpdateOutputDesc(const char* name, const TensorDesc& desc) {
  return describe_port(port_named(node_->outputs, name), desc);
}

bool Operator::InputRegister(const char* name) {
  node_->inputs.emplace_back().name = or_empty(name);
  return true;
}

bool Operator::OutputRegister(const char* name) {
  node_->outputs.emplace_back().name = or_empty(name);
  return true;
}

void Operator::store(const char* name, const std::type_info& type,
                     std::shared_ptr<const void> value) {
  node_->attributes[or_empty(name)] = {&type, std::move(value)};
}

const void* Operator::find(const char* name, const std::type_info& type) const {
  return node_->attribute(or_empty(name), type);
}

}  // namespace ge
