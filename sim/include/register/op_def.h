// An operator's definition. These classes only record it: the library reads and checks it.
#pragma once

#include "graph/ascend_string.h"
#include "graph/operator.h"
#include "register/op_impl_registry.h"

// CANN's graph compiler asks these functions whether, and in which formats, it may use an operator.
// aclnn does not, and neither does tilecast.
#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

struct OpCheckFuncHelper {
  OpCheckFuncHelper(const ge::AscendString& /*kind*/, const ge::AscendString& /*type*/,
                    OP_CHECK_FUNC /*function*/) {}
};

}  // namespace optiling

namespace ops {

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  ScalarVar() = default;
  template <typename T>
  ScalarVar(ScalarType /*type*/, T number) : value(static_cast<double>(number)) {}

  double value = 0;
};

}  // namespace ops

namespace tilecast_sim {
namespace host {

struct ParameterRecord;
struct AttributeRecord;
struct ConfigRecord;
struct DefinitionRecord;
struct Records;

}  // namespace host
}  // namespace tilecast_sim

namespace ops {

class OpParamDef {
 public:
  explicit OpParamDef(tilecast_sim::host::ParameterRecord& record) : record_(&record) {}

  OpParamDef& ParamType(Option presence);
  OpParamDef& DataType(std::vector<ge::DataType> columns);
  OpParamDef& DataTypeList(std::vector<ge::DataType> choices);
  OpParamDef& Format(std::vector<ge::Format> columns);
  OpParamDef& FormatList(std::vector<ge::Format> choices);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& AutoContiguous();
  OpParamDef& IgnoreContiguous();
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& To(ge::DataType dtype);
  OpParamDef& To(const char* input);
  OpParamDef& OutputShapeDependOnCompute();
  OpParamDef& InitValue(uint64_t value);
  OpParamDef& InitValue(const ScalarVar& value);

  // These concern only CANN's graph compiler, its packaging and its generated documents.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& Version(uint32_t) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

 private:
  tilecast_sim::host::ParameterRecord* record_;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(tilecast_sim::host::AttributeRecord& record) : record_(&record) {}

  OpAttrDef& AttrType(Option presence);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListBool(std::vector<bool> value = {});
  OpAttrDef& ListInt(std::vector<int64_t> value = {});
  OpAttrDef& ListFloat(std::vector<float> value = {});
  OpAttrDef& ListListInt(std::vector<std::vector<int64_t>> value = {});

  OpAttrDef& Version(uint32_t) { return *this; }
  OpAttrDef& Comment(const char*) { return *this; }

 private:
  tilecast_sim::host::AttributeRecord* record_;
};

class OpAICoreConfig {
 public:
  OpAICoreConfig();
  explicit OpAICoreConfig(const char* /*chip*/) : OpAICoreConfig() {}
  OpAICoreConfig(const OpAICoreConfig& other);
  OpAICoreConfig& operator=(const OpAICoreConfig& other);
  ~OpAICoreConfig();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

  // These concern only CANN's graph compiler.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

 private:
  friend struct tilecast_sim::host::Records;

  tilecast_sim::host::ConfigRecord* record_;
};

class OpAICoreDef {
 public:
  explicit OpAICoreDef(tilecast_sim::host::DefinitionRecord& record) : record_(&record) {}

  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function);
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = OpAICoreConfig());

  // These concern only CANN's graph compiler.
  OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC function) {
    check_support_ = function;
    return *this;
  }
  OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC function) {
    select_format_ = function;
    return *this;
  }
  optiling::OP_CHECK_FUNC& GetCheckSupport() { return check_support_; }
  optiling::OP_CHECK_FUNC& GetOpSelectFormat() { return select_format_; }

 private:
  tilecast_sim::host::DefinitionRecord* record_;
  optiling::OP_CHECK_FUNC check_support_ = nullptr;
  optiling::OP_CHECK_FUNC select_format_ = nullptr;
};

class OpDef {
 public:
  explicit OpDef(const char* type);
  OpDef(const OpDef&) = delete;
  OpDef& operator=(const OpDef&) = delete;
  virtual ~OpDef();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore();
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);
  OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc) { return *this; }
  /// A call's dtypes alone choose its column here, whatever the option.
  OpDef& FormatMatchMode(FormatCheckOption) { return *this; }

 private:
  friend struct tilecast_sim::host::Records;

  tilecast_sim::host::DefinitionRecord* record_;
};

}  // namespace ops
