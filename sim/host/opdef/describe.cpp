// Checks a definition, and lays its dtypes and formats out in columns.
#include <cctype>

#include "sim/device/machine/settings.h"
#include "sim/host/opdef/guard.h"
#include "sim/host/opdef/records.h"

namespace tilecast_sim::opdef {
namespace {

using host::ConfigRecord;
using host::mistake;
using host::ParameterRecord;
using ops::FollowType;

constexpr size_t kMostColumns = 1 << 16;

std::string snake_case(const std::string& type) {
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool starts_word = i > 0 && std::isupper(type[i]) && type[i - 1] != '_' &&
                             (!std::isupper(type[i - 1]) || std::islower(type[i + 1]));
    if (starts_word) name += '_';
    name += static_cast<char>(std::tolower(type[i]));
  }
  return name;
}

ConfigRecord config_for(const Architecture& architecture,
                        const host::DefinitionRecord& definition) {
  for (const char* wanted : architecture.families) {
    for (const auto& [chip, config] : definition.chips) {
      if (chip == wanted) return config;
    }
  }
  return definition.chips.empty() ? ConfigRecord() : definition.chips.front().second;
}

void add_parameters(const std::list<ParameterRecord>& common, const std::list<ParameterRecord>& own,
                    std::vector<ParameterRecord>& all) {
  for (const ParameterRecord& record : common) {
    ParameterRecord& merged = all.emplace_back(record);
    for (const ParameterRecord& other : own) {
      if (other.parameter.name != record.parameter.name) continue;
      if (!other.parameter.dtypes.empty()) {
        merged.parameter.dtypes = other.parameter.dtypes;
        merged.dtype_list = other.dtype_list;
        merged.parameter.formats = other.parameter.formats;
        merged.format_list = other.format_list;
      }
      merged.parameter.value_depend |= other.parameter.value_depend;
    }
  }
  // A definition may declare its parameters only in the configuration of a chip.
  if (common.empty()) all.insert(all.end(), own.begin(), own.end());
}

bool follows(const ParameterRecord& record, FollowType what) {
  return !record.follows.empty() && (record.followed == what || record.followed == FollowType::ALL);
}

size_t index_of(const std::vector<ParameterRecord>& all, const std::string& name) {
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].parameter.name == name) return i;
  }
  mistake("there is no input named %s", name.c_str());
}

/// Plain rows run side by side, and each list multiplies the columns by its choices.
size_t expand_columns(std::vector<ParameterRecord>& all) {
  std::vector<std::vector<int>*> plain;
  std::vector<std::vector<int>*> lists;
  const auto add = [&](std::vector<int>& row, bool list, const Parameter& owner, const char* what) {
    if (row.empty()) return;
    if (!list && !plain.empty() && row.size() != plain[0]->size()) {
      mistake(
          "%s has %zu %s, but the lists before it have %zu entries: each column is one "
          "combination, so all must be equally long",
          owner.name.c_str(), row.size(), what, plain[0]->size());
    }
    (list ? lists : plain).push_back(&row);
  };
  for (ParameterRecord& record : all) {
    add(record.parameter.dtypes, record.dtype_list, record.parameter, "dtypes");
    add(record.parameter.formats, record.format_list, record.parameter, "formats");
  }

  size_t period = plain.empty() ? 1 : plain[0]->size();
  size_t columns = period;
  for (const auto* row : lists) {
    columns *= row->size();
    if (columns > kMostColumns) mistake("its lists make more than %zu combinations", kMostColumns);
  }
  const auto spread = [&](std::vector<int>& row, size_t repeats) {
    std::vector<int> wide(columns);
    for (size_t i = 0; i < columns; ++i) wide[i] = row[i / repeats % row.size()];
    row = std::move(wide);
  };
  for (auto* row : plain) spread(*row, 1);
  for (auto* row : lists) spread(*row, std::exchange(period, period * row->size()));
  return columns;
}

