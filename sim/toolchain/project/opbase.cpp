#include "sim/toolchain/project/opbase.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/files.h"

namespace tilecast_sim::project {
namespace {

constexpr const char* kTemplates = "pkg_inc/op_common/atvoss";
constexpr const char* kTemplateSources = "src/op_common/atvoss";

bool has_folder(const Path& parent, const char* name) {
  std::error_code unreadable;
  return is_directory(parent / name, unreadable);
}

Paths include_folders_in(const driver::Words& flags) {
  Paths folders;
  for (std::size_t i = 1; i < flags.size(); ++i) {
    if (flags[i - 1] == "-I" || flags[i - 1].starts_with("-i")) folders.emplace_back(flags[i]);
  }
  return folders;
}

Path checkout_for(const Path& repository, const Paths& includes) {
  Paths places;
  for (Path folder : includes) {
    for (; folder.has_relative_path(); folder = folder.parent_path()) places.push_back(folder);
  }
  // The vendor's build looks in the first two.
  for (const char* place : {"../../ops-base", "third_party/opbase", "../opbase", "../ops-base"})
    places.push_back(repository / place);
  const auto found = std::ranges::find_if(places, [](const Path& place) {
    return has_folder(place, kTemplates) && has_folder(place, kTemplateSources);
  });
  return found != places.end() ? canonical(*found) : Path();
}

bool includes_templates(const Path& file) {
  std::istringstream lines(tilecast::read_file(file));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include")) continue;
    for (const std::string part : {"util", "broadcast", "elewise", "reduce"}) {
      if (line.find("atvoss/" + part + "/") != std::string::npos) return true;
    }
  }
  return false;
}

}  // namespace

Opbase::Opbase(const Layout& layout, const driver::Words& flags) {
  Paths includes = include_folders_in(flags);
  root_ = checkout_for(layout.repository(), includes);
  if (!root_.empty()) return;
  std::ranges::copy(layout.host_includes(), std::back_inserter(includes));
  const auto has_own_copy = [](const Path& folder) { return has_folder(folder, "atvoss"); };
  if (std::ranges::any_of(includes, has_own_copy) ||
      std::ranges::none_of(layout.files_for_chip(), includes_templates))
    return;
  lack_ = fmt::format(
      "'{}' needs the templates of hicann/opbase: clone that repository to '{}', or name its "
      "folder with -I",
      layout.folder().string(), (layout.repository().parent_path() / "opbase").string());
}

driver::Words Opbase::include_flags() const {
  if (root_.empty()) return {};
  driver::Words flags;
  for (const char* folder : {"pkg_inc", "pkg_inc/op_common", "include", "include/op_common"})
    flags.insert(flags.end(), {"-idirafter", root_ / folder});
  return flags;
}

Paths Opbase::sources_for(const Paths& included) const {
  if (root_.empty()) return {};
  std::set<Path> kinds;
  for (const Path& header : included) {
    const Path folder = header.lexically_normal().parent_path();
    if (folder.parent_path() == root_ / kTemplates && header.stem().string().ends_with("_tiling"))
      kinds.insert(folder.filename());
  }
  Paths sources;
  for (const Path& kind : kinds)
    std::ranges::copy(sources_in(root_ / kTemplateSources / kind), std::back_inserter(sources));
  return sources;
}

}  // namespace tilecast_sim::project
