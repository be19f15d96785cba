// Turns the command line into a command's options. CLI11 is slow to compile, so only this file
// includes it.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <functional>
#include <memory>
#include <new>

#include "api/export/command.h"
#include "api/starter/command.h"
#include "base/posix.h"
#include "tools/bench/command.h"
#include "tools/cli/explain.h"
#include "tools/cli/help.h"
#include "tools/cli/toolkit.h"
#include "tools/judge/command.h"
#include "tools/npy/command.h"
#include "tools/profile/command.h"

namespace tilecast::cli {
namespace {

constexpr int kBadUsageOrInput = 2;

struct Command {
  CLI::App* parser;
  std::function<int()> run;
};

// CLI11 knows that -2 is a number, but takes -inf, -.5 and the formula -x for options. Those pass
// through it behind a space.
bool is_odd_number(std::string argument) {
  for (char& c : argument) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return argument.starts_with("-.") || argument == "-inf" || argument == "-infinity" ||
         argument == "-nan";
}

/// For the argument that follows the command.
bool is_negated_formula(std::string_view argument) {
  if (argument.size() < 2 || argument[0] != '-' || argument == "-h") return false;
  return std::string_view("-oID").find(argument[1]) == std::string_view::npos;
}

std::string unshield(std::string argument) {
  if (argument.starts_with(' ') && is_odd_number(argument.substr(1))) argument.erase(0, 1);
  return argument;
}

std::string unshield_formula(std::string argument) {
  if (argument.starts_with(" -")) argument.erase(0, 1);
  return argument;
}

/// Last first, as CLI11 wants them.
std::vector<std::string> shielded_arguments(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const bool is_formula =
        i == 2 && std::string_view(argv[1]) != "judge" && is_negated_formula(argv[i]);
    arguments.emplace_back(is_formula || is_odd_number(argv[i]) ? " " : "").append(argv[i]);
  }
  return arguments;
}

void add_factor(CLI::App& parser, const std::string& name, std::optional<std::string>& factor) {
  const auto store = [&factor](const std::string& text) { factor = unshield(text); };
  parser
      .add_option_function<std::string>("--" + name, store, "The factor " + name + " (default 1)")
      ->type_name("N");
}

/// The operator, its operands and its factors. Returns the operator's option.
template <class Options>
CLI::Option* add_call(CLI::App& parser, Options& options) {
  CLI::Option* op = parser.add_option("operator", options.op, "See below")
                        ->type_name("")
                        ->transform(unshield_formula);
  parser.add_option("operands", options.operands, "See below")->type_name("")->transform(unshield);
  add_factor(parser, "alpha", options.alpha);
  add_factor(parser, "beta", options.beta);
  return op;
}

void add_backend(CLI::App& parser, std::string& backend) {
  parser.add_option("--backend", backend, "cpu (default), sim or npu")->type_name("NAME");
}

Command add_run(CLI::App& app) {
  CLI::App* parser =
      app.add_subcommand("run", "Apply an operator or a formula to .npy or raw files");
  const auto options = std::make_shared<npy::RunOptions>();
  add_call(*parser, options->call)->required();
  add_backend(*parser, options->call.backend);
  parser
      ->add_option("-o,--output", options->outputs,
                   "Once for each output. Raw data if it ends in .bin, else .npy")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->transform(unshield)
      ->required();
  parser->footer(callees_help() + "\n" + file_operands_help());
  return {parser, [options] { return run_command(*options); }};
}

Command add_explain(CLI::App& app) {
  CLI::App* parser = app.add_subcommand("explain", "Show the plan and the tiling of a call");
  const auto options = std::make_shared<CallOptions>();
  add_call(*parser, *options)->required();
  add_backend(*parser, options->backend);
  parser->footer(callees_help() + "\n" + spec_operands_help());
  return {parser, [options] { return explain_command(*options); }};
}

Command add_bench(CLI::App& app) {
  constexpr int kMaxThreads = 4096;
  CLI::App* parser =
      app.add_subcommand("bench", "Time a set of cases, or one call, against the memory limit");
  const auto options = std::make_shared<bench::BenchOptions>();
  add_call(*parser, *options);
  parser->add_flag("--json", options->json, "Print one JSON document");
  parser->add_option("--threads", options->threads, "Threads to use (default: as OpenMP)")
      ->type_name("N")
      ->check(CLI::Range(1, kMaxThreads).description(""));
  parser->add_option("--cases", options->cases, "Read the cases from a JSON file")
      ->type_name("FILE");
  parser->add_option("--draw", options->draw, "Draw 60 random large cases")->type_name("SEED");
  parser->add_flag("--list", options->list, "Print the names of the cases, and time nothing");
  parser->add_option("--filter", options->filter, "Only cases whose name contains this")
      ->type_name("TEXT");
  parser->add_flag("--quick", options->quick, "Run only the first large case of each operator");
  parser->footer(callees_help() + "\n" + spec_operands_help());
  return {parser, [options] { return bench_command(*options); }};
}

Command add_export(CLI::App& app) {
  CLI::App* parser = app.add_subcommand("export", "Write an operator or a formula as Ascend C");
  const auto options = std::make_shared<ExportOptions>();
  parser->add_option("operator", options->op, "See below")->type_name("")->required();
  parser
      ->add_option("--dtypes", options->dtypes,
                   "Such as f16,bf16 or u8+f32+number (default: all, or f32,f16 for a formula)")
      ->type_name("LIST");
  parser->add_option("--chip", options->chip, "The chip, such as 910B4 (default: Atlas A2/A3)")
      ->type_name("NAME");
  parser->add_option("-o,--output", options->output, "A kernel for CANNJudge (default kernel.asc)")
      ->type_name("FILE");
  parser->add_option("--project", options->project, "Write an operator project instead")
      ->type_name("DIR")
      ->excludes("--output");
  parser->footer(operators_help());
  return {parser, [options] { return export_command(*options); }};
}

Command add_new(CLI::App& app) {
  CLI::App* parser =
      app.add_subcommand("new", "Write a first kernel to edit, with its problem file");
  const auto options = std::make_shared<starter::NewOptions>();
  options->toolkit = toolkit_folder();
  parser->add_option("folder", options->folder, "Where to write")->type_name("")->required();
  parser->add_option("--op", options->op, "The operator or formula to compute (see below)")
      ->type_name("TEXT")
      ->transform(unshield)
      ->required();
  parser
      ->add_option("--dtypes", options->dtypes,
                   "Such as bf16 or u8+f32+number (default f32,f16, and i32 for an operator)")
      ->type_name("LIST");
  parser->add_flag("--project", options->project, "Write an operator project, not kernel.asc");
  parser->footer(callees_help());
  return {parser, [options] { return new_command(*options); }};
}

void add_project(CLI::App& parser, judge::ProjectOptions& project) {
  parser.add_option("--type", project.type, "Which of a project's operators")->type_name("NAME");
  parser.add_option("-I", project.includes, "A folder of headers")
      ->type_name("DIR")
      ->allow_extra_args(false);
  parser.add_option("-D", project.macros, "A macro to define")
      ->type_name("MACRO")
      ->allow_extra_args(false);
  parser.add_flag("--no-device-rules", project.skips_device_rules,
                  "Do not look for code that the vendor's compiler refuses");
}

Command add_profile(CLI::App& app, std::vector<std::string> program) {
  constexpr int kMaxCores = 1024;
  CLI::App* parser =
      app.add_subcommand("profile", "Model a kernel's NPU time, and say what to change");
  const auto options = std::make_shared<profile::ProfileOptions>();
  options->toolkit = toolkit_folder();
  options->program = std::move(program);
  add_call(*parser, *options);
  parser
      ->add_option("--kernel", options->kernel,
                   "Run this kernel.asc or project folder instead of ours")
      ->type_name("PATH");
  parser
      ->add_option("--problem", options->problem,
                   "With --kernel: the problem is in this Python file")
      ->type_name("FILE");
  parser
      ->add_option("--case", options->problem_case,
                   "The problem's case, such as 'f32:64x4096 f32:4096'")
      ->type_name("TEXT");
  add_project(*parser, options->project);
  parser->add_option("--chip", options->chip, "The chip to model, such as 910B4")
      ->type_name("NAME");
  parser->add_option("--cores", options->cores, "Vector cores (default: the chip's)")
      ->type_name("N")
      ->check(CLI::Range(1, kMaxCores).description(""));
  parser->add_flag("--json", options->json, "Print one JSON document");
  parser->add_option("--baseline", options->baseline, "Compare with an earlier report of --json")
      ->type_name("FILE");
  parser->add_option("--html", options->html, "Write a page with the timeline and the source")
      ->type_name("FILE");
  parser->add_flag("--strict", options->strict, "Fail on a warning too");
  parser->add_option("--trace", options->trace, "Write a trace for Perfetto")->type_name("FILE");
  parser->footer(
      "For a program built by 'tilecast cc':\n  tilecast profile [OPTIONS] -- PROGRAM "
      "[ARGUMENT...]\n\n" +
      callees_help() + "\n" + spec_operands_help());
  return {parser, [options] { return profile_command(*options); }};
}

Command add_judge(CLI::App& app) {
  CLI::App* parser = app.add_subcommand("judge", "Find the cases that a CANNJudge kernel fails");
  const auto options = std::make_shared<judge::JudgeOptions>();
  options->toolkit = toolkit_folder();
  const auto text = [&](const char* name, auto& value, const char* type, const char* help) {
    return parser->add_option(name, value, help)->type_name(type);
  };
  const auto count = [&](const char* name, auto& value, int most, const char* help) {
    text(name, value, "N", help)->check(CLI::Range(1, most).description(""));
  };
  text("submission", options->submissions, "", "One or more kernel.asc files or project folders")
      ->required();
  text("--op", options->op, "TEXT", "The problem is this operator or formula (see below)")
      ->transform(unshield);
  text("--problem", options->problem, "FILE", "The problem is in this Python file");
  add_project(*parser, options->project);
  text("--dtypes", options->dtypes, "LIST",
       "Such as f16,bf16 or all (default f32,f16,i32). For a formula also\n"
       "u8+f32+number, with one for each input (default f32,f16)");
  parser->add_flag("--no-broadcast", options->no_broadcast, "No input broadcasts");
  count("--max-rank", options->max_rank, 64, "The highest rank (default 10)");
  count("--max-elements", options->max_elements, 1 << 26, "The largest case (default 300000)");
  count("--max-last-axis", options->max_last_axis, 1 << 26, "The longest last axis");
  count("--multiple-of", options->multiple_of, 1 << 16, "The last axis is a multiple of this");
  text("--chip", options->chip, "NAME", "Such as 310B4 (default: 910B1, or a project's own)");
  count("--cores", options->cores, 1024, "Vector cores (default: several counts)");
  text("--seed", options->seed, "N", "Other values, and some other shapes (default 0)");
  text("--case", options->cases, "TEXT", "Run this case, such as 'f32:3x5 f32:5'. May be repeated")
      ->allow_extra_args(false);
  parser->add_flag("--all-cases", options->all_cases, "After a pass, list every case's time");
  count("--time-limit", options->time_limit, 1 << 20, "Seconds for each case (default 23)");
  count("--memory-limit", options->memory_limit, 1 << 24, "MiB for the submission (default 4096)");
  parser->add_flag("--strict", options->strict, "A warning fails the submission");
  parser->add_flag("--json", options->json, "Print one JSON document");
  text("--junit", options->junit, "FILE", "Also write JUnit XML");
  text("--keep", options->keep, "DIR", "Leave a failing case as the program DIR/case, for gdb");
  parser->footer(callees_help());
  return {parser, [options] { return judge_command(*options); }};
}

/// Takes what follows `profile ... --` off the command line, so that CLI11 never sees it.
std::vector<std::string> take_program(int& argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "profile") return {};
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes == end) return {};
  argc = static_cast<int>(dashes - argv);
  return {dashes + 1, end};
}

