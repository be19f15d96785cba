#include "sim/toolchain/driver/build.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <stdexcept>
#include <utility>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "sim/toolchain/driver/edits.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/kernel_library.h"
#include "sim/toolchain/driver/projects.h"
#include "sim/toolchain/driver/rewrite.h"
#include "sim/toolchain/driver/rules/check.h"

namespace tilecast_sim::driver {
namespace {

/// A qualifier that is defined as itself survives preprocessing, for the rewriter to find.
Words qualifier_macros() {
  return {"-D__aicore__=__aicore__", "-D__global__=__global__", "-D__vector__=__vector__",
          "-D__cube__=__cube__", "-D__mix__=__mix__"};
}

/// One pass compiles both sides, so it has the device's macros.
Words device_macros(const Architecture& architecture) {
  Words flags;
  for (const char* macro : architecture.macros) flags.push_back(std::string("-D") + macro);
  return flags;
}

/// Asking the compiler would cost a process. GCC spells this marker with a hyphen.
bool is_from_clang(std::string_view preprocessed) {
  return preprocessed.find("\n# 1 \"<command line>\"") != std::string_view::npos;
}

/// The vendor's compiler is a Clang, so projects tell it which GCC's library to use. GCC refuses
/// that flag, and needs none.
Words flags_for(const Words& compiler, Words flags) {
  const auto is_clang = [](const std::string& word) {
    return stem_of(word).find("clang") != std::string::npos;
  };
  if (std::ranges::none_of(compiler, is_clang))
    std::erase_if(flags, [](const auto& flag) { return flag.starts_with("--gcc-toolchain="); });
  return flags;
}

WorkspaceParameter workspace_parameter(const Words& preprocessor_flags) {
  const auto defines = [&](const std::string& macro) {
    const auto is_definition = [&](const std::string& flag, const std::string& value) {
      return flag == "-D" && (value == macro || value.starts_with(macro + "="));
    };
    return std::ranges::adjacent_find(preprocessor_flags, is_definition) !=
           preprocessor_flags.end();
  };
  if (!defines("HAVE_WORKSPACE")) return WorkspaceParameter::none;
  return defines("HAVE_TILING") ? WorkspaceParameter::before_last : WorkspaceParameter::last;
}

class Builder {
 public:
  explicit Builder(const Options& options) : options_(options) {}

  void build() {
    Words linked;
    for (const Input& input : options_.inputs) {
      if (input.language == Language::linker) {
        linked.push_back(input.text);
      } else if (options_.goal <= Goal::syntax) {
        linked.push_back(compile(input));
      } else {
        print(input);
      }
    }
    if (options_.goal == Goal::static_library) archive(linked);
    if (options_.goal < Goal::static_library) link(linked);
  }

 private:
  void run(const Words& command, const std::function<bool()>& is_excused = nullptr) const {
    driver::run(command, options_.verbose, options_.architecture->has_vector_registers, is_excused);
  }

  std::string output_or(const std::string& otherwise) const {
    return options_.output.empty() ? otherwise : options_.output;
  }

  /// The user's flags can override those before them.
  Words compiler_for(const Input& source) const {
    // With DWARF 5, addr2line 2.40 can name the main file for a line of an included one.
    Words command = compiler_ + Words{"-O0", "-gdwarf-4", "-fPIC", "-pthread"} + flags_;
    // The compiler cannot see the terminal, since `run` reads what it says.
    if (isatty(STDERR_FILENO) != 0) {
      command.insert(command.begin() + std::ssize(compiler_), "-fdiagnostics-color");
    }
    if (source.language != Language::c) command.push_back(options_.standard);
    if (!options_.has_debug_information) command.emplace_back("-g1");
    return command + Words{"-fno-strict-aliasing", "-ffp-contract=off"};
  }

