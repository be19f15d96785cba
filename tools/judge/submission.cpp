#include "tools/judge/submission.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "sim/device/machine/settings.h"
#include "sim/listeners/timing/profile_file.h"
#include "sim/toolchain/driver/unsupported.h"
#include "tilecast/error.h"
#include "tools/judge/attributes.h"
#include "tools/judge/build_cache.h"
#include "tools/judge/contract.h"
#include "tools/judge/wire.h"

namespace tilecast::judge {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLibrary = "submission.so";
constexpr const char* kProfiles = "profiles";
constexpr const char* kFindings = "findings";

std::string parameters_for(const Interface& interface) {
  std::string text = fmt::format(
      "a GM_ADDR and a TensorGroupInfo for each of {} tensors, then int64_t cores, aclrtStream",
      interface.inputs + interface.outputs);
  for (const Attribute& attribute : interface.attributes) {
    text.append(", ").append(kAttributeSpellings.at(attribute.index()).parameter);
  }
  return text;
}

std::string driver_for(const Interface& interface) {
  std::string arguments;
  for (std::size_t i = 0; i < interface.inputs + interface.outputs; ++i) {
    arguments += fmt::format("(uint8_t*)data_[{0}], groups_[{0}], ", i);
  }
  arguments += "cores_, stream_";
  for (std::size_t i = 0; i < interface.attributes.size(); ++i) {
    const char* argument = kAttributeSpellings.at(interface.attributes[i].index()).argument;
    arguments += ", " + fmt::format(fmt::runtime(argument), fmt::format("attributes_[{}]", i));
  }
  return fmt::format(R"(#line 1 "the judge's driver"
extern "C" void {}(void* const* data_, const TensorGroupInfo* groups_, int64_t cores_,
                   aclrtStream stream_, const void* const* attributes_) {{
  run_kernel({});
}}
)",
                     kEntryName, arguments);
}

/// Without its goal. `source` may be empty. It puts the text `driver` in a file of the folder.
std::vector<std::string> compile_command(const std::string& source, const std::string& driver,
                                         const Interface& interface, const std::string& toolkit,
                                         const tilecast_sim::Chip& chip, const fs::path& folder) {
  write_file(folder / "driver.asc", driver);
  std::vector<std::string> command = {
      toolkit + "/bin/bisheng", std::string("--npu-arch=") + architecture_of(chip).name,
      "-fmacro-prefix-map=./=", "-include", toolkit + "/include/tilecast_sim/contest.h"};
  // Unlike #include, -include takes any file name. It puts ./ before a relative one.
  if (!source.empty()) command.insert(command.end(), {"-include", source});
  command.push_back(folder / "driver.asc");
  if (interface.project.skips_device_rules) command.push_back(std::string("-D") + kNoDeviceRules);
  for (const auto& path : interface.project.includes) command.insert(command.end(), {"-I", path});
  for (const auto& macro : interface.project.macros) command.insert(command.end(), {"-D", macro});
  return command;
}

/// The linker starts the program here, even if the submission has a `main`.
constexpr std::string_view kKeptMain = R"(
extern "C" int tilecast_run_kept_case(void* entry);
extern "C" int __wrap_main() {{ return tilecast_run_kept_case((void*){}); }}
)";

void check_readable(const std::string& source) {
  if (access(source.c_str(), R_OK) != 0) throw_errno("cannot read '" + source + "'");
  if (!fs::is_regular_file(source)) throw ValueError("'" + source + "' is not a regular file");
}

std::uint64_t bytes_of(const std::vector<Tensor>& tensors) {
  std::uint64_t bytes = 0;
  for (const Tensor& tensor : tensors) bytes += tensor.bytes;
  return bytes;
}

void store_inputs(int file, const Case& c) {
  resize_file(file, bytes_of(c.inputs) + bytes_of(c.outputs));
  std::uint64_t offset = 0;
  for (const Tensor& input : c.inputs) {
    write_at(file, offset, input.data, input.bytes);
    offset += input.bytes;
  }
}

void load_outputs(int file, const Case& c) {
  std::uint64_t offset = bytes_of(c.inputs);
  for (const Tensor& output : c.outputs) {
    if (output.data != nullptr) read_at(file, offset, output.data, output.bytes);
    offset += output.bytes;
  }
}

}  // namespace

