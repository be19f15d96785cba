#include "sim/toolchain/project/layout.h"

#include <algorithm>
#include <stdexcept>

#include "base/files.h"
#include "sim/toolchain/project/copies.h"
#include "sim/toolchain/project/dependencies.h"

namespace tilecast_sim::project {
namespace {

namespace fs = std::filesystem;

bool is_source(const Path& file) {
  return file.extension() == ".cpp" || file.extension() == ".cc" || file.extension() == ".cxx";
}

bool is_header(const Path& file) { return file.extension() == ".h" || file.extension() == ".hpp"; }

bool is_code(const Path& file) { return is_header(file) || is_source(file); }

bool is_never_built(const Path& part) {
  return part == "op_api" || part == "tests" || part == "fusion_pass";
}

Paths files_under(const Path& folder, bool (*is_wanted)(const Path&)) {
  Paths files;
  if (!fs::is_directory(folder)) return files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (is_set_aside(*entry)) {
      entry.disable_recursion_pending();
    } else if (is_wanted(entry->path()) && entry->is_regular_file()) {
      files.push_back(*entry);
    }
  }
  std::ranges::sort(files);
  return files;
}

template <class Test>
Paths without(Paths files, const Path& folder, const Test& is_left_out) {
  std::erase_if(files, [&](const Path& file) {
    return std::ranges::any_of(file.lexically_relative(folder), is_left_out);
  });
  return files;
}

void append(Paths& to, const Paths& more) { to.insert(to.end(), more.begin(), more.end()); }

Paths existing(Paths folders) {
  std::erase_if(folders, [](const Path& f) { return f.is_relative() || !fs::is_directory(f); });
  return folders;
}

bool has_tiling(const Paths& sources) {
  return std::ranges::any_of(sources, [](const Path& source) {
    return tilecast::read_file(source).find("TilingContext") != std::string::npos;
  });
}

Paths host_sources_of(const Path& project) {
  Paths all = without(files_under(project / "op_host", is_source), project, is_never_built);
  std::erase_if(all, is_layer_source);
  return without_second_copies(all, project);
}

void require_both_sides(const Path& folder) {
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(folder / part)) {
      throw std::invalid_argument("'" + folder.string() +
                                  "' is not an operator project: it has no " + part + "/");
    }
  }
}

bool is_under(const Path& file, const Path& folder) {
  return file.lexically_normal().string().starts_with((folder / "").string());
}

}  // namespace

Paths sources_in(const Path& folder) {
  Paths sources;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (is_source(entry.path())) sources.push_back(entry.path());
  }
  std::ranges::sort(sources);
  return sources;
}

bool is_layer_source(const Path& source) {
  const std::string text = tilecast::read_file(source);
  return text.find("aclOpExecutor") != std::string::npos &&
         text.find("IMPL_OP") == std::string::npos && text.find("OP_ADD(") == std::string::npos;
}

bool declares_template_keys(const Path& file) {
  return tilecast::read_file(file).find("\nASCENDC_TPL_ARGS_DECL") != std::string::npos;
}

Layout::Layout(const Path& folder, const Architecture& architecture)
    : architecture_(&architecture) {
  // A layer may only combine other operators.
  if (!fs::is_directory(folder / "op_api") && !fs::is_directory(folder / "op_host/op_api"))
    require_both_sides(folder);
  folder_ = fs::canonical(folder);
  for (Path above = folder_; common_.empty() && above.has_relative_path();
       above = above.parent_path()) {
    std::error_code unreadable;
    if (fs::is_directory(above / "common/inc", unreadable) ||
        fs::is_directory(above / "common/include", unreadable)) {
      common_ = above / "common";
    }
  }
  dependencies_ = dependencies_of(folder_, common_.parent_path());
}

Paths Layout::without_other_chips(Paths files, const Path& folder) const {
  return without(std::move(files), folder, [&](const Path& part) {
    return is_chip_folder(part) && std::ranges::count(architecture_->folders, part.string()) == 0;
  });
}

/// Without its definition, since that operator is not the one to be run.
Paths Layout::sources_lent_by(const Path& other) const {
  Paths sources = without_other_chips(host_sources_of(other), other);
  std::erase_if(sources, [](const Path& file) { return file.stem().string().ends_with("_def"); });
  return sources;
}

Paths Layout::files_for_chip() const {
  Paths files = without_other_chips(files_under(folder_ / "op_host", is_code), folder_);
  for (const char* own : architecture_->folders)
    append(files, files_under(folder_ / "op_kernel" / own, is_code));
  return without(files, folder_, is_never_built);
}