  /// The compiler's own defaults would name our temporary files.
  Words dependency_flags(const Input& source) const {
    if (!options_.writes_dependencies) return {};
    const std::string target = output_or(stem_of(source.text) + ".o");
    Words flags;
    if (!options_.names_dependency_file) flags = {"-MF", with_extension(target, ".d")};
    return options_.names_dependency_target ? flags : flags + Words{"-MQ", target};
  }

  Words preprocessor_for(const Input& source) const {
    Words command = compiler_for(source) + device_macros(*options_.architecture);
    if (options_.check_pointers) command = command + Words{TILECAST_INSTRUMENT_MACROS};
    return command + reading_flags(source, options_.preprocessor + dependency_flags(source));
  }

  /// What any compiler needs to read the source.
  Words reading_flags(const Input& source, const Words& users_flags) const {
    Words command = qualifier_macros();
    if (source.language == Language::ascend_c) {
      command = command + Words{"-include", toolkit_ + "/include/" + std::string(kPrelude)};
    }
    // These hold bare names such as "types.h", which must not hide anyone else's.
    for (const char* folder : {"/include/ge", "/include/graph", "/include/op_proto",
                               "/include/highlevel_api", "/include/adv_api"}) {
      command = command + Words{"-idirafter", toolkit_ + folder};
    }
    return command + users_flags +
           Words{"-isystem", toolkit_ + "/include", "-x",
                 source.language == Language::c ? "c" : "c++", source.text};
  }

  /// Also writes their headers.
  std::string add_launch_functions(const std::string& text) const {
    KernelLibrary library = as_kernel_library(text, workspace_parameter(options_.preprocessor));
    for (const auto& [name, header] : library.headers) {
      update_file(options_.launch_headers, name, header);
    }
    return std::move(library.source);
  }

  struct Translation {
    std::string text;
    bool has_device_code;
  };

  Translation translate(const Input& source) {
    const std::string file = temporary_.file("preprocessed.ii");
    run(preprocessor_for(source) + Words{"-E", "-o", file});
    const std::string text = tilecast::read_file(file);
    std::string rewritten =
        rewrite(options_.launch_headers.empty() ? text : add_launch_functions(text));
    // Plain C++ is spared the prelude, whose global names may clash with its own.
    const bool lacks_prelude = source.language == Language::cpp && rewritten != text;
    if (lacks_prelude) return translate({source.text, Language::ascend_c});
    return {std::move(rewritten), source.language == Language::ascend_c};
  }

  std::future<RulesReport> start_device_rules(const Input& source) const {
    const Words reading = reading_flags({source.text, Language::ascend_c}, options_.preprocessor);
    return std::async(std::launch::async, check_device_rules, options_, reading,
                      device_macros(*options_.architecture));
  }

  /// Throws CommandFailed, and leaves no object for a build tool to take as up to date.
  void enforce(const RulesReport& report, const std::string& object) {
    if (report.has_errors || (report.has_warnings && options_.is_strict)) {
      std::fputs(report.findings.c_str(), stderr);
      if (options_.goal != Goal::syntax) remove_regular_file(object);
      throw CommandFailed();
    }
    std::string remarks = report.findings;
    if (!report.unchecked.empty() && !std::exchange(has_said_unchecked_, true)) {
      remarks += kRulesUnchecked + report.unchecked + "\n";
    }
    if (!options_.keeps_remarks) {
      std::fputs(remarks.c_str(), stderr);
    } else if (!remarks.empty()) {
      tilecast::write_file(remarks_file(options_.output), remarks);
    }
  }

  Words flags_for_translated(std::string_view text) const {
    const bool clang = is_from_clang(text);
    // Clang keeps these warnings out of macros, but can no longer tell what came from one.
    const Words quiet = clang ? Words{"-Wno-parentheses-equality", "-Wno-self-assign"} : Words{};
    if (!options_.check_pointers) return quiet;
    Words flags = clang ? Words{TILECAST_INSTRUMENT_CLANG} : Words{TILECAST_INSTRUMENT_GCC};
    if (checks_indices_)
      flags.emplace_back(clang ? "-fsanitize=array-bounds" : "-fsanitize=bounds");
    return quiet + flags;
  }

