#include "sim/toolchain/driver/options.h"

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <iomanip>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "sim/arch/dav_3510.h"
#include "sim/toolchain/driver/host.h"

namespace tilecast_sim::driver {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::string_view kReleaseSpills = "--cce-disable-vf-stack-reserved-ubuf";
constexpr std::string_view kReleaseApi = "--cce-disable-asc-reserved-ubuf";

bool is_any(std::string_view word, Names names) {
  return std::find(names.begin(), names.end(), word) != names.end();
}

bool starts_with_any(std::string_view word, Names prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return word.starts_with(prefix); });
}

[[noreturn]] void refuse_hardware(const std::string& flag) {
  throw std::invalid_argument("'" + flag +
                              "' is out of scope: tilecast simulates only the vector cores of " +
                              describe_architectures());
}

Language language_of_file(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  const std::string extension = dot == std::string::npos ? "" : path.substr(dot);
  if (is_any(extension, {".asc", ".cce"})) return Language::ascend_c;
  if (is_any(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::cpp;
  if (extension == ".aicpu") refuse_hardware(path);
  return extension == ".c" ? Language::c : Language::linker;
}

std::optional<Language> language_named(const std::string& name) {
  if (name == "asc" || name == "cce") return Language::ascend_c;
  if (name == "c++") return Language::cpp;
  if (name == "c") return Language::c;
  if (name == "none") return std::nullopt;
  throw std::invalid_argument("unknown language '" + name + "'; -x takes asc, c++, c or none");
}

/// Build tools put long command lines in a file, and pass @FILE.
Words with_response_files(const Words& arguments) {
  Words result;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with('@')) {
      result.push_back(argument);
      continue;
    }
    std::ifstream file(argument.substr(1));
    if (!file) throw std::invalid_argument("cannot read '" + argument.substr(1) + "'");
    for (std::string word; file >> std::ws && !file.eof();) {
      file >> std::quoted(word, file.peek() == '\'' ? '\'' : '"');
      result.push_back(word);
    }
  }
  return result;
}

class Parser {
 public:
  explicit Parser(Words arguments) : arguments_(std::move(arguments)) {}

  Options parse() {
    while (next_ < arguments_.size()) {
      word_ = arguments_[next_++];
      if (!word_.starts_with('-') && is_folder(word_)) {
        options_.projects.push_back(word_);
      } else if (!word_.starts_with('-')) {
        options_.inputs.push_back({word_, language_ ? *language_ : language_of_file(word_)});
      } else if (!take_goal() && !take_ascend_flag() && !take_preprocessor_flag() &&
                 !take_linker_flag() && !take_compiler_flag() && !take_own_flag()) {
        throw std::invalid_argument("unknown option '" + word_ + "' (see --help)");
      }
    }
    // CMake passes its flags to the step that only links too, and names no architecture there.
    const auto is_source = [](const Input& input) { return input.language != Language::linker; };
    if (!register_flags_.empty() && std::ranges::any_of(options_.inputs, is_source))
      apply_register_flags();
    return options_;
  }

 private:
  /// These may come before the flag that chooses the architecture.
  void apply_register_flags() {
    if (!options_.architecture->has_vector_registers) {
      throw std::invalid_argument("'" + register_flags_.front() + "' needs --npu-arch=dav-3510");
    }
    const auto has = [&](std::string_view flag) {
      return std::ranges::find(register_flags_, flag) != register_flags_.end();
    };
    const std::uint32_t released = (has(kReleaseSpills) ? dav_3510::kSpillBytes : 0) +
                                   (has(kReleaseApi) ? dav_3510::kApiBytes : 0);
    options_.preprocessor.push_back("-DTILECAST_SIM_RELEASED_UB_BYTES=" + std::to_string(released));
  }

  /// The value of a flag, joined to it or in the next word.
  std::optional<std::string> value_of(std::string_view flag) {
    if (word_ == flag) {
      if (next_ == arguments_.size()) throw std::invalid_argument("'" + word_ + "' needs a value");
      return arguments_[next_++];
    }
    const std::string prefix = std::string(flag) + (flag.starts_with("--") ? "=" : "");
    if (word_.starts_with(prefix)) return word_.substr(prefix.size());
    return std::nullopt;
  }

  /// As with other compilers, the goal that stops earliest wins.
  bool aim_at(Goal goal) {
    options_.goal = std::max(options_.goal, goal);
    return true;
  }

