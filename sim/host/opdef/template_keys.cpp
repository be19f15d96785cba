// A key holds the first parameter in its lowest bits. A UINT is stored as its position among the
// declared values, and the other kinds as themselves.
#include "sim/host/opdef/records.h"

namespace tilecast_sim::host {
namespace {

using opdef::TemplateParameter;
using Numbers = std::vector<uint64_t>;

constexpr uint64_t kMostValues = 1 << 20;

Numbers expand_ranges(const char* name, const Numbers& given) {
  if (given.size() < 2 || given[0] > ASCENDC_TPL_UI_MIX) {
    mistake("%s needs ASCENDC_TPL_UI_LIST, _RANGE or _MIX, and then values", name);
  }
  if (given[0] == ASCENDC_TPL_UI_LIST) return {given.begin() + 1, given.end()};
  if (given[1] > (given.size() - 2) / 2) mistake("%s has fewer ranges than it says", name);
  Numbers values;
  size_t at = 2;
  for (; at < 2 + 2 * given[1]; at += 2) {
    if (given[at + 1] - given[at] >= kMostValues) mistake("%s has a backward or huge range", name);
    for (uint64_t i = 0; i <= given[at + 1] - given[at]; ++i) values.push_back(given[at] + i);
  }
  while (given[0] == ASCENDC_TPL_UI_MIX && at < given.size()) values.push_back(given[at++]);
  return values;
}

Numbers values_of(const KeyEntry& entry) {
  Numbers given;
  for (const KeyNumber number : entry.numbers) given.push_back(number.value);
  return entry.kind == KeyEntry::kUint ? expand_ranges(entry.name, given) : given;
}

/// With references to inputs and outputs replaced by their dtypes or formats.
Numbers values_of(const KeyEntry& entry, const opdef::Operator& op) {
  if (entry.kind == KeyEntry::kUint) return values_of(entry);
  Numbers values;
  const auto add = [&](uint64_t value) {
    if (std::ranges::count(values, value) == 0) values.push_back(value);
  };
  for (const uint64_t value : values_of(entry)) {
    if (value < ASCENDC_TPL_INPUT(0)) {
      add(value);
      continue;
    }
    const bool output = value >= ASCENDC_TPL_OUTPUT(0);
    const auto& parameters = output ? op.outputs : op.inputs;
    const uint64_t index = value % ASCENDC_TPL_INPUT(0);
    if (index >= parameters.size())
      mistake("%s refers to a tensor that is not defined", entry.name);
    const opdef::Parameter& tensor = parameters[index];
    for (const int each : entry.kind == KeyEntry::kFormat ? tensor.formats : tensor.dtypes) {
      add(static_cast<uint64_t>(each));
    }
  }
  return values;
}

/// CANN ignores the operator's name in the declaration, so a lone one serves whatever it is called.
const KeyRecord* find_keys(const std::string& type) {
  const Registry& registry = Registry::get();
  if (const auto found = registry.keys.find(type); found != registry.keys.end()) {
    return &found->second;
  }
  const bool lone = registry.keys.size() == 1 && registry.definitions.size() == 1;
  return lone ? &registry.keys.begin()->second : nullptr;
}

void add_selection(const std::vector<KeyEntry>& entries, const opdef::Operator& op,
                   opdef::TemplateKeys& keys) {
  std::vector<Numbers>& selection = keys.selections.emplace_back();
  for (const TemplateParameter& parameter : keys.parameters) {
    const char* name = parameter.name.c_str();
    const auto entry = std::ranges::find(entries, parameter.name, &KeyEntry::name);
    if (entry == entries.end()) mistake("an ASCENDC_TPL_ARGS_SEL leaves out %s", name);
    for (const uint64_t value : selection.emplace_back(values_of(*entry, op))) {
      if (std::ranges::count(parameter.values, value) == 0) {
        mistake("%" PRIu64 " is selected for %s, but not declared", value, name);
      }
    }
  }
  const auto data = std::ranges::find(entries, KeyEntry::kStruct, &KeyEntry::kind);
  keys.structs.emplace_back(data != entries.end() ? data->name : "");
}

uint64_t position_of(const Numbers& values, uint64_t value) {
  return static_cast<uint64_t>(std::ranges::find(values, value) - values.begin());
}

uint64_t code_of(const TemplateParameter& parameter, uint64_t value) {
  return parameter.kind == TemplateParameter::Kind::kUint ? position_of(parameter.values, value)
                                                          : value;
}

uint64_t shifted_down(uint64_t value, unsigned bits) { return bits < 64 ? value >> bits : 0; }

/// Nothing if the key holds a value that is not declared.
std::optional<Numbers> decode(const std::vector<TemplateParameter>& parameters, uint64_t key) {
  Numbers arguments;
  for (const TemplateParameter& parameter : parameters) {
    const uint64_t code = key & shifted_down(UINT64_MAX, 64 - parameter.bits);
    key = shifted_down(key, parameter.bits);
    const bool by_position = parameter.kind == TemplateParameter::Kind::kUint;
    const uint64_t position = by_position ? code : position_of(parameter.values, code);
    if (position >= parameter.values.size()) return std::nullopt;
    arguments.push_back(parameter.values[position]);
  }
  return key == 0 ? std::optional(arguments) : std::nullopt;
}

}  // namespace

KeyDeclaration::KeyDeclaration(const char* op, std::vector<KeyEntry> declared,
                               KeySelections& selections)
    : type(op), entries(std::move(declared)) {
  Registry::get().keys[type].entries = entries;
  selections.type = type;
  if (!selections.waiting.empty()) selections.select(std::exchange(selections.waiting, {}));
}

bool KeySelections::select(std::vector<std::vector<KeyEntry>> selections) {
  (type != nullptr ? Registry::get().keys[type].selections : waiting) = std::move(selections);
  return true;
}

uint64_t KeyDeclaration::encode(const std::vector<KeyNumber>& arguments) const {
  uint64_t key = 0;
  unsigned shift = 0;
  for (size_t i = 0; i < std::min(entries.size(), arguments.size()) && shift < 64; ++i) {
    uint64_t code = arguments[i].value;
    if (entries[i].kind == KeyEntry::kUint) {
      const Numbers values = values_of(entries[i]);
      code = position_of(values, code);
      if (code == values.size()) {
        absent("%" PRIu64 " is not declared for template parameter %s", arguments[i].value,
               entries[i].name);
        return INVALID_TILING_KEY;
      }
    }
    key |= code << shift;
    shift += entries[i].bits;
  }
  return key;
}

opdef::TemplateKeys template_keys(const opdef::Operator& op) {
  opdef::TemplateKeys keys;
  const KeyRecord* record = find_keys(op.type);
  if (record == nullptr) return keys;
  uint64_t bits = 0;
  for (const KeyEntry& entry : record->entries) {
    const TemplateParameter parameter = {entry.name,
                                         static_cast<TemplateParameter::Kind>(entry.kind),
                                         entry.bits, values_of(entry, op)};
    if (parameter.values.empty() || entry.bits == 0 ||
        shifted_down(parameter.values.size() - 1, entry.bits) != 0) {
      mistake("%s cannot hold %zu values in %u bits", entry.name, parameter.values.size(),
              entry.bits);
    }
    keys.parameters.push_back(parameter);
    bits += entry.bits;
  }
  if (bits > 64) mistake("the template parameters take %" PRIu64 " bits, but a key has 64", bits);
  for (const auto& entries : record->selections) add_selection(entries, op, keys);
  return keys;
}

}  // namespace tilecast_sim::host

