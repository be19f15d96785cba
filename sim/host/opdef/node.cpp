#include "sim/host/opdef/node.h"

namespace tilecast_sim::host {
namespace {

using opdef::Error;
using opdef::Presence;

constexpr const char* kAttributeTypes[] = {"Bool",     "Int",     "Float",     "String",
                                           "ListBool", "ListInt", "ListFloat", "ListListInt"};

gert::Tensor vendor_tensor(const opdef::Tensor& tensor) {
  gert::StorageShape shape;
  for (const int64_t dim : tensor.shape) shape.MutableOriginShape().AppendDim(dim);
  shape.MutableStorageShape() = shape.GetOriginShape();
  return {shape, static_cast<ge::DataType>(tensor.dtype), static_cast<ge::Format>(tensor.format),
          tensor.data};
}

Node::Side side_of(const std::vector<opdef::Parameter>& parameters,
                   std::vector<std::vector<opdef::Tensor>> given) {
  if (given.size() > parameters.size())
    throw Error("the call has more tensors than the definition");
  given.resize(parameters.size());
  Node::Side side;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto& [name, presence] = std::tie(parameters[i].name, parameters[i].presence);
    if (given[i].empty() && presence == Presence::kRequired) throw Error(name + " is required");
    if (given[i].size() > 1 && presence != Presence::kDynamic) throw Error(name + " is not a list");
    side.parameters.emplace_back(side.tensors.size(), given[i].size());
    for (const opdef::Tensor& tensor : given[i]) {
      side.tensors.push_back(vendor_tensor(tensor));
      gert::Stride& strides = side.strides.emplace_back();
      for (const int64_t stride : tensor.strides) strides.AppendStride(stride);
    }
  }
  return side;
}

/// Keeps attributes' values, padded with zeros so that a number can be read at any width.
struct Store {
  std::list<std::vector<uint64_t>>& storage;

  const void* bytes(const void* data, size_t size) const {
    void* place = storage.emplace_back(size / sizeof(uint64_t) + 1).data();
    return size != 0 ? std::memcpy(place, data, size) : place;
  }

  template <typename T>
  gert::ContinuousVector list(const std::vector<T>& values) const {
    return {bytes(values.data(), values.size() * sizeof(T)), values.size()};
  }
  gert::ContinuousVector list(const std::vector<bool>& values) const {
    return list(std::vector<uint8_t>(values.begin(), values.end()));
  }
  gert::ContinuousVector list(const std::vector<std::vector<int64_t>>& values) const {
    std::vector<gert::ContinuousVector> rows;
    for (const auto& row : values) rows.push_back(list(row));
    return list(rows);
  }

  template <typename T>
  const void* operator()(const T& value) const {
    return bytes(&value, sizeof value);
  }
  template <typename T>
  const void* operator()(const std::vector<T>& values) const {
    return (*this)(list(values));
  }
  const void* operator()(const std::string& text) const { return bytes(text.data(), text.size()); }
};

bool can_read(const opdef::Value& value, ReadAs how) {
  switch (how) {
    case ReadAs::kInteger:
      return std::holds_alternative<bool>(value) || std::holds_alternative<int64_t>(value);
    case ReadAs::kFloat:
      return std::holds_alternative<float>(value);
    case ReadAs::kList:
      return std::string_view(kAttributeTypes[value.index()]).starts_with("List");
    default:
      return how == ReadAs::kBytes;
  }
}

template <typename T>
T* element(std::vector<T>& all, size_t index, const char* what) {
  if (index < all.size()) return &all[index];
  return absent("%s %zu was asked for, but there are only %zu", what, index, all.size());
}

}  // namespace

