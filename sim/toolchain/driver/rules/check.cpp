#include "sim/toolchain/driver/rules/check.h"

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"
#include "sim/toolchain/driver/edits.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/rules/code_rules.h"
#include "sim/toolchain/driver/rules/diagnostics.h"
#include "sim/toolchain/driver/rules/vector_rules.h"

namespace tilecast_sim::driver {
namespace {

/// The check could not be made, which is no fault of the source.
struct Unchecked : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Of the flags for the host's compiler, those that change what a source means to Clang.
Words language_flags(const Options& options) {
  Words flags = {options.standard};
  for (const std::string& flag : options.compiler) {
    if (flag.starts_with("--sysroot=") || flag.starts_with("--gcc-toolchain=") ||
        flag.starts_with("-stdlib=") || flag == "-Wno-narrowing" ||
        flag == "-Wno-c++11-narrowing") {
      flags.push_back(flag);
    }
  }
  return flags;
}

/// The real build writes the list of dependencies.
Words without_dependency_flags(const Words& flags) {
  Words kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    if (flag == "-MF" || flag == "-MT" || flag == "-MQ") ++i;
    if (!flag.starts_with("-M") && !flag.starts_with("-Wp,-M")) kept.push_back(flag);
  }
  return kept;
}

/// The scalar unit of Ascend 950 has double, and no source says that it lacks the other
/// conversions.
bool applies(const Rule* rule, const Architecture& architecture) {
  return !architecture.has_vector_registers ||
         (rule != &rule::kDouble && rule != &rule::kUnsignedFloat &&
          rule != &rule::kUnsignedOperand && rule != &rule::kBfloat16);
}

class RulesChecker {
 public:
  RulesChecker(const Options& options, const Words& reading)
      : options_(options), reading_(without_dependency_flags(reading)) {}

  RulesReport check(const Words& device_macros) {
    const SourceMap map = preprocess(device_macros);
    const DeviceView view(map, findings_);
    RulesReport report;
    // Clang cannot copy a class out of an address space, so that alone must not end the check.
    if (!compile(map, view, true) && !compile(map, view, false)) {
      report.unchecked = "Clang does not take this source: " + first_error(printed_, map);
    }
    check_launches(map, view.landmarks().launches);
    for (const auto& [place, rule, message] : findings_) {
      if (map.owner_of(place) != Owner::user || !applies(rule, *options_.architecture)) continue;
      if (!rule->is_only_slow) (rule->is_error ? report.has_errors : report.has_warnings) = true;
      const char* severity = rule->is_error       ? ": error: "
                             : rule->is_only_slow ? ": note: "
                                                  : ": warning: ";
      report.findings += map.describe(place) + severity + message + " [" + rule->name +
                         "]\n  fix: " + rule->fix + "\n";
    }
    return report;
  }

 private:
  bool run_clang(const Words& arguments) {
    const std::string clang = clang_for_rules();
    const Words command = Words{clang,
                                "-w",
                                "-ferror-limit=0",
                                "-fno-caret-diagnostics",
                                "-fno-color-diagnostics",
                                "-fno-crash-diagnostics",
                                "-fno-spell-checking"} +
                          language_flags(options_) + arguments;
    if (options_.verbose) print_command(command);
    std::optional<tilecast::Process> process;
    try {
      process.emplace(
          command, tilecast::ProcessOptions{.output = tilecast::ProcessOptions::Output::captured});
    } catch (const std::system_error&) {
      throw Unchecked("cannot run '" + clang + "'; install Clang, or name it in TILECAST_CLANG");
    }
    const bool is_success = process->wait().is_success();
    printed_ = process->take_output(std::size_t{4} << 20);
    return is_success;
  }

  SourceMap preprocess(const Words& macros) {
    const std::string file = temporary_.file("preprocessed.ii");
    const Words kept = {"-D__gm__=__gm__", "-D__ubuf__=__ubuf__", "-D__host__=__host__",
                        "-D__host_aicore__=__host_aicore__"};
    if (!run_clang(macros + kept + reading_ + Words{"-E", "-o", file})) {
      throw Unchecked("Clang cannot preprocess this source: " +
                      first_error(printed_, SourceMap("", toolkit_)));
    }
    std::string text = without_bracket_qualifiers(tilecast::read_file(file), "__host_aicore__");
    return {without_leftover_launches(std::move(text)), toolkit_};
  }

  bool compile(const SourceMap& map, const DeviceView& view, bool with_address_spaces) {
    const std::string source = temporary_.file("view.ii");
    const std::string code = temporary_.file("view.ll");
    const std::string viewed = view.text(with_address_spaces);
    tilecast::write_file(source, viewed);
    Words flags = {"-S",
                   "-emit-llvm",
                   "-O0",
                   "-gline-tables-only",
                   "-fdebug-compilation-dir=.",
                   "-fno-builtin",
                   "-ffp-contract=off",
                   "-fdiscard-value-names",
                   source,
                   "-o",
                   code};
    // Most templates in headers are never used. The second attempt does without this shortcut.
    if (with_address_spaces) flags.emplace_back("-fdelayed-template-parsing");
    if (!run_clang(flags)) {
      check_diagnostics(printed_, map, view.landmarks(), findings_);
      return false;
    }
    const std::string text = tilecast::read_file(code);
    const Module module(text);
    check_code(module, viewed, map, view.landmarks(), findings_);
    check_vector_functions(module, map, view.landmarks(), findings_);
    return true;
  }

  /// The vendor compiles the host's side without the device's macros.
  void check_launches(const SourceMap& map, const std::set<Place>& launches) {
    if (launches.empty()) return;
    std::set<std::string> on_host;
    try {
      const SourceMap host = preprocess({});
      for (const Place place : places_of_launches(host)) on_host.insert(host.describe(place));
    } catch (const Unchecked&) {
      return;  // A file may insist on the device's macros, and then has no host side.
    }
    for (const Place place : launches) {
      if (on_host.contains(map.describe(place))) continue;
      findings_.insert({place, &rule::kHiddenLaunch,
                        "this launch depends on a macro that only device code has, so on a card "
                        "the host never makes it"});
    }
  }

  const Options& options_;
  Words reading_;
  std::string toolkit_ = toolkit_folder();
  tilecast::TemporaryFolder temporary_;
  Findings findings_;
  std::string printed_;  ///< By the last run of Clang.
};

}  // namespace

std::string clang_for_rules() {
  const char* chosen = std::getenv("TILECAST_CLANG");
  return chosen != nullptr && *chosen != '\0' ? chosen : "clang++";
}

RulesReport check_device_rules(const Options& options, const Words& reading,
                               const Words& device_macros) {
  // In the vendor's CPU mode, the host's compiler builds the kernels too.
  const auto is_cpu_mode = [](const std::string& flag) {
    return flag.starts_with("ASCENDC_CPU_DEBUG") || flag.starts_with("-DASCENDC_CPU_DEBUG");
  };
  if (std::ranges::any_of(options.preprocessor, is_cpu_mode)) return {};
  if (!options.check_device_rules) return {.findings = "", .unchecked = "they are turned off"};
  try {
    return RulesChecker(options, reading).check(device_macros);
  } catch (const Unchecked& reason) {
    return {.findings = "", .unchecked = reason.what()};
  } catch (const SourceError&) {
    return {.findings = "", .unchecked = "Clang's macros select code that is not simulated"};
  }
}

}  // namespace tilecast_sim::driver