namespace tilecast_sim::opdef {

size_t TemplateKeys::selection(uint64_t key) const {
  const std::string named = "tiling key " + std::to_string(key);
  const auto values = host::decode(parameters, key);
  if (!values) throw Error(named + " does not fit ASCENDC_TPL_ARGS_DECL");
  for (size_t i = 0; i < selections.size(); ++i) {
    const auto allows = [](const auto& allowed, uint64_t value) {
      return std::ranges::count(allowed, value) != 0;
    };
    if (std::ranges::equal(selections[i], *values, allows)) return i;
  }
  std::string meaning;
  for (size_t i = 0; i < parameters.size(); ++i) {
    meaning += (i == 0 ? "" : ", ") + parameters[i].name + " = " + std::to_string((*values)[i]);
  }
  throw Error(named + " (" + meaning +
              ") is in no ASCENDC_TPL_ARGS_SEL, so no kernel is built for it");
}

std::vector<uint64_t> TemplateKeys::arguments(uint64_t key) const {
  selection(key);
  return *host::decode(parameters, key);
}

std::vector<uint64_t> TemplateKeys::keys() const {
  std::set<uint64_t> all;
  for (const auto& allowed : selections) {
    std::vector<uint64_t> partial = {0};
    unsigned shift = 0;
    for (size_t i = 0; i < parameters.size(); shift += parameters[i++].bits) {
      if (partial.size() * allowed[i].size() > host::kMostValues)
        throw Error("too many keys are selected");
      for (const uint64_t start : std::exchange(partial, {})) {
        for (const uint64_t value : allowed[i])
          partial.push_back(start | host::code_of(parameters[i], value) << shift);
      }
    }
    all.insert(partial.begin(), partial.end());
  }
  return {all.begin(), all.end()};
}

}  // namespace tilecast_sim::opdef