Node::Node(const opdef::Operator& described, const opdef::Call& call)
    : op(described),
      inputs(side_of(op.inputs, call.inputs)),
      outputs(side_of(op.outputs, call.outputs.empty()
                                      ? decltype(call.outputs)(op.outputs.size(), {{}})
                                      : call.outputs)) {
  if (call.attributes.size() > op.attributes.size())
    throw Error("the call has more attributes than the definition");
  for (size_t i = 0; i < op.attributes.size(); ++i) {
    const opdef::Attribute& declared = op.attributes[i];
    const opdef::Value& value = i < call.attributes.size() ? call.attributes[i] : declared.value;
    if (value.index() != declared.value.index()) {
      throw Error("attribute " + declared.name + " is of type " +
                  kAttributeTypes[declared.value.index()] + ", not " +
                  kAttributeTypes[value.index()]);
    }
    attribute_values.push_back(std::visit(Store{storage}, value));
  }
  for (const opdef::Attribute& attribute : op.private_attributes)
    attribute_values.push_back(std::visit(Store{storage}, attribute.value));
}

}  // namespace tilecast_sim::host

namespace gert {

using namespace tilecast_sim::host;

size_t RuntimeAttrs::GetAttrNum() const { return node_->attribute_values.size(); }

const void* RuntimeAttrs::find(size_t index, ReadAs how) const {
  if (index >= GetAttrNum()) {
    return absent("attribute %zu was asked for, but there are only %zu", index, GetAttrNum());
  }
  const size_t given = node_->op.attributes.size();
  const auto& declared =
      index < given ? node_->op.attributes[index] : node_->op.private_attributes[index - given];
  if (!can_read(declared.value, how)) {
    constexpr const char* kWays[] = {"an integer", "a float", "a double", "bytes", "a list"};
    mistake("attribute %zu (%s) is of type %s, but was read as %s", index, declared.name.c_str(),
            kAttributeTypes[declared.value.index()], kWays[static_cast<int>(how)]);
  }
  return node_->attribute_values[index];
}

const char* ComputeNodeInfo::GetNodeType() const { return node_->op.type.c_str(); }
const RuntimeAttrs* ComputeNodeInfo::GetAttrs() const { return &node_->attributes; }
size_t ComputeNodeInfo::GetInputsNum() const { return node_->inputs.tensors.size(); }
size_t ComputeNodeInfo::GetOutputsNum() const { return node_->outputs.tensors.size(); }
size_t ComputeNodeInfo::GetIrInputsNum() const { return node_->op.inputs.size(); }
size_t ComputeNodeInfo::GetIrOutputsNum() const { return node_->op.outputs.size(); }

const AnchorInstanceInfo* ComputeNodeInfo::GetInputInstanceInfo(size_t parameter) const {
  return element(node_->inputs.parameters, parameter, "input");
}

const AnchorInstanceInfo* ComputeNodeInfo::GetOutputInstanceInfo(size_t parameter) const {
  return element(node_->outputs.parameters, parameter, "output");
}

const Tensor* ComputeNodeInfo::input(size_t index) const {
  return element(node_->inputs.tensors, index, "input");
}

const Tensor* ComputeNodeInfo::input(size_t parameter, size_t instance) const {
  const AnchorInstanceInfo* place = GetInputInstanceInfo(parameter);
  if (place == nullptr) return nullptr;
  if (instance < place->GetInstanceNum()) return input(place->GetInstanceStart() + instance);
  return absent("tensor %zu of input %s was asked for, but the call gives it %zu", instance,
                node_->op.inputs[parameter].name.c_str(), place->GetInstanceNum());
}

bool ComputeNodeInfo::InputIsView(size_t index) const {
  const std::vector<Stride>& strides = node_->inputs.strides;
  return index < strides.size() && strides[index].GetDimNum() > 0;
}

const Stride* ComputeNodeInfo::GetInputStride(size_t index) const {
  node_->strides_read.insert(index);
  return InputIsView(index) ? &node_->inputs.strides[index] : nullptr;
}

Tensor* ComputeNodeInfo::output(size_t index) const {
  return element(node_->outputs.tensors, index, "output");
}

}  // namespace gert
