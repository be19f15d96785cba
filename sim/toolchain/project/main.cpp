// libexec/project-builder. Each form writes its result to the file OUT, and PROJECT is a folder
// followed by flags for the preprocessor.
//
//     OUT host PROJECT...                             the library of the host code, and its sources
//     OUT kernel TYPE COLUMN KEY ABSENT PROJECT...    the library of one kernel
//     OUT api COUNT SOURCE... PROJECT...              a folder of headers, an object file, and for
//                                                     a hand-written layer the folder of its
//                                                     headers
//
// Nulls separate the parts of a result. The status is 1 if the project is at fault, and
// otherwise 2.
#include <fmt/format.h>

#include <cstdio>

#include "base/files.h"
#include "sim/toolchain/driver/host.h"
#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/project/api_source.h"
#include "sim/toolchain/project/builder.h"
#include "sim/toolchain/project/layer.h"
#include "sim/toolchain/project/project.h"

namespace tilecast_sim::project {
namespace {

std::string parts(const Words& words) {
  return fmt::to_string(fmt::join(words, std::string(1, 0)));
}

/// Says why, if the layer does not build.
std::optional<Words> try_layer(const Builder& builder,
                               const std::vector<opdef::Operator>& operators) {
  const char* warning =
      "tilecast: warning: the op_api layer does not build, so only generated functions are left";
  try {
    return builder.layer(operators);
  } catch (const driver::CommandFailed&) {
    std::fprintf(stderr, "%s\n", warning);
  } catch (const driver::SourceError& lack) {
    std::fprintf(stderr, "%s\n%s\n", lack.what(), warning);
  }
  return std::nullopt;
}

std::string api_for(const Paths& programs, const Builder& builder) {
  const Layout& layout = builder.layout();
  const bool has_layer = calls_layer(programs, layout);
  if (const std::string why = why_no_kernel(layout, builder.opbase()); has_layer && !why.empty()) {
    std::fprintf(stderr, "tilecast: note: %s, so only its op_api layer is built\n", why.c_str());
    return parts(builder.layer({}));
  }
  const std::vector<opdef::Operator> operators = load_host(builder.host().file);
  if (has_layer) {
    if (const std::optional<Words> layer = try_layer(builder, operators)) return parts(*layer);
  }
  for (const Path& program : programs) refuse_hand_written_calls(operators, layout, program);
  return parts(builder.api(operators));
}

/// Only the host code, once it is built, can say for sure which chips the project is for. But the
/// chip decides which sources to build, so their text is read first.
Builder presumed_builder(const Words& project) {
  std::vector<std::string> chips;
  for (const Definition& definition : simulated_definitions(project.at(0)))
    std::ranges::copy(definition.chips, std::back_inserter(chips));
  return {project, opdef::architecture_for(chips)};
}

std::string build(const Words& words) {
  const auto from = [&](std::size_t i) {
    return Words(words.begin() + static_cast<std::ptrdiff_t>(std::min(i, words.size())),
                 words.end());
  };
  if (words.at(0) == "host") {
    const Built host = presumed_builder(from(1)).host();
    std::string result = host.file;
    for (const Path& source : host.inputs) result += '\0' + source.string();
    return result;
  }
  if (words[0] == "kernel") {
    load_host(presumed_builder(from(5)).host().file);
    const opdef::Operator op = opdef::describe(words[1]);
    return Builder(from(5), *op.architecture)
        .kernel(op, std::stoul(words[2]), std::stoull(words[3]), std::stoull(words[4]));
  }
  const std::size_t sources = std::stoul(words.at(1));
  const Builder builder = presumed_builder(from(2 + sources));
  const Words rest = from(2);
  return api_for({rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(sources)}, builder);
}

}  // namespace
}  // namespace tilecast_sim::project

int main(int argc, char** argv) {
  using namespace tilecast_sim;
  try {
    if (argc < 4) throw std::invalid_argument("this program is only for tilecast to run");
    tilecast::write_file(argv[1], project::build({argv + 2, argv + argc}));
    return 0;
  } catch (const driver::CommandFailed&) {
    return 1;
  } catch (const driver::SourceError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const opdef::Error& error) {
    std::fprintf(stderr, "tilecast: error: %s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilecast: error: %s\n", error.what());
    return 2;
  }
  return 1;
}
