#include "tools/judge/project_call.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <utility>

#include "sim/device/machine/device.h"

namespace tilecast::judge {
namespace {

namespace opdef = tilecast_sim::opdef;
namespace project = tilecast_sim::project;

/// In the order of ContestType.
constexpr std::array kAclTypes = {ACL_FLOAT,  ACL_FLOAT16, ACL_BF16,   ACL_INT8,
                                  ACL_INT16,  ACL_INT32,   ACL_INT64,  ACL_UINT8,
                                  ACL_UINT16, ACL_UINT32,  ACL_UINT64, ACL_BOOL};

aclDataType acl_type(ContestType type) { return kAclTypes.at(static_cast<std::size_t>(type)); }

std::vector<std::string> words_for(const std::string& folder, const ProjectOptions& options) {
  std::vector<std::string> words = {folder};
  for (const std::string& path : options.includes) {
    words.insert(words.end(),
                 {"-I", std::filesystem::weakly_canonical(std::filesystem::absolute(path))});
  }
  for (const std::string& macro : options.macros) words.insert(words.end(), {"-D", macro});
  if (options.has_debug_information) words.emplace_back("-g2");
  return words;
}

template <class Item>
std::size_t index_named(const std::vector<Item>& items, const std::string& name) {
  return std::ranges::find(items, name, &Item::name) - items.begin();
}

aclTensor dense_tensor(const Tensor& tensor, void* address) {
  aclTensor made;
  made.shape = made.storage_shape = made.strides = tensor.shape;
  std::int64_t stride = 1;
  for (auto size = made.strides.rbegin(); size != made.strides.rend(); ++size) {
    stride *= std::exchange(*size, stride);
  }
  made.dtype = acl_type(tensor.type);
  *made.storage = address;
  return made;
}

/// A number or a list, for an input that the problem gives as an attribute.
project::Operand operand_for(const Attribute& value, aclDataType dtype) {
  aclTensor tensor;
  tensor.dtype = dtype;
  if (const auto* list = std::get_if<IntegerList>(&value)) {
    tensor.shape = {std::ssize(*list)};
    const auto bytes = project::bytes_at(list->data(), list->size() * sizeof(std::int64_t));
    return {tensor, project::converted(bytes, ACL_INT64, dtype)};
  }
  if (const auto* list = std::get_if<FloatList>(&value)) {
    tensor.shape = {std::ssize(*list)};
    const auto bytes = project::bytes_at(list->data(), list->size() * sizeof(float));
    return {tensor, project::converted(bytes, ACL_FLOAT, dtype)};
  }
  const double number = number_in(value).value_or(0);
  tensor.shape = {1};
  return {tensor, project::converted(project::bytes_at(&number, sizeof number), ACL_DOUBLE, dtype)};
}

/// Any number suits any other. Returns false, and changes nothing, if the kinds differ.
bool assign(opdef::Value& target, const Attribute& source) {
  const auto convert = []<class To, class From>(To& to, const From& from) {
    if constexpr (std::is_same_v<To, From>) {
      to = from;
      return true;
    } else if constexpr (std::is_arithmetic_v<To> && std::is_arithmetic_v<From>) {
      to = static_cast<To>(from);
      return true;
    }
    return false;
  };
  return std::visit(convert, target, source);
}

const char* kind_of(const Attribute& attribute) {
  if (number_in(attribute)) return "a number";
  if (std::holds_alternative<FloatList>(attribute)) return "a list of floats";
  return std::holds_alternative<std::string>(attribute) ? "a string" : "a list of integers";
}

/// An operator works in place if an output has an input's name, or if it has no outputs. The
/// `results` that it has no outputs for are then in its first other inputs, as with an optimiser.
std::vector<std::optional<std::size_t>> overwritten_inputs(const opdef::Operator& op,
                                                           const std::vector<std::size_t>& inputs,
                                                           std::size_t results) {
  std::vector<std::optional<std::size_t>> overwritten;
  for (const opdef::Parameter& output : op.outputs) {
    const auto found = std::ranges::find(inputs, index_named(op.inputs, output.name));
    overwritten.emplace_back();
    if (found != inputs.end()) overwritten.back() = found - inputs.begin();
  }
  const auto is_input = [](std::optional<std::size_t> input) { return input.has_value(); };
  if (!op.outputs.empty() && std::ranges::none_of(overwritten, is_input)) return overwritten;
  for (std::size_t i = 0; i < inputs.size() && overwritten.size() < results; ++i) {
    if (std::ranges::count(overwritten, std::optional(i)) == 0) overwritten.emplace_back(i);
  }
  return overwritten;
}

std::string shape_text(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "[" + text + "]";
}

/// Empty if the operator infers the reference's shapes and types.
std::string inference_fault(const opdef::Operator& op, const opdef::Call& call, const Case& c) {
  const auto differs = [&](std::size_t i, const std::string& theirs, const std::string& ours) {
    return fmt::format("infers {} for {}, but the reference has {}", theirs, op.outputs[i].name,
                       ours);
  };
  try {
    if (op.has_shape_inference) {
      const auto shapes = opdef::infer_shapes(op, call);
      for (std::size_t i = 0; i < shapes.size(); ++i) {
        if (op.outputs[i].shape_depends_on_compute || shapes[i] == c.outputs[i].shape) continue;
        return differs(i, shape_text(shapes[i]), shape_text(c.outputs[i].shape));
      }
    }
    if (op.has_dtype_inference) {
      const auto dtypes = opdef::infer_dtypes(op, call);
      for (std::size_t i = 0; i < dtypes.size(); ++i) {
        const aclDataType expected = acl_type(c.outputs[i].type);
        if (dtypes[i] == expected) continue;
        return differs(i, opdef::dtype_name(dtypes[i]), opdef::dtype_name(expected));
      }
    }
  } catch (const opdef::Error& error) {
    return std::string("fails in inference: ") + error.what();
  }
  return "";
}

void require(aclError status) {
  if (status != ACL_SUCCESS) throw std::runtime_error(aclGetRecentErrMsg());
}

void launch(aclOpExecutor& executor, void* stream) {
  void* workspace = nullptr;
  if (executor.workspace_bytes > 0) {
    require(aclrtMalloc(&workspace, executor.workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  require(tilecast_sim::nnopbase::call("the launch", [&] {
    if (executor.run) executor.run({"the judge", {}, executor, workspace, stream});
  }));
  aclrtSynchronizeStream(stream);  // A failure here is among the findings.
  if (workspace != nullptr) aclrtFree(workspace);
}

bool has_layer(const std::filesystem::path& folder) {
  return is_directory(folder / "op_api") || is_directory(folder / "op_host/op_api");
}

/// A layer may cast a bool result once more, so its kernel is free to write any byte for true.
void make_bools_plain(const Tensor& output, void* address) {
  if (output.type != ContestType::boolean) return;
  const std::span bytes(static_cast<unsigned char*>(address), output.bytes);
  const auto is_odd = [](unsigned char byte) { return byte > 1 && byte != kPoison; };
  if (std::ranges::none_of(bytes, is_odd)) return;
  std::ranges::replace_if(bytes, is_odd, 1);
  tilecast_sim::Findings findings;
  findings.warning(tilecast_sim::Check::bad_parameter, {},
                   "the kernel writes a bool that is neither 0 nor 1; it counts as true here, but "
                   "the op_api layer must turn it into 1");
  tilecast_sim::Device::get().report(findings);
}

/// The project of an exported formula calls its inputs x1, x2 and so on, whatever the formula does.
bool goes_by_position(const opdef::Operator& op, std::size_t attributes) {
  return op.type.starts_with("Tilecast") && op.attributes.size() == attributes &&
         std::ranges::all_of(op.attributes, [](const opdef::Attribute& attribute) {
           return attribute.name.starts_with('x') &&
                  attribute.name.find_first_not_of("0123456789", 1) == std::string::npos;
         });
}

}  // namespace

ProjectCall::ProjectCall(const std::string& folder, Interface interface)
    : interface_(std::move(interface)),
      project_(project::Project::open(words_for(folder, interface_.project))),
      binding_(choose()),
      has_layer_(has_layer(folder)) {
  const std::string fault = project::chip_fault(*binding_.op);
  if (!fault.empty()) throw std::invalid_argument(fault);
}

ProjectCall::Binding ProjectCall::bind(const opdef::Operator& op) const {
  const auto refuse = [&](const std::string& why) { throw std::invalid_argument(op.type + why); };
  Binding binding{&op, {}, {}, {}};
  for (std::size_t i = 0; i < op.inputs.size(); ++i) binding.inputs.push_back(i);
  const bool by_position = goes_by_position(op, interface_.attributes.size());
  for (std::size_t i = 0; i < interface_.attributes.size(); ++i) {
    const std::string& name =
        by_position ? op.attributes[i].name : interface_.attribute_names.at(i);
    const Attribute& given = interface_.attributes[i];
    if (const std::size_t at = index_named(op.inputs, name); at < op.inputs.size()) {
      if (std::holds_alternative<std::string>(given)) refuse("'s input " + name + " is no string");
      binding.attributes.push_back({true, at});
      std::erase(binding.inputs, at);
      continue;
    }
    const std::size_t at = index_named(op.attributes, name);
    if (at == op.attributes.size()) refuse(" has no attribute or input named " + name);
    if (opdef::Value value = op.attributes[at].value; !assign(value, given)) {
      refuse("'s attribute " + name + " is not " + kind_of(given));
    }
    binding.attributes.push_back({false, at});
  }
  for (const opdef::Attribute& attribute : op.attributes) {
    if (attribute.required && !by_position &&
        std::ranges::count(interface_.attribute_names, attribute.name) == 0) {
      refuse(" needs the attribute " + attribute.name + ", which the problem does not give");
    }
  }
  const std::size_t declared = binding.inputs.size();
  for (std::size_t i = declared; i-- > 0 && binding.inputs.size() > interface_.inputs;) {
    if (op.inputs[binding.inputs[i]].presence != opdef::Presence::kOptional) continue;
    binding.inputs.erase(binding.inputs.begin() + static_cast<std::ptrdiff_t>(i));
  }
  binding.overwritten = overwritten_inputs(op, binding.inputs, interface_.outputs);
  if (binding.inputs.size() != interface_.inputs ||
      binding.overwritten.size() != interface_.outputs) {
    refuse(fmt::format(" has {} inputs and {} outputs, but the problem has {} and {}", declared,
                       op.outputs.size(), interface_.inputs, interface_.outputs));
  }
  return binding;
}

ProjectCall::Binding ProjectCall::choose() const {
  const std::string& wanted = interface_.project.type;
  std::vector<Binding> fitting;
  std::string types;
  std::string reasons;
  for (const opdef::Operator& op : project_.operators()) {
    types += (types.empty() ? "" : ", ") + op.type;
    try {
      if (wanted.empty() || wanted == op.type) fitting.push_back(bind(op));
    } catch (const std::invalid_argument& reason) {
      reasons += (reasons.empty() ? "" : "; ") + std::string(reason.what());
    }
  }
  if (fitting.size() == 1) return fitting[0];
  if (fitting.empty() && !reasons.empty()) throw std::invalid_argument(reasons);
  throw std::invalid_argument("choose one of the project's operators with --type: " + types);
}

std::vector<std::vector<ContestType>> ProjectCall::columns() const {
  const opdef::Operator& op = *binding_.op;
  std::vector<std::vector<ContestType>> all;
  for (std::size_t k = 0; k < op.columns; ++k) {
    std::vector<ContestType> column;
    const auto add = [&](const opdef::Parameter& parameter) {
      const auto* found = std::ranges::find(kAclTypes, parameter.dtypes[k]);
      if (found != kAclTypes.end()) column.push_back(ContestType(found - kAclTypes.begin()));
    };
    for (const std::size_t input : binding_.inputs) add(op.inputs[input]);
    std::ranges::for_each(op.outputs, add);
    for (std::size_t i = op.outputs.size(); i < binding_.overwritten.size(); ++i) {
      if (const auto input = binding_.overwritten[i]) add(op.inputs[binding_.inputs[*input]]);
    }
    if (column.size() == interface_.inputs + interface_.outputs) all.push_back(column);
  }
  return all;
}

std::vector<void*> ProjectCall::place_in_outputs(const Case& c, void* const* addresses) const {
  std::vector<void*> placed(addresses, addresses + c.inputs.size() + c.outputs.size());
  for (std::size_t i = 0; i < c.outputs.size(); ++i) {
    const std::optional<std::size_t> input = binding_.overwritten[i];
    if (!input) continue;
    void* const output = addresses[c.inputs.size() + i];
    const std::uint64_t bytes = c.inputs[*input].bytes;
    require(aclrtMemcpy(output, bytes, addresses[*input], bytes, ACL_MEMCPY_DEVICE_TO_DEVICE));
    placed[*input] = output;
  }
  return placed;
}

project::Arguments ProjectCall::arguments_for(const Case& c, void* const* addresses) const {
  const opdef::Operator& op = *binding_.op;
  project::Arguments arguments{project::Operands(op.inputs.size()), {}, {}};
  for (std::size_t i = 0; i < c.inputs.size(); ++i) {
    arguments.inputs[binding_.inputs[i]].push_back({dense_tensor(c.inputs[i], *addresses++)});
  }
  for (std::size_t i = 0; i < op.outputs.size(); ++i) {
    arguments.outputs.emplace_back().push_back({dense_tensor(c.outputs[i], *addresses++)});
  }
  for (const opdef::Attribute& attribute : op.attributes) {
    arguments.attributes.push_back(attribute.value);
  }
  const auto column = opdef::find_column(op, project::call_of(op, arguments));
  for (std::size_t i = 0; i < c.attributes.size(); ++i) {
    const auto [is_input, at] = binding_.attributes[i];
    if (is_input) {
      const auto dtype = static_cast<aclDataType>(op.inputs[at].dtypes.at(column.value_or(0)));
      arguments.inputs[at].push_back(operand_for(c.attributes[i], dtype));
    } else {
      assign(arguments.attributes[at], c.attributes[i]);
    }
  }
  return arguments;
}

/// aclnn never calls these functions, and many projects keep the generator's stubs.
void ProjectCall::check_inference(const Case& c, const project::Arguments& arguments) const {
  const opdef::Operator& op = *binding_.op;
  const std::string fault = inference_fault(op, project::call_of(op, arguments), c);
  if (fault.empty()) return;
  tilecast_sim::Findings findings;
  findings.warning(tilecast_sim::Check::bad_parameter, {},
                   "{} {}; aclnn does not use inference, but a graph does", op.type, fault);
  tilecast_sim::Device::get().report(findings);
}

std::optional<Failure> ProjectCall::run(const Case& c, void* const* addresses, void* stream) const {
  for (std::size_t i = 0; i < c.outputs.size(); ++i) {
    const std::optional<std::size_t> input = binding_.overwritten[i];
    if (!input || c.inputs[*input].shape == c.outputs[i].shape) continue;
    return Failure{Failure::Kind::cannot_judge,
                   fmt::format("{} overwrites an input of shape {}, but the reference has {}",
                               binding_.op->type, shape_text(c.inputs[*input].shape),
                               shape_text(c.outputs[i].shape))};
  }
  const project::Arguments arguments = arguments_for(c, place_in_outputs(c, addresses).data());
  check_inference(c, arguments);
  aclOpExecutor executor;
  try {
    executor = project::plan(project_, *binding_.op, arguments);
  } catch (const project::CannotBuild& trouble) {
    return Failure{Failure::Kind::cannot_judge, trouble.what()};
  } catch (const project::BuildError& error) {
    return Failure{Failure::Kind::compile_error, std::string("fails: ") + error.what()};
  } catch (const std::runtime_error& error) {
    return Failure{Failure::Kind::tiling, std::string("refuses the call: ") + error.what()};
  }
  launch(executor, stream);
  for (std::size_t i = 0; has_layer_ && i < c.outputs.size(); ++i)
    make_bools_plain(c.outputs[i], addresses[c.inputs.size() + i]);
  return std::nullopt;
}

}  // namespace tilecast::judge