  /// Returns the object file.
  std::string compile(const Input& source) {
    const std::string name = stem_of(source.text) + ".o";
    std::string object = options_.goal == Goal::objects ? output_or(name) : temporary_.file(name);
    const Words goal =
        options_.goal == Goal::syntax ? Words{"-fsyntax-only"} : Words{"-c", "-o", object};
    if (source.language == Language::c) {
      run(preprocessor_for(source) + goal);
      return object;
    }
    const auto [text, has_device_code] = translate(source);
    // Only a project's kernel has no host code, and is sure to be linked by us.
    const bool is_project = text.find(kProjectMark) != std::string::npos;
    checks_indices_ |= options_.check_pointers && is_project;
    std::shared_future<RulesReport> rules;
    if (has_device_code) rules = start_device_rules(source);
    const std::string file = temporary_.file("rewritten.ii");
    tilecast::write_file(file, text);
    // The vendor's compiler is a Clang, and GCC fails on some templates of its newer operators.
    const bool may_change = is_project && rules.valid() && !is_from_clang(text) &&
                            options_.architecture->has_vector_registers &&
                            compiler_ != Words{clang_for_rules()};
    const auto needs_clang = [&] { return may_change && rules.get().unchecked.empty(); };
    try {
      run(compiler_for(source) + flags_for_translated(text) + goal + Words{file}, needs_clang);
    } catch (const CommandFailed&) {
      if (needs_clang()) {
        compiler_ = {clang_for_rules()};
        return compile(source);
      }
      if (rules.valid()) std::fputs(rules.get().findings.c_str(), stderr);
      throw;
    }
    if (rules.valid()) enforce(rules.get(), object);
    return object;
  }

  void print(const Input& source) {
    if (options_.goal == Goal::dependencies) {
      run(preprocessor_for(source) + Words{"-o", output_or("-")});
    } else if (options_.goal == Goal::preprocessed) {
      write_output(options_.output, translate(source).text);
    } else {
      write_output(options_.output, rewrite_file(tilecast::read_file(source.text), source.text));
    }
  }

  void archive(const Words& objects) const {
    const std::string library = output_or("a.a");
    remove_regular_file(library);
    run(Words{"ar", "qcs", library} + objects);
  }

  void link(const Words& inputs) const {
    const std::string libraries = toolkit_ + "/lib64";
    Words command = compiler_ + flags_ + Words{"-pthread", "-o", output_or("a.out")};
    if (options_.goal == Goal::shared_library) command.emplace_back("-shared");
    // Ours come first, so that a real CANN in the user's -L is never mixed in.
    command =
        command + Words{"-L", libraries, "-Xlinker", "-rpath", "-Xlinker", libraries} + inputs;
    if (options_.check_pointers) {
      command = command + Words{TILECAST_INSTRUMENT_LINK, "-ltilecast_sim_hooks"};
    }
    if (checks_indices_) command.emplace_back("-Wl,--wrap=__ubsan_handle_out_of_bounds");
    // Only a program that calls the operators should pay for loading them.
    run(command + Words{"-Wl,--push-state,--as-needed", "-ltilecast_opapi", "-Wl,--pop-state",
                        "-ltilecast_sim", "-ldl"});
  }

  const Options& options_;
  Words compiler_ = host_compiler();
  Words flags_ = flags_for(compiler_, options_.compiler);
  std::string toolkit_ = toolkit_folder();
  tilecast::TemporaryFolder temporary_;
  bool has_said_unchecked_ = false;
  bool checks_indices_ = false;
};

}  // namespace

void build(const Options& options) {
  // The host's compiler cannot notice this, as it writes the output from our temporary files.
  for (const Input& input : options.inputs) {
    if (is_same_file(input.text, options.output)) {
      throw std::invalid_argument("the output would overwrite the input '" + input.text + "'");
    }
  }
  Builder(with_projects_built(options)).build();
}

}  // namespace tilecast_sim::driver