void fill_gaps(std::vector<ParameterRecord>& all, size_t columns) {
  for (ParameterRecord& record : all) {
    Parameter& parameter = record.parameter;
    if (follows(record, FollowType::DTYPE)) {
      parameter.dtypes = all[index_of(all, record.follows)].parameter.dtypes;
    }
    if (follows(record, FollowType::FORMAT)) {
      parameter.formats = all[index_of(all, record.follows)].parameter.formats;
    }
    if (parameter.dtypes.empty() && !parameter.to_input.empty()) {
      parameter.dtypes = all[index_of(all, parameter.to_input)].parameter.dtypes;
    }
    if (parameter.dtypes.empty() && parameter.to_dtype != kNoDtype) {
      parameter.dtypes.assign(columns, parameter.to_dtype);
    }
    if (parameter.dtypes.empty()) mistake("%s has no DataType", parameter.name.c_str());
    if (parameter.formats.empty()) parameter.formats.assign(columns, kNd);
  }
}

bool has_bit(uint64_t bits, size_t index) { return index < 64 && (bits >> index & 1) != 0; }

void describe_parameters(const ConfigRecord& common, const ConfigRecord& config, Operator& op) {
  std::vector<ParameterRecord> all;
  add_parameters(common.inputs, config.inputs, all);
  const size_t inputs = all.size();
  add_parameters(common.outputs, config.outputs, all);
  op.columns = expand_columns(all);
  fill_gaps(all, op.columns);

  const host::Functions& functions = host::functions_of(op.type.c_str());
  auto& followed_shapes = host::Registry::get().followed_shapes[op.type];
  for (ParameterRecord& record : all) {
    Parameter& parameter = record.parameter;
    if (op.inputs.size() < inputs) {
      parameter.read_by_host = parameter.value_depend || parameter.scalar ||
                               parameter.scalar_list ||
                               has_bit(functions.inputs_read, op.inputs.size());
      op.inputs.push_back(parameter);
      continue;
    }
    if (follows(record, FollowType::SHAPE)) {
      followed_shapes[op.outputs.size()] = index_of(all, record.follows);
    }
    op.kernel_writes_shapes |= parameter.shape_depends_on_compute;
    parameter.shape_depends_on_compute |=
        has_bit(functions.outputs_shaped_by_kernel, op.outputs.size());
    op.outputs.push_back(parameter);
  }
  op.has_tiling = functions.tiling != nullptr;
  op.has_dtype_inference = functions.infer_dtype != nullptr;
  op.has_shape_inference =
      functions.infer_shape != nullptr || followed_shapes.size() == op.outputs.size();
}

Operator describe_definition(const host::DefinitionRecord& definition) {
  Operator op;
  op.type = definition.type;
  for (const auto& [chip, ignored] : definition.chips) op.chips.push_back(chip);
  op.architecture = &architecture_for(op.chips);
  ConfigRecord config = config_for(*op.architecture, definition);
  op.kernel_file = config.settings.emplace("opFile.value", snake_case(op.type)).first->second;
  op.kernel_function =
      config.settings.emplace("opInterface.value", snake_case(op.type)).first->second;
  for (const host::AttributeRecord& record : definition.attributes) {
    if (!record.typed) mistake("attribute %s has no type", record.attribute.name.c_str());
    op.attributes.push_back(record.attribute);
  }
  op.private_attributes =
      host::Registry::get().private_attributes[&host::functions_of(op.type.c_str())];
  describe_parameters(definition.common, config, op);
  op.template_keys = host::template_keys(op);
  op.tiling_structs = host::tiling_structs(op.type);
  return op;
}

}  // namespace

const Architecture& architecture_for(const std::vector<std::string>& chips) {
  if (const Chip* named = named_chip()) return architecture_of(*named);
  const Architecture& usual = architectures().front();
  const Architecture* first = nullptr;
  for (const std::string& chip : chips) {
    const Architecture* listed = architecture_for_soc(chip);
    if (listed == &usual) return usual;
    if (first == nullptr) first = listed;
  }
  return first != nullptr ? *first : usual;
}

Operator describe(const std::string& type) {
  const host::Registry& registry = host::Registry::get();
  for (const auto& entry : registry.definitions) {
    if (entry.first != type) continue;
    Operator op;
    host::guard("the definition of " + type, [&] {
      const std::unique_ptr<ops::OpDef> definition(entry.second(type.c_str()));
      for (const auto& config : registry.configs) {
        if (config.type == type) definition->AICore().AddConfig(config.chip, config.make());
      }
      op = describe_definition(host::Records::of(*definition));
      return ge::GRAPH_SUCCESS;
    });
    return op;
  }
  throw Error("no definition of " + type + " is registered with OP_ADD");
}

}  // namespace tilecast_sim::opdef
