#include "sim/toolchain/project/layer.h"

#include <algorithm>

#include "base/files.h"
#include "sim/arch/chip.h"
#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::project {
namespace {

/// A source that names no chip gets it from a header or a flag. The usual one is then presumed.
std::vector<std::string> simulated_chips_in(const driver::Tokens& tokens) {
  std::vector<std::string> chips;
  for (driver::Tokens::Index i = 0; i < tokens.size(); ++i) {
    const std::string_view token = tokens[i];
    if (token.starts_with("\"ascend") && token.find_first_of("0123456789") == sizeof "ascend")
      chips.emplace_back(token.substr(1, token.size() - 2));
  }
  if (chips.empty()) return {*architectures().front().families.begin()};
  std::erase_if(chips, [](const std::string& chip) { return !architecture_for_soc(chip); });
  return chips;
}

std::string text_of_layer(const Layout& layout) {
  std::string text;
  for (const Path& source : layer_sources(layout)) text += tilecast::read_file(source);
  return text;
}

}  // namespace

Paths layer_sources(const Layout& layout) {
  Paths sources = sources_in(layout.folder() / "op_host");
  std::erase_if(sources, [](const Path& source) { return !is_layer_source(source); });
  for (const char* folder : {"op_api", "op_host/op_api"})
    std::ranges::copy(sources_in(layout.folder() / folder), std::back_inserter(sources));
  return sources;
}

Paths layer_includes(const Layout& layout) {
  Paths folders;
  for (const Path& folder : layout.host_includes()) {
    for (const char* part : {"op_api", "external"}) {
      if (is_directory(folder / part)) folders.push_back(folder / part);
    }
  }
  return folders;
}

bool calls_layer(const Paths& programs, const Layout& layout) {
  const std::string layer = text_of_layer(layout);
  if (layer.empty()) return false;
  for (const Path& program : programs) {
    const std::string text = tilecast::read_file(program);
    const driver::Tokens tokens(text);
    for (driver::Tokens::Index i = 0; i < tokens.size(); ++i) {
      if (tokens[i].starts_with("aclnn") && tokens[i].ends_with("GetWorkspaceSize") &&
          layer.find(tokens[i]) != std::string::npos)
        return true;
    }
  }
  return false;
}

std::string prefix_under_layer(const Layout& layout) {
  return text_of_layer(layout).find("aclnnInner") != std::string::npos ? "aclnnInner" : "aclnn";
}

Paths l0op_sources_for(const Paths& included) {
  Paths sources;
  for (const Path& header : included) {
    if (header.parent_path().filename() != "op_api") continue;
    const Path source = Path(header).replace_extension(".cpp");
    if (exists(source)) sources.push_back(canonical(source));
  }
  return sources;
}

Path project_of_layer_source(const Path& source) {
  Path folder = source.parent_path();
  while (folder.filename() == "op_api" || folder.filename() == "op_host")
    folder = folder.parent_path();
  return folder;
}

std::vector<Definition> simulated_definitions(const Path& folder) {
  std::vector<Definition> definitions;
  if (!is_directory(folder / "op_kernel")) return definitions;
  for (const Path& source : sources_in(folder / "op_host")) {
    const std::string text = tilecast::read_file(source);
    const driver::Tokens tokens(text);
    const std::vector<std::string> chips = simulated_chips_in(tokens);
    for (driver::Tokens::Index i = 0; i < tokens.size() && !chips.empty(); ++i) {
      if (tokens[i] == "OP_ADD" && tokens[i + 1] == "(")
        definitions.push_back({std::string(tokens[i + 2]), chips});
    }
  }
  return definitions;
}

std::string why_no_kernel(const Layout& layout, const Opbase& opbase) {
  const std::string project = "'" + layout.folder().string() + "'";
  const std::vector<Definition> definitions = simulated_definitions(layout.folder());
  if (definitions.empty()) return project + " has no kernel for a simulated chip";
  const auto names_chip = [&](const Definition& definition) {
    return std::ranges::any_of(definition.chips, [&](const std::string& chip) {
      return architecture_for_soc(chip) == &layout.architecture();
    });
  };
  if (std::ranges::none_of(definitions, names_chip))
    return project + " has no kernel for " + layout.architecture().products;
  return opbase.lack().empty() ? "" : project + " needs a checkout of hicann/opbase";
}

}  // namespace tilecast_sim::project
