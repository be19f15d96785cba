// Where each part of a preprocessed text came from.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/toolchain/driver/rules/finding.h"

namespace tilecast_sim::driver {

enum class Owner { user, toolkit, system };

class SourceMap {
 public:
  /// Files under `toolkit` are the simulator's own.
  SourceMap(std::string_view preprocessed, const std::string& toolkit);

  /// Its line markers name each file by its index, so no odd path comes back in Clang's output.
  const std::string& text() const { return text_; }

  /// For an offset into `text`.
  Place place_of(std::size_t offset) const;

  /// The user's lines in a text that has the same lines as ours.
  std::map<Place, std::string_view> users_lines(std::string_view edited) const;

  /// Code without a place counts as the toolkit's.
  Owner owner_of(Place place) const;

  /// As `file:line`.
  std::string describe(Place place) const;

 private:
  struct File {
    std::string path;
    Owner owner;
  };

  std::string text_;
  std::vector<File> files_ = {{"<source>", Owner::toolkit}};
  std::vector<std::size_t> line_starts_;
  std::vector<Place> line_places_;
};

/// Removes the first line from `text`, and returns it without its end.
std::string_view take_line(std::string_view& text);

/// The number that `text` starts with, or 0.
int leading_number(std::string_view text);

inline bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace tilecast_sim::driver
