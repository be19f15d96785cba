// Records what a project registers and what its definition says.
#include "sim/host/opdef/records.h"

namespace tilecast_sim::host {

Registry& Registry::get() {
  static Registry registry;
  return registry;
}

Functions& functions_of(const char* type) { return Registry::get().functions[type]; }

bool add_definition(const char* type, ops::OpDef* (*make)(const char*)) {
  auto& definitions = Registry::get().definitions;
  std::erase_if(definitions, [&](const auto& known) { return known.first == type; });
  definitions.emplace_back(type, make);
  return true;
}

bool add_config(const char* type, const char* chip, ops::OpAICoreConfig (*make)()) {
  Registry::get().configs.push_back({type, chip, make});
  return true;
}

}  // namespace tilecast_sim::host

namespace tilecast_sim::opdef {

std::vector<std::string> operator_types() {
  std::vector<std::string> types;
  for (const auto& [type, make] : host::Registry::get().definitions) types.push_back(type);
  return types;
}

void forget_operators() { host::Registry::get() = {}; }

}  // namespace tilecast_sim::opdef

namespace gert {

#define TILECAST_PRIVATE_ATTRIBUTE(Given, Kept)                                    \
  OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, Given value) { \
    tilecast_sim::host::Registry::get().private_attributes[to_].push_back(         \
        {name, false, static_cast<Kept>(value)});                                  \
    return *this;                                                                  \
  }
TILECAST_PRIVATE_ATTRIBUTE(bool, bool)
TILECAST_PRIVATE_ATTRIBUTE(int64_t, int64_t)
TILECAST_PRIVATE_ATTRIBUTE(float, float)
TILECAST_PRIVATE_ATTRIBUTE(const char*, std::string)
TILECAST_PRIVATE_ATTRIBUTE(const std::vector<int64_t>&, std::vector<int64_t>)
TILECAST_PRIVATE_ATTRIBUTE(const std::vector<float>&, std::vector<float>)
#undef TILECAST_PRIVATE_ATTRIBUTE

}  // namespace gert

namespace ops {
namespace {

using namespace tilecast_sim::host;
using tilecast_sim::opdef::Presence;

OpParamDef& parameter_named(std::list<ParameterRecord>& records, const char* name) {
  auto found = std::ranges::find_if(
      records, [&](const ParameterRecord& record) { return record.parameter.name == name; });
  ParameterRecord& record = found != records.end() ? *found : records.emplace_back();
  record.parameter.name = name;
  // A copied record's handle still points to the original.
  return record.handle = OpParamDef(record);
}

template <typename Field, typename Value>
OpParamDef& set(OpParamDef* self, Field& field, Value value) {
  field = std::move(value);
  return *self;
}

OpAttrDef& set_default(AttributeRecord& record, tilecast_sim::opdef::Value value) {
  record.attribute.value = std::move(value);
  record.typed = true;
  return record.handle;
}

}  // namespace

OpParamDef& OpParamDef::ParamType(Option presence) {
  if (presence == VIRTUAL || presence == IGNORE) {
    mistake("%s must be REQUIRED, OPTIONAL or DYNAMIC", record_->parameter.name.c_str());
  }
  const Presence others = presence == OPTIONAL ? Presence::kOptional : Presence::kDynamic;
  return set(this, record_->parameter.presence,
             presence == REQUIRED ? Presence::kRequired : others);
}

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> columns) {
  record_->parameter.dtypes.assign(columns.begin(), columns.end());
  return set(this, record_->dtype_list, false);
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> choices) {
  return set(&DataType(std::move(choices)), record_->dtype_list, true);
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> columns) {
  record_->parameter.formats.assign(columns.begin(), columns.end());
  return set(this, record_->format_list, false);
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> choices) {
  return set(&Format(std::move(choices)), record_->format_list, true);
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  record_->follows = input;
  return set(this, record_->followed, what);
}

OpParamDef& OpParamDef::ValueDepend(Option option, DependScope /*scope*/) {
  return set(this, record_->parameter.value_depend, option != IGNORE);
}

OpParamDef& OpParamDef::AutoContiguous() {
  return set(this, record_->parameter.auto_contiguous, true);
}
OpParamDef& OpParamDef::IgnoreContiguous() {
  return set(this, record_->parameter.ignore_contiguous, true);
}
OpParamDef& OpParamDef::Scalar() { return set(this, record_->parameter.scalar, true); }
OpParamDef& OpParamDef::ScalarList() { return set(this, record_->parameter.scalar_list, true); }
OpParamDef& OpParamDef::To(ge::DataType dtype) {
  return set(this, record_->parameter.to_dtype, dtype);
}
OpParamDef& OpParamDef::To(const char* input) {
  return set(this, record_->parameter.to_input, input);
}
OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  return set(this, record_->parameter.shape_depends_on_compute, true);
}
OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue({ScalarType::UINT64, value}); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) {
  return set(this, record_->parameter.initial_value, value.value);
}

OpAttrDef& OpAttrDef::AttrType(Option presence) {
  record_->attribute.required = presence != OPTIONAL;
  return *this;
}

OpAttrDef& OpAttrDef::Bool(bool value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::Int(int64_t value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::Float(float value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::String(const char* value) {
  return set_default(*record_, std::string(value));
}
OpAttrDef& OpAttrDef::ListBool(std::vector<bool> value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::ListInt(std::vector<int64_t> value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::ListFloat(std::vector<float> value) { return set_default(*record_, value); }
OpAttrDef& OpAttrDef::ListListInt(std::vector<std::vector<int64_t>> value) {
  return set_default(*record_, value);
}

OpAICoreConfig::OpAICoreConfig() : record_(new ConfigRecord) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig& other)
    : record_(new ConfigRecord(*other.record_)) {}
OpAICoreConfig::~OpAICoreConfig() { delete record_; }

OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig& other) {
  if (this != &other) *record_ = *other.record_;
  return *this;
}

OpParamDef& OpAICoreConfig::Input(const char* name) {
  return parameter_named(record_->inputs, name);
}
OpParamDef& OpAICoreConfig::Output(const char* name) {
  return parameter_named(record_->outputs, name);
}

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  record_->settings[key] = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) {
  functions_of(record_->type.c_str()).tiling = function;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
  std::erase_if(record_->chips, [&](const auto& known) { return known.first == chip; });
  record_->chips.emplace_back(chip, Records::of(config));
  return *this;
}

OpDef::OpDef(const char* type) : record_(new DefinitionRecord) { record_->type = type; }
OpDef::~OpDef() { delete record_; }

OpParamDef& OpDef::Input(const char* name) { return parameter_named(record_->common.inputs, name); }
OpParamDef& OpDef::Output(const char* name) {
  return parameter_named(record_->common.outputs, name);
}
OpAICoreDef& OpDef::AICore() { return record_->core; }

OpAttrDef& OpDef::Attr(const char* name) {
  for (AttributeRecord& record : record_->attributes) {
    if (record.attribute.name == name) return record.handle;
  }
  record_->attributes.emplace_back().attribute.name = name;
  return record_->attributes.back().handle;
}

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
  functions_of(record_->type.c_str()).infer_shape = function;
  return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
  functions_of(record_->type.c_str()).infer_dtype = function;
  return *this;
}

}  // namespace ops