  bool take_goal() {
    if (is_any(word_, {"-shared", "--shared"})) return aim_at(Goal::shared_library);
    if (is_any(word_, {"-lib", "--cce-build-static-lib"})) return aim_at(Goal::static_library);
    if (is_any(word_, {"-c", "-dc"})) return aim_at(Goal::objects);
    if (word_ == "-fsyntax-only") return aim_at(Goal::syntax);
    if (word_ == "-E") return aim_at(Goal::preprocessed);
    if (word_ == "--rewrite-only") return aim_at(Goal::rewritten);
    if (is_any(word_, {"-h", "-help", "--help"})) return aim_at(Goal::help);
    return word_ == "--version" && aim_at(Goal::version);
  }

  void choose_soc(const std::string& soc) {
    options_.architecture = architecture_for_soc(soc);
    if (options_.architecture == nullptr) refuse_hardware(soc);
  }

  bool take_ascend_flag() {
    if (const auto arch = value_of("--npu-arch")) {
      options_.architecture = find_architecture(*arch);
      if (options_.architecture == nullptr) refuse_hardware("--npu-arch=" + *arch);
    } else if (const auto core = value_of("--cce-aicore-arch")) {
      options_.architecture = find_architecture(*core);
      if (options_.architecture == nullptr) refuse_hardware("--cce-aicore-arch=" + *core);
    } else if (const auto soc = value_of("--npu-soc")) {
      choose_soc(*soc);
    } else if (const auto version = value_of("--cce-soc-version")) {
      choose_soc(*version);
    } else if (const auto mode = value_of("--run-mode")) {
      if (!is_any(*mode, {"npu", "sim", "cpu"})) {
        throw std::invalid_argument("unknown run mode '" + *mode + "'; use npu, sim or cpu");
      }
      if (*mode == "cpu") {
        options_.preprocessor.insert(options_.preprocessor.end(),
                                     {"-DASCENDC_CPU_DEBUG=1", "-D__CCE_KT_TEST__=1"});
      }
    } else if (is_any(word_, {"--cce-auto-sync", "--cce-auto-sync=on"})) {
      options_.preprocessor.emplace_back("-UTILECAST_SIM_NO_AUTO_SYNC");
    } else if (word_ == "--cce-auto-sync=off") {
      options_.preprocessor.emplace_back("-DTILECAST_SIM_NO_AUTO_SYNC");
    } else if (word_.starts_with("--cce-simd-vf") || is_any(word_, {kReleaseSpills, kReleaseApi})) {
      register_flags_.push_back(word_);
    } else if (starts_with_any(word_, {"--enable-simt", "--cce-aicpu"})) {
      refuse_hardware(word_);
    } else {
      return take_idle_flag();
    }
    return true;
  }

  /// The checks are always on, one pass compiles both sides with all the flags, and there is no
  /// back end to tune.
  bool take_idle_flag() {
    if (word_ == "-mllvm") return value_of("-mllvm").has_value();
    return is_any(word_, {"--sanitizer", "--cce-enable-sanitizer", "-Xaicore-start", "-Xaicore-end",
                          "-Xhost-start", "-Xhost-end", "--cce-aicore-lang", "--cce-fatobj-link",
                          "--cce-mask-opt", "--cce-res-usage", "--cce-enable-print",
                          "--cce-disable-kernel-global-attr-check"}) ||
           starts_with_any(word_, {"--cce-long-call", "--cce-aicore-input-parameter-size="}) ||
           word_ == "--cce-soc-core-type=VecCore";
  }

  bool take_preprocessor_flag() {
    if (word_ == "-DTILECAST_NO_DEVICE_RULES") options_.check_device_rules = false;
    if (is_any(word_, {"-M", "-MM", "-MD", "-MMD", "-MP", "-MG"}) || word_.starts_with("-Wp,")) {
      if (is_any(word_, {"-M", "-MM"})) aim_at(Goal::dependencies);
      options_.writes_dependencies |= is_any(word_, {"-MD", "-MMD"});
      options_.preprocessor.push_back(word_);
      return true;
    }
    for (const char* flag : {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include",
                             "-imacros", "-MF", "-MT", "-MQ"}) {
      if (const auto value = value_of(flag)) {
        options_.names_dependency_file |= is_any(flag, {"-MF"});
        options_.names_dependency_target |= is_any(flag, {"-MT", "-MQ"});
        options_.preprocessor.insert(options_.preprocessor.end(), {flag, *value});
        return true;
      }
    }
    return false;
  }

  bool take_linker_flag() {
    if (starts_with_any(word_, {"-Wl,", "-fuse-ld=", "-static-lib"}) ||
        is_any(word_, {"-rdynamic", "-pie", "-no-pie", "-s"})) {
      options_.inputs.push_back({word_, Language::linker});
      return true;
    }
    for (const char* flag : {"-l", "-L", "-Xlinker"}) {
      if (const auto value = value_of(flag)) {
        options_.inputs.push_back({flag, Language::linker});
        options_.inputs.push_back({*value, Language::linker});
        return true;
      }
    }
    return false;
  }

