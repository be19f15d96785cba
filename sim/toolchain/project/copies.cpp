#include "sim/toolchain/project/copies.h"

#include <algorithm>
#include <functional>
#include <set>
#include <stdexcept>

#include "base/files.h"
#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/project/dependencies.h"

namespace tilecast_sim::project {
namespace {

using Preference = std::function<bool(const Path&)>;

/// The first preference that some of the files meet leaves only those, and so on.
Path only_choice(Paths files, const std::vector<Preference>& preferences, const std::string& what) {
  for (const Preference& is_preferred : preferences) {
    if (std::ranges::any_of(files, is_preferred)) std::erase_if(files, std::not_fn(is_preferred));
  }
  if (files.size() == 1) return files[0];
  throw std::invalid_argument("both '" + files[0].string() + "' and '" + files[1].string() +
                              "' have " + what + "; remove the one that is not meant");
}

bool is_for_one_chip(const Path& file, const Path& folder) {
  return std::ranges::any_of(file.lexically_relative(folder), is_chip_folder);
}

/// The sources that have each registration, such as "OP_ADD(Plus)". A chip's folder may have its
/// own.
std::map<std::string, Paths> registrations_in(const Paths& sources, const Path& host) {
  std::map<std::string, Paths> found;
  for (const Path& source : sources) {
    if (is_for_one_chip(source, host)) continue;
    const std::string text = tilecast::read_file(source);
    const driver::Tokens tokens(text);
    std::set<std::string> own;
    for (driver::Tokens::Index i = 0; i < tokens.size(); ++i) {
      const bool registers = tokens[i] == "OP_ADD" || tokens[i] == "IMPL_OP_OPTILING";
      if (!registers || tokens[i + 1] != "(" || tokens.is_in_macro(i)) continue;
      own.insert(std::string(tokens[i]) + "(" + std::string(tokens[i + 2]) + ")");
    }
    for (const std::string& registration : own) found[registration].push_back(source);
  }
  return found;
}

/// A word of a CMake file as a path, if its variable stands for that file's folder.
Path path_in(const Path& folder, const std::string& word) {
  const std::size_t variable = word.rfind('}');
  return weakly_canonical(folder /
                          (variable == std::string::npos ? word : "." + word.substr(variable + 1)));
}

/// The vendor's template takes the sources of op_host/ itself, and none from its folders.
std::vector<Preference> host_preferences(const Path& host) {
  const std::vector<std::string> words = cmake_words({host / "CMakeLists.txt"});
  std::set<Path> named;
  bool takes_all = false;
  for (const std::string& word : words) {
    takes_all |= word == "aux_source_directory" || Path(word).stem() == "*";
    if (Path(word).extension().string().starts_with(".c")) named.insert(path_in(host, word));
  }
  const bool descends = std::ranges::count(words, "GLOB_RECURSE") > 0;
  return {[=](const Path& file) { return !takes_all && named.contains(file); },
          [=](const Path& file) { return !descends && file.parent_path() == host; }};
}

}  // namespace

bool is_chip_folder(const Path& name) {
  const std::string& text = name.native();
  return text.size() == 6 && text.starts_with("arch") &&
         text.find_first_not_of("0123456789", 4) == std::string::npos;
}

bool is_set_aside(const std::filesystem::directory_entry& entry) {
  static const std::set<std::string> kFolders = {"old",   "bak",       "backup",     "backups",
                                                 "build", "build_out", "cmakefiles", "__macosx"};
  std::string name = entry.path().filename();
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name.starts_with('.') || (kFolders.contains(name) && entry.is_directory());
}

Paths without_second_copies(Paths sources, const Path& project) {
  const Path host = project / "op_host";
  for (auto [registration, files] : registrations_in(sources, host)) {
    std::erase_if(files, [&](const Path& file) { return std::ranges::count(sources, file) == 0; });
    if (files.size() < 2) continue;
    const Path real = only_choice(files, host_preferences(host), registration);
    for (const Path& copy : files) {
      if (copy == real) continue;
      // What lies in a folder with a copy is as old as that.
      const std::string folder = copy.parent_path() / "";
      const bool is_apart = copy.parent_path() != host && !real.native().starts_with(folder);
      std::erase_if(sources, [&](const Path& source) {
        return source == copy || (is_apart && source.native().starts_with(folder));
      });
    }
  }
  return sources;
}

Path real_kernel_among(const Paths& files, const Path& kernels) {
  const std::vector<std::string> words = cmake_words({kernels / "CMakeLists.txt"});
  std::set<Path> named;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "KERNEL_DIR") named.insert(path_in(kernels, words[i]) / "");
  }
  const auto is_in_chip_folder = [&](const Path& file) {
    return file.parent_path().parent_path() == kernels &&
           is_chip_folder(file.parent_path().filename());
  };
  const auto is_named = [&](const Path& file) { return named.contains(file.parent_path() / ""); };
  // Where the vendor's build looks by itself.
  const auto is_in_place = [&](const Path& file) {
    return file.parent_path() == kernels || file.parent_path() == kernels / file.stem();
  };
  const auto is_cpp = [](const Path& file) { return file.extension() == ".cpp"; };
  return only_choice(files, {is_in_chip_folder, is_named, is_in_place, is_cpp},
                     "the name of the kernel");
}

}  // namespace tilecast_sim::project