ContestType contest_type(DType dtype) {
  // clang-format off
  switch (dtype) {
    case DType::f32: return ContestType::f32;
    case DType::f16: return ContestType::f16;
    case DType::bf16: return ContestType::bf16;
    case DType::i8: return ContestType::i8;
    case DType::u8: return ContestType::u8;
    case DType::i16: return ContestType::i16;
    case DType::i32: return ContestType::i32;
    case DType::i64: return ContestType::i64;
    case DType::boolean: return ContestType::boolean;
    case DType::f64: break;
  }
  // clang-format on
  throw TypeError("a CANNJudge kernel cannot take f64");
}

void choose_chip(const std::string& name) {
  if (tilecast_sim::find_chip(name) == nullptr) {
    throw ValueError("unknown chip '" + name + "'; the chips are " + tilecast_sim::chip_names());
  }
  setenv("TILECAST_SIM_CHIP", name.c_str(), 1);
}

std::string build_program(const std::string& source, const Interface& interface,
                          const std::string& toolkit, const tilecast_sim::Chip& chip) {
  const TemporaryFolder folder;
  const fs::path program = folder.path() / "case";
  const std::string driver = source.empty()
                                 ? fmt::format(kKeptMain, "nullptr")
                                 : driver_for(interface) + fmt::format(kKeptMain, kEntryName);
  std::vector<std::string> command =
      compile_command(source, driver, interface, toolkit, chip, folder.path());
  // The judge has checked the device rules already.
  command.insert(command.end(), {"-g", "--no-device-rules", "-Wl,--wrap=main",
                                 "-ltilecast_kept_case", "-o", program});
  Process compiler(command, contained(folder.path()));
  if (!compiler.wait({.time = std::chrono::minutes(5)}).is_success()) {
    throw std::runtime_error("cannot build the case as a program:\n" + compiler.take_output());
  }
  return read_file(program);
}

Submission::Submission(const std::string& source, Interface interface, std::string toolkit,
                       std::chrono::milliseconds compile_time)
    : interface_(std::move(interface)), toolkit_(std::move(toolkit)), compile_time_(compile_time) {
  if (fs::is_directory(source)) {
    project_ = source;
    if (interface_.project.skips_device_rules)
      interface_.project.macros.emplace_back(kNoDeviceRules);
    open_project();
    return;
  }
  if (!interface_.project.type.empty()) {
    throw ValueError("--type is only for the folder of an operator project");
  }
  check_readable(source);
  if (!interface_.is_cached) {
    compile(source, compile_time);
    return;
  }
  build_once(source, toolkit_, architecture_of(chip()).name, folder_.path() / kLibrary, [&] {
    compile(source, compile_time);
    return !compilation_.failure;
  });
}

const tilecast_sim::Chip& Submission::chip() const {
  const tilecast_sim::Chip* own = tilecast_sim::find_chip(definition_.chip);
  return own != nullptr ? *own : *tilecast_sim::settings_from_environment().chip;
}

void Submission::compile(const std::string& source, std::chrono::milliseconds time) {
  std::vector<std::string> command =
      compile_command(source, driver_for(interface_), interface_, toolkit_, chip(), folder_.path());
  command.insert(command.end(), {"-shared", "-Wl,-z,defs", "-o", folder_.path() / kLibrary});
  Process compiler(command, contained(folder_.path()));
  const Ending ending = compiler.wait({.time = time});
  compilation_.printed = compiler.take_output();
  if (ending.is_success()) return;
  const std::string& printed = compilation_.printed;
  if (printed.ends_with(std::string(tilecast_sim::driver::kNotSimulated) + "\n")) {
    throw CannotJudge(printed.substr(0, printed.size() - 1));
  }
  // Only status 1 blames the source.
  if (ending.kind == Ending::Kind::signal ||
      (ending.kind == Ending::Kind::exit && ending.number != 1)) {
    throw CannotJudge("the compiler " + ending.message + "\n" + compilation_.printed);
  }
  std::string message = "does not compile";
  if (ending.kind == Ending::Kind::time_limit || ending.kind == Ending::Kind::memory_limit) {
    message += ": the compiler " + ending.message;
  }
  // Only if nothing else is wrong, since an earlier error can hide run_kernel.
  if (printed.find("the judge's driver:") < printed.find("error")) {
    message += ": run_kernel must take " + parameters_for(interface_);
  }
  compilation_.failure = {Failure::Kind::compile_error, message};
}