  /// The host compiler refuses the members of these families that it does not know.
  bool take_compiler_flag() {
    if (word_.starts_with("-std=")) {
      options_.standard = word_;
      return true;
    }
    if (!starts_with_any(word_, {"-O", "-g", "-W", "-f", "-m", "-pedantic",
                                 "-stdlib=", "--sysroot=", "--gcc-toolchain="}) &&
        !is_any(word_, {"-w", "-pthread", "-pipe", "--coverage"})) {
      return false;
    }
    if (is_any(word_, {"-g", "-g2", "-g3", "-ggdb", "-ggdb3", "-g0"}) ||
        word_.starts_with("-gdwarf")) {
      options_.has_debug_information = word_ != "-g0";
    }
    if (word_.starts_with("-fsanitize=")) {
      for (const char* rival : {"address", "thread", "memory", "leak"}) {
        if (word_.find(rival) != std::string::npos) options_.check_pointers = false;
      }
    }
    options_.compiler.push_back(word_);
    return true;
  }

  bool take_own_flag() {
    if (const auto output = value_of("-o")) {
      options_.output = *output;
    } else if (const auto name = value_of("-x")) {
      language_ = language_named(*name);
    } else if (const auto folder = value_of("--launch-headers")) {
      options_.launch_headers = *folder;
    } else if (word_ == "--no-device-rules") {
      options_.check_device_rules = false;
    } else if (word_ == "--keep-remarks") {
      options_.keeps_remarks = true;
    } else if (word_ == "--strict") {
      options_.is_strict = true;
    } else if (word_ == "-v") {
      options_.verbose = true;
    } else {
      return false;
    }
    return true;
  }

  Words arguments_;
  std::size_t next_ = 0;
  std::string word_;
  std::optional<Language> language_;
  Words register_flags_;  ///< Those that only an architecture with vector registers takes.
  Options options_;
};

void check_inputs(const Options& options) {
  if (options.inputs.empty() && !options.projects.empty()) {
    if (options.goal == Goal::shared_library) return;
    throw std::invalid_argument("give a program that calls the operator in '" +
                                options.projects[0] + "', as well as the folder");
  }
  if (options.inputs.empty()) throw std::invalid_argument("no input files (see --help)");
  if (options.goal <= Goal::static_library) return;
  int sources = 0;
  for (const Input& input : options.inputs) sources += input.language != Language::linker ? 1 : 0;
  if (sources == 0) throw std::invalid_argument("no source files; for other endings, use -x asc");
  if (sources > 1 && !options.output.empty()) {
    throw std::invalid_argument("-o names one file, but each source would make its own");
  }
}

}  // namespace

Options parse_options(const Words& arguments) {
  Options options = Parser(with_response_files(arguments)).parse();
  if (is_switched_on("TILECAST_NO_DEVICE_RULES")) options.check_device_rules = false;
  if (is_switched_on("TILECAST_SIM_STRICT")) options.is_strict = true;
  if (options.goal != Goal::help && options.goal != Goal::version) check_inputs(options);
  return options;
}

std::string usage() {
  return R"(Builds Ascend C and ACL programs to run on the simulator.
Usage: tilecast cc FILE... [FOLDER...] [-o OUTPUT] [OPTION...]

A FOLDER is an operator project, whose generated aclnn API the files may call.

  -c, -dc                  Make object files
  -shared, -lib            Make a shared or a static library
  -E, -fsyntax-only        Print the C++ that would be compiled, or only check it
  --rewrite-only           Turn one file into C++ without preprocessing it
  -x asc                   Take the files that follow as Ascend C
  --npu-arch=NAME          The architecture, by default the first of: )" +
         describe_architectures() + R"(
  --run-mode=cpu           Define ASCENDC_CPU_DEBUG and __CCE_KT_TEST__
  --cce-auto-sync=off      Check kernels as if the compiler added no synchronisation
  --launch-headers=DIR     Give each kernel an aclrtlaunch_ function, with its header in DIR
  --no-device-rules        Do not look for code that the vendor's compiler refuses
  --strict                 Fail on a warning of those rules too
  -v                       Print the commands that are run

-D -U -I -L -l -O -g -std= -W... -f... -m... and -M... go to the host's compiler,
which is $TILECAST_CXX, else $CXX, else c++.
)";
}

}  // namespace tilecast_sim::driver
