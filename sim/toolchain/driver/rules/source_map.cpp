#include "sim/toolchain/driver/rules/source_map.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {
namespace {

/// Build files often reach the toolkit through a symbolic link, such as `latest`.
bool lies_in(const std::string& file, const std::string& folder) {
  if (file.starts_with(folder + "/")) return true;
  std::error_code absent;
  for (std::filesystem::path path = file; path.has_relative_path(); path = path.parent_path()) {
    if (std::filesystem::equivalent(path, folder, absent)) return true;
  }
  return false;
}

}  // namespace

SourceMap::SourceMap(std::string_view preprocessed, const std::string& toolkit) {
  std::map<std::string_view, int> indices;
  Place place;
  while (!preprocessed.empty()) {
    const std::string_view line = take_line(preprocessed);
    line_starts_.push_back(text_.size());
    line_places_.push_back(place);
    const std::size_t open = line.starts_with("# ") ? line.find('"') : std::string_view::npos;
    if (open == std::string_view::npos) {
      text_.append(line) += '\n';
      ++place.line;
      continue;
    }
    const std::string_view flags = line.substr(line.rfind('"') + 1);
    const std::string_view name = line.substr(open, line.size() - flags.size() - open);
    const auto [known, is_new] = indices.emplace(name, files_.size());
    if (is_new) {
      const std::string path = unquoted(name);
      const Owner other = has_text(flags, "3") ? Owner::system : Owner::user;
      files_.push_back({path, lies_in(path, toolkit) ? Owner::toolkit : other});
    }
    place = {known->second, leading_number(line.substr(2))};
    text_.append(line.substr(0, open)).append(string_literal(std::to_string(place.file)));
    text_.append(flags) += '\n';
  }
}

Place SourceMap::place_of(std::size_t offset) const {
  return line_places_[std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1];
}

std::map<Place, std::string_view> SourceMap::users_lines(std::string_view edited) const {
  std::map<Place, std::string_view> lines;
  for (const Place place : line_places_) {
    const std::string_view line = take_line(edited);
    if (owner_of(place) == Owner::user && !line.starts_with('#')) lines[place] = line;
  }
  return lines;
}

Owner SourceMap::owner_of(Place place) const {
  const bool is_known = place.line > 0 && place.file >= 0 && place.file < std::ssize(files_);
  return is_known ? files_[place.file].owner : Owner::toolkit;
}

std::string SourceMap::describe(Place place) const {
  const std::string& path = files_.at(place.file).path;
  return path.substr(path.starts_with("./") ? 2 : 0) + ":" + std::to_string(place.line);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace tilecast_sim::driver