void Submission::open_project() {
  for (const char* part : {"op_host", "op_kernel"}) {
    if (fs::is_directory(fs::path(project_) / part)) continue;
    throw ValueError(fmt::format("'{}' is not an operator project: it has no {}/", project_, part));
  }
  store_message(messages_.get(), interface_);
  start_host();
  const auto failure = await_host({.time = compile_time_});
  compilation_.printed = host_->take_output();
  if (failure) {
    host_.reset();
    std::string message = "has host code that does not build";
    if (failure->kind == Failure::Kind::time_limit || failure->kind == Failure::Kind::memory_limit)
      message += ": the build " + failure->message;
    compilation_.failure = {Failure::Kind::compile_error, message};
    return;
  }
  definition_ = load_message<Definition>(messages_.get());
  if (!definition_.mismatch.empty()) throw ValueError(definition_.mismatch);
}

/// Gives the host its turn. The time that it spends in building kernels does not count.
std::optional<Failure> Submission::await_host(const Limits& limits) {
  char turn = 0;
  host_->give_turn();
  do {
    Limits now = limits;
    if (turn == kBuilding) now.time = compile_time_;
    if (auto failure = host_->await(now, turn)) return failure;
  } while (turn != 0);
  return std::nullopt;
}

void Submission::check(const Case& c) const {
  const auto same_type = [](const Attribute& a, const Attribute& b) {
    return a.index() == b.index();
  };
  if (c.inputs.size() != interface_.inputs || c.outputs.size() != interface_.outputs ||
      !std::ranges::equal(c.attributes, interface_.attributes, same_type)) {
    throw ValueError("the case does not match the parameters of run_kernel");
  }
  if (!c.chip.empty() && tilecast_sim::find_chip(c.chip) == nullptr) {
    throw ValueError("unknown chip '" + c.chip + "'");
  }
  if (c.watched && (c.watched->output >= c.outputs.size() ||
                    c.watched->offset >= c.outputs[c.watched->output].bytes)) {
    throw ValueError("the watched byte is not in an output");
  }
}

void Submission::start_host() {
  host_.emplace(
      std::vector<std::string>{toolkit_ + "/libexec/submission-host",
                               is_project() ? fs::path(project_) : folder_.path() / kLibrary,
                               folder_.path() / kProfiles, folder_.path() / kFindings},
      messages_.get(), tensors_.get(), folder_.path());
}

CaseResult Submission::run(const Case& c, const Limits& limits) {
  if (compilation_.failure) return compilation_;
  check(c);
  if (is_project() && !host_) open_project();
  if (compilation_.failure) return compilation_;
  store_inputs(tensors_.get(), c);
  store_message(messages_.get(), c);
  if (c.wants_profiles) write_file(folder_.path() / kProfiles, "");
  fs::remove(folder_.path() / kFindings);
  if (!host_) start_host();

  CaseResult result;
  result.failure = await_host(limits);
  result.printed = host_->take_output();
  if (result.failure) {
    host_.reset();
    result.seen.findings = findings_so_far(folder_.path() / kFindings);
    return result;
  }
  auto reply = load_message<CaseResult>(messages_.get());
  result.failure = std::move(reply.failure);
  if (result.failure && result.failure->kind == Failure::Kind::cannot_judge) {
    throw CannotJudge(result.failure->message + "\n" + result.printed);
  }
  if (result.failure) return result;
  result.seen = std::move(reply.seen);
  const tilecast_sim::ProfileSink keep = [&](tilecast_sim::Profile profile) {
    result.seen.profiles.push_back(std::move(profile));
  };
  if (c.wants_profiles)
    tilecast_sim::read_profiles(folder_.path() / kProfiles, c.on_profile ? c.on_profile : keep);
  load_outputs(tensors_.get(), c);
  return result;
}

}  // namespace tilecast::judge