Paths Layout::host_sources() const {
  require_both_sides(folder_);
  const Paths all = host_sources_of(folder_);
  Paths sources = without_other_chips(all, folder_);
  // Some projects serve every chip from one chip's folder. The definition then says which.
  if (!has_tiling(sources) && has_tiling(all)) sources = all;
  if (sources.empty()) {
    throw std::invalid_argument("'" + (folder_ / "op_host").string() + "' has no C++ sources");
  }
  // A variant of another operator may have only a definition of its own.
  if (!has_tiling(sources)) {
    for (const Path& other : dependencies_) append(sources, sources_lent_by(other));
    if (!common_.empty()) append(sources, common_sources_named_by(folder_, common_));
  }
  for (const Path& source : files_under(folder_ / "op_graph", is_source)) {
    if (source.stem().string().ends_with("_infer")) sources.push_back(source);
  }
  return sources;
}

Paths Layout::host_includes() const {
  Paths folders = {folder_ / "op_host",   folder_,         folder_ / "op_kernel",
                   folder_.parent_path(), common_ / "inc", common_ / "include",
                   common_.parent_path()};
  for (const Path& other : dependencies_) folders.push_back(other / "op_host");
  return existing(folders);
}

Paths Layout::last_host_includes() const {
  return existing({common_ / "inc/op_host", common_ / "inc/op_api"});
}

Paths Layout::kernel_includes() const {
  Paths folders = {folder_ / "op_kernel"};
  for (const char* own : architecture_->folders) folders.push_back(folder_ / "op_kernel" / own);
  for (const char* shared : {"inc", "include", "inc/op_kernel", "include/op_kernel"})
    folders.push_back(common_ / shared);
  return existing(folders);
}

Paths Layout::template_key_headers() const {
  Paths files = without_other_chips(files_under(folder_ / "op_kernel", is_header), folder_);
  std::erase_if(files, [](const Path& file) { return !declares_template_keys(file); });
  return files;
}

Paths Layout::api_headers() const {
  Paths files = files_under(folder_ / "op_api", is_header);
  append(files, files_under(folder_ / "op_host", [](const Path& file) {
           return is_header(file) && (file.filename().string().starts_with("aclnn_") ||
                                      file.parent_path().filename() == "op_api");
         }));
  return files;
}

/// A group of operators may have a common/ of its own, and a dependency may serve shape inference.
bool Layout::is_shared_code(const Path& file) const {
  const auto serves_inference = [&](const Path& other) {
    return is_under(file, other / "op_graph");
  };
  if (std::ranges::any_of(dependencies_, serves_inference)) return true;
  if (!is_under(file, repository()) || is_under(file, folder_)) return false;
  const Path path = file.lexically_relative(repository());
  return is_under(file, repository() / *path.begin() / "common/op_host");
}

Paths Layout::borrowed_sources(const Paths& included) const {
  Paths sources = common_.empty() ? Paths() : files_under(common_ / "src", is_source);
  std::erase_if(sources, [&](const Path& source) {
    return std::ranges::none_of(included, [&](const Path& header) {
      return header.stem() == source.stem() && is_under(header, common_);
    });
  });
  for (const Path& other : dependencies_) {
    const auto is_theirs = [&](const Path& header) { return is_under(header, other / "op_host"); };
    if (std::ranges::any_of(included, is_theirs)) append(sources, sources_lent_by(other));
  }
  for (const Path& header : included) {
    const Path source = header.lexically_normal().replace_extension(".cpp");
    if (is_header(header) && is_shared_code(source) && fs::exists(source))
      sources.push_back(source);
  }
  return sources;
}

std::map<Path, Path> Layout::gathered_kernel_files() const {
  std::map<Path, Path> files;
  const auto gather = [&](const Path& name, const Path& folder) {
    for (const Path& file : files_under(folder, is_code))
      files.emplace(name / file.lexically_relative(folder), file);
  };
  if (!common_.empty()) gather("inc", common_ / "inc/op_kernel");
  gather(folder_.filename(), folder_ / "op_kernel");
  for (const Path& other : dependencies_) gather(other.filename(), other / "op_kernel");
  return files;
}

std::optional<Path> Layout::kernel_source(const std::string& stem) const {
  const Path kernels = folder_ / "op_kernel";
  Paths found = without_other_chips(files_under(kernels, is_source), kernels);
  std::erase_if(found, [&](const Path& source) { return source.stem() != stem; });
  if (found.empty()) return std::nullopt;
  return real_kernel_among(found, kernels);
}

}  // namespace tilecast_sim::project
