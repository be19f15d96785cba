// Compiles a hand-written op_api/ layer into one object file.
#include <fmt/core.h>

#include <set>

#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/project/builder.h"
#include "sim/toolchain/project/layer.h"

namespace tilecast_sim::project {
namespace {

std::string braced(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += driver::string_literal(word) + ", ";
  return "{" + text + "}";
}

/// Code that tells the launcher list, when the program starts, which kernels are at hand.
std::string offers_source(const Layout& own, const Paths& layer, const Words& flags) {
  std::string text = "#include \"tilecast_sim/project_api.h\"\nstatic const bool kOffered = [] {\n";
  const auto definitions = simulated_definitions(own.folder());
  if (!definitions.empty() && Opbase(own, flags).lack().empty())
    text += fmt::format("  tilecast_sim::choose_chip_among({});\n", braced(definitions[0].chips));
  std::set<Path> seen;
  for (const Path& source : layer) {
    const Path folder = project_of_layer_source(source);
    if (!seen.insert(folder).second) continue;
    if (simulated_definitions(folder).empty() ||
        !Opbase(Layout(folder, own.architecture()), flags).lack().empty())
      continue;
    Words project = flags;
    project.insert(project.begin(), folder);
    for (const auto& [type, chips] : simulated_definitions(folder)) {
      text += fmt::format("  tilecast_sim::offer_operator({}, {}, {});\n",
                          driver::string_literal(type), braced(chips), braced(project));
    }
  }
  return text + "  return true;\n}();\n";
}

Words forwarding_headers(const Paths& headers) {
  Words files = {"empty", ""};
  for (const Path& header : headers) {
    const std::string name = header.filename();
    if (!name.starts_with("aclnn_")) continue;
    for (const std::string folder : {"", "aclnnop/", "aclnnop/level2/"})
      files.insert(files.end(), {folder + name, "#include \"" + header.string() + "\"\n"});
  }
  return files;
}

}  // namespace

void Builder::check_links(const Path& object) const {
  Words link = compiler_;
  link.insert(link.end(), {object, "-shared", "-Wl,-z,defs", "-L", toolkit_ / "lib64",
                           "-ltilecast_project", "-ltilecast_opapi", "-ltilecast_sim", "-ldl"});
  cache_.build(link, ".so", false);
}

Words Builder::layer(const std::vector<opdef::Operator>& operators) const {
  const Words generated = operators.empty() ? Words() : api(operators, prefix_under_layer(layout_));
  Words flags;
  for (const Path& folder : layer_includes(layout_)) flags.insert(flags.end(), {"-I", folder});
  if (!generated.empty()) flags.insert(flags.end(), {"-idirafter", generated[0]});
  // The first definition holds, so the project's own comes before a sibling's or a generated one.
  Words link = compiler_;
  link.insert(link.end(), {"-r", "-nostdlib", "-Wl,--allow-multiple-definition"});
  Paths sources = layer_sources(layout_);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Words source = flags;
    source.push_back(sources[i]);
    const Built built = host_object(source);
    link.push_back(built.file);
    for (const Path& more : l0op_sources_for(built.inputs)) {
      if (std::ranges::count(sources, more) == 0) sources.push_back(more);
    }
  }
  const Path offers = cache_.folder_of({"offers.cpp", offers_source(layout_, sources, flags_)});
  link.push_back(host_object({offers / "offers.cpp"}).file);
  if (!generated.empty()) link.push_back(generated[1]);

  const Path headers = cache_.folder_of(forwarding_headers(layout_.api_headers()));
  const Path object = cache_.build(link, ".o", false).file;
  check_links(object);
  return {generated.empty() ? headers.string() : generated[0], object, headers};
}

}  // namespace tilecast_sim::project
