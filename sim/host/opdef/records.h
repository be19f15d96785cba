// What a project's host code has declared, as it declared it.
#pragma once

#include <list>
#include <utility>

#include "ascendc/host_api/tiling/template_argument.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "sim/host/opdef/operator.h"

namespace tilecast_sim::host {

struct ParameterRecord {
  opdef::Parameter parameter;
  bool dtype_list = false;
  bool format_list = false;
  std::string follows;
  ops::FollowType followed = ops::FollowType::ALL;
  ops::OpParamDef handle{*this};
};

struct AttributeRecord {
  opdef::Attribute attribute;
  bool typed = false;
  ops::OpAttrDef handle{*this};
};

/// Host code holds references to the records, so they lie in lists.
struct ConfigRecord {
  std::list<ParameterRecord> inputs;
  std::list<ParameterRecord> outputs;
  std::map<std::string, std::string> settings;
};

struct DefinitionRecord {
  std::string type;
  ConfigRecord common;
  std::list<AttributeRecord> attributes;
  std::vector<std::pair<std::string, ConfigRecord>> chips;
  ops::OpAICoreDef core{*this};
};

struct KeyRecord {
  std::vector<KeyEntry> entries;
  std::vector<std::vector<KeyEntry>> selections;
};

struct Registry {
  struct Config {
    std::string type;
    const char* chip;
    ops::OpAICoreConfig (*make)();
  };

  static Registry& get();

  std::vector<std::pair<std::string, ops::OpDef* (*)(const char*)>> definitions;
  std::vector<Config> configs;
  std::map<std::string, Functions> functions;
  std::map<const Functions*, std::vector<opdef::Attribute>> private_attributes;
  /// For each operator, the input whose shape each output follows.
  std::map<std::string, std::map<size_t, size_t>> followed_shapes;
  std::map<std::string, KeyRecord> keys;
  std::map<std::string, optiling::TilingDef* (*)()> tiling_structs;
};

/// Reads what the vendor's classes keep private.
struct Records {
  static const ConfigRecord& of(const ops::OpAICoreConfig& config) { return *config.record_; }
  static const DefinitionRecord& of(const ops::OpDef& definition) { return *definition.record_; }
  /// Adds the struct's C++ text, after that of its members, unless it is there. Gives its name.
  static std::string declare(const optiling::TilingDef& data, std::string& source);
};

opdef::TemplateKeys template_keys(const opdef::Operator& op);
opdef::TilingStructs tiling_structs(const std::string& type);

}  // namespace tilecast_sim::host