/// Only for the list of commands: the compiler reads its own arguments.
Command add_cc(CLI::App& app) {
  return {app.add_subcommand("cc", "Build an Ascend C program to run on the simulator"),
          []() -> int { throw ValueError("'cc' must be the first argument"); }};
}

/// CLI11 would say only that a subcommand is required.
void check_command_name(const std::vector<Command>& commands, const std::string& word) {
  if (word.starts_with('-')) return;
  std::string names;
  for (const Command& command : commands) {
    if (command.parser->get_name() == word) return;
    names.append(" ").append(command.parser->get_name());
  }
  throw ValueError("unknown command '" + word + "'; the commands are" + names);
}

int dispatch(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "cc") become_compiler(argv + 2);

  CLI::App app("Broadcast element-wise operators at memory speed", "tilecast");
  app.set_version_flag("--version", "tilecast " TILECAST_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  const std::vector<Command> commands = {
      add_run(app), add_explain(app), add_bench(app), add_profile(app, take_program(argc, argv)),
      add_cc(app),  add_export(app),  add_judge(app), add_new(app)};
  app.footer(operators_help() + "\nFor a command's options: tilecast COMMAND --help");

  if (argc > 1) check_command_name(commands, argv[1]);
  try {
    app.parse(shielded_arguments(argc, argv));
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw ValueError(std::string(error.what()) + " (see --help)");
  }
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.run();
  }
  std::fputs(app.help().c_str(), stderr);
  return kBadUsageOrInput;
}

/// Prints exactly one line, whatever a file's name holds.
int report(std::string message) {
  std::replace_if(
      message.begin(), message.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  std::fprintf(stderr, "tilecast: error: %s\n", message.c_str());
  return kBadUsageOrInput;
}

}  // namespace
}  // namespace tilecast::cli

int main(int argc, char** argv) {
  using namespace tilecast::cli;
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      tilecast::throw_errno("cannot write to standard output");
    }
    return status;
  } catch (const std::bad_alloc&) {
    return report("out of memory");
  } catch (const tilecast::DeviceError& error) {
    report(error.what());
    return 1;
  } catch (const std::exception& error) {
    return report(error.what());
  }
}
