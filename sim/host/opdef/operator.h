// The host side of operator projects, without the vendor's types. A project's op_host/ sources
// register themselves here when they are loaded.
//
// sim/include stands in for the headers that CANN installs. Sources written for ops-math also
// include headers of that repository, which are found in its common/inc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "sim/arch/chip.h"

namespace tilecast_sim::opdef {

/// A value of ge::DataType, which is also that of aclDataType.
using Dtype = int;
/// A value of ge::Format, which is also that of aclFormat.
using Format = int;

constexpr Dtype kNoDtype = 28;
constexpr Format kNd = 2;

/// What the host code logged when it failed, or the mistake that it made.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Presence { kRequired, kOptional, kDynamic };

/// An input or an output.
struct Parameter {
  std::string name;
  Presence presence = Presence::kRequired;
  /// One entry for each of the operator's columns, with lists and Follow() expanded.
  std::vector<Dtype> dtypes;
  std::vector<Format> formats;
  /// ValueDepend(): the aclnn API takes an array in host memory.
  bool value_depend = false;
  /// Host code reads its values, by ValueDepend() or a data dependency.
  bool read_by_host = false;
  bool scalar = false;
  bool scalar_list = false;
  /// To(): what a scalar is converted to, as a dtype or as the name of an input.
  Dtype to_dtype = kNoDtype;
  std::string to_input;
  bool auto_contiguous = false;
  bool ignore_contiguous = false;
  bool shape_depends_on_compute = false;
  /// InitValue(): the output is filled with this before the launch.
  std::optional<double> initial_value;
};

using Value =
    std::variant<bool, int64_t, float, std::string, std::vector<bool>, std::vector<int64_t>,
                 std::vector<float>, std::vector<std::vector<int64_t>>>;

struct Attribute {
  std::string name;
  bool required = true;
  /// The default, or zero or empty. Its alternative is the attribute's type.
  Value value;
};

struct TemplateParameter {
  /// A kDatatype reaches the kernel as a type, the others as numbers.
  enum class Kind { kDtype, kFormat, kUint, kBool, kDatatype, kKernelType };
  std::string name;
  Kind kind = Kind::kUint;
  unsigned bits = 0;
  /// Ranges are expanded, and so are ASCENDC_TPL_INPUT and ASCENDC_TPL_OUTPUT.
  std::vector<uint64_t> values;
};

struct TemplateKeys {
  /// Empty if the project's keys are plain numbers.
  std::vector<TemplateParameter> parameters;
  /// For each ASCENDC_TPL_ARGS_SEL, the values that it allows each parameter.
  std::vector<std::vector<std::vector<uint64_t>>> selections;
  /// For each selection, its ASCENDC_TPL_TILING_STRUCT_SEL or nothing.
  std::vector<std::string> structs;

  /// The first selection that covers `key`. Throws Error if there is none.
  size_t selection(uint64_t key) const;
  /// One value for each parameter. Throws Error if no selection covers `key`.
  std::vector<uint64_t> arguments(uint64_t key) const;
  /// Every key that is selected, in ascending order.
  std::vector<uint64_t> keys() const;
};

/// Tiling data that is declared with BEGIN_TILING_DATA_DEF.
struct TilingStructs {
  /// Plain global structs for the kernel's build. They need <stdint.h>. Empty if there are none.
  std::string source;
  /// The struct that is registered for the operator.
  std::string name;
  /// Those that are registered as <Op>_<key>.
  std::vector<std::pair<uint64_t, std::string>> by_key;
};

struct Operator {
  std::string type;
  /// `type` in snake case, unless opInterface.value or opFile.value says otherwise. No extension.
  std::string kernel_function;
  std::string kernel_file;
  std::vector<std::string> chips;  ///< As given to AddConfig.
  /// That of TILECAST_SIM_CHIP, else the default if `chips` has it, else the first of `chips` that
  /// is simulated, else the default. Where its configuration has parameters, they are used.
  const Architecture* architecture = &architectures().front();
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
  std::vector<Attribute> attributes;
  /// From PrivateAttr. They follow the others, and no call gives them.
  std::vector<Attribute> private_attributes;
  size_t columns = 0;
  /// The kernel has one more argument before the workspace, where it leaves its outputs' shapes.
  bool kernel_writes_shapes = false;
  bool has_tiling = false;
  bool has_shape_inference = false;
  bool has_dtype_inference = false;
  TemplateKeys template_keys;
  TilingStructs tiling_structs;
};

/// The types that OP_ADD has registered in this process, in order.
std::vector<std::string> operator_types();

/// Where an operator runs whose definition names these chips.
const Architecture& architecture_for(const std::vector<std::string>& chips);

/// Runs the definition's constructor. Throws Error if there is none or it contradicts itself.
Operator describe(const std::string& type);

/// Drops all that has registered. Call it before loading another project.
void forget_operators();

struct Tensor {
  std::vector<int64_t> shape;
  Dtype dtype = kNoDtype;
  Format format = kNd;
  /// The values in host memory, borrowed. Only for an input that is read_by_host.
  const void* data = nullptr;
  /// In elements. Only for an input that is a view.
  std::vector<int64_t> strides = {};
};

struct Call {
  /// For each parameter its tensors: none for an absent one, any number for a dynamic one.
  std::vector<std::vector<Tensor>> inputs;
  /// Inference needs only their number, and assumes one each if this is empty.
  std::vector<std::vector<Tensor>> outputs;
  /// In declared order. Those left off the end take their defaults.
  std::vector<Value> attributes;
  /// The room for tiling data, unless the project states it. CANN takes it from the kernel's build.
  size_t tiling_capacity = 64 << 10;
};

struct Tiling {
  uint32_t blocks = 0;
  uint64_t key = 0;
  std::vector<uint8_t> data;
  /// In bytes, the system's share included.
  std::vector<size_t> workspaces;
  uint32_t schedule_mode = 0;
  /// SetNeedAtomic(): outputs are to be cleared before the launch.
  bool atomic = false;
  /// The input tensors whose strides the function asked for, counting those that are present.
  std::set<size_t> strides_read = {};
};

// These run the project's functions, and throw Error. Results have an entry per output tensor.
std::vector<std::vector<int64_t>> infer_shapes(const Operator& op, const Call& call);
/// Without a function for it, the dtypes are those of the first column that fits the inputs.
std::vector<Dtype> infer_dtypes(const Operator& op, const Call& call);
Tiling tile(const Operator& op, const Call& call);

/// The first column that has the dtypes of the call's tensors, kNoDtype matching any.
std::optional<size_t> find_column(const Operator& op, const Call& call);

/// Such as "DT_FLOAT16" and "FORMAT_ND".
std::string dtype_name(Dtype dtype);
std::string format_name(Format format);

}  // namespace tilecast_sim::opdef
