#include "sim/toolchain/driver/unsupported.h"

#include <algorithm>
#include <array>
#include <span>
#include <sstream>

#include "sim/toolchain/driver/tokens.h"
#include "sim/toolchain/driver/vendor_names.h"

namespace tilecast_sim::driver {
namespace {

using Lines = std::span<const std::string>;

/// How GCC, Clang and the linkers say that they do not know a name.
constexpr std::array kUnknownNameWords = {
    "not declared",    "not been declared",  "is not a member of",
    "does not name a", "no member named",    "there are no arguments to",
    "undeclared",      "unknown type name",  "no template named",
    "no type named",   "is not a namespace", "undefined reference to"};

bool mentions(std::string_view text, std::string_view words) {
  return text.find(words) != std::string_view::npos;
}

/// Without colours, and with one kind of quotation mark.
std::vector<std::string> plain_lines(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("\033[")) {
      length = std::min(text.find_first_of("mK"), text.size() - 1) + 1;
    } else if (text.starts_with("‘") || text.starts_with("’")) {
      length = std::string_view("‘").size();
      plain += '\'';
    } else {
      plain += text.front() == '`' ? '\'' : text.front();
    }
    text.remove_prefix(length);
  }
  std::vector<std::string> lines;
  std::istringstream stream(plain);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool is_error_line(const std::string& line) {
  return !line.starts_with(' ') &&
         (mentions(line, " error: ") || mentions(line, ": undefined reference to"));
}

/// The `file:line` that a line of the compiler's starts with.
std::string place_in(std::string_view line) {
  for (std::size_t colon = 0; (colon = line.find(':', colon + 1)) != std::string_view::npos;) {
    const std::size_t end = line.find_first_not_of("0123456789", colon + 1);
    if (end != colon + 1) return std::string(line.substr(0, end));
  }
  return "tilecast";
}

/// An error in a template of ours is best shown where the user's code asks for the template.
std::string users_place(Lines lines, Lines::iterator error) {
  constexpr std::string_view kIncluded = "In file included from ";
  if (mentions(*error, "#error") && lines.front().starts_with(kIncluded)) {
    return place_in(std::string_view(lines.front()).substr(kIncluded.size()));
  }
  const auto is_users = [](const std::string& line) {
    return !line.starts_with(' ') && !mentions(place_in(line), "/tilecast_sim/");
  };
  const auto asks = [&](const std::string& line) {
    return is_users(line) &&
           (mentions(line, " required from ") || mentions(line, " requested here"));
  };
  const auto next_error = std::find_if(error + 1, lines.end(), is_error_line);
  const auto request = std::find_if(lines.begin(), next_error, asks);
  return place_in(is_users(*error) || request == next_error ? *error : *request);
}

/// The refusals in our own headers all start with these words.
std::optional<std::string> own_refusal(const std::string& error) {
  const std::size_t at = error.find("tilecast simulates ");
  if (at == std::string::npos) return std::nullopt;
  return error.substr(at, error.find('"', at) - at);
}

std::optional<std::string> missing_header(std::string_view error) {
  constexpr std::string_view kFatal = "fatal error: ";
  const std::size_t at = error.find(kFatal);
  if (at == std::string_view::npos) return std::nullopt;
  error.remove_prefix(at + kFatal.size());
  if (const std::size_t end = error.find(": No such file"); end != std::string_view::npos) {
    return std::string(error.substr(0, end));
  }
  const std::size_t end = error.find("' file not found");
  if (end == std::string_view::npos) return std::nullopt;
  return std::string(error.substr(1, end - 1));
}

/// The names in quotation marks, apart from the compiler's suggestions.
std::vector<std::string> unknown_names(const std::string& error) {
  const auto is_said = [&](const char* words) { return mentions(error, words); };
  if (std::ranges::none_of(kUnknownNameWords, is_said)) return {};
  std::istringstream parts(error.substr(0, error.find("; did you mean")));
  std::vector<std::string> names;
  for (std::string part; std::getline(parts, part, '\'') && std::getline(parts, part, '\'');) {
    const Tokens tokens(part);
    if (tokens.size() != 0) names.emplace_back(tokens[tokens.size() - 1]);
  }
  return names;
}

/// A macro or a template that is not defined may give an error about anything but itself.
std::vector<std::string> misread_names(const std::string& error, const std::string& source_line) {
  const bool is_misread = mentions(error, "expected primary-expression");
  std::vector<std::string> names;
  const Tokens tokens(source_line);
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    const bool is_upper_case = std::ranges::none_of(tokens[i], [](char c) { return c >= 'a'; });
    const bool is_macro = is_upper_case && tokens[i + 1] == "(";
    const bool is_template = is_misread && tokens[i + 1] == "<";
    if (tokens.is_word(i) && (is_macro || is_template)) names.emplace_back(tokens[i]);
  }
  return names;
}

std::optional<std::string> lack_in(Lines from_error, const VendorNames& vendor, bool is_for_950) {
  const std::string& error = from_error.front();
  if (auto refusal = own_refusal(error)) return refusal;
  if (mentions(error, "internal compiler error: "))
    return "GCC crashed on this code; set TILECAST_CXX=clang++ to use another compiler";
  if (const auto header = missing_header(error)) {
    if (!vendor.has_header(*header)) return std::nullopt;
    return "'" + *header + "' is a header of CANN that tilecast does not simulate";
  }
  std::vector<std::string> names = unknown_names(error);
  if (from_error.size() > 1) {
    std::ranges::copy(misread_names(error, from_error[1]), std::back_inserter(names));
  }
  for (const std::string& name : names) {
    if (!is_for_950 && vendor.is_only_for_950(name)) {
      return "'" + name + "' needs Ascend 950: choose it with --npu-arch=dav-3510 or --chip 950";
    }
    if (vendor.lacks_intrinsic(name)) {
      return "'" + name + "' is a raw intrinsic, which tilecast does not simulate";
    }
    if (vendor.lacks_name(name)) {
      return "'" + name + "' is a part of CANN that tilecast does not simulate";
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> lack_behind(std::string_view errors, const std::string& toolkit,
                                       bool is_for_950) {
  const std::vector<std::string> all = plain_lines(errors);
  const Lines lines = all;
  const auto error = std::ranges::find_if(lines, [](const std::string& line) {
    // GCC says this first if a parameter's type is unknown, and names the type in its next error.
    return is_error_line(line) && !line.ends_with("' declared void");
  });
  if (error == lines.end()) return std::nullopt;
  if (error + 1 == lines.end() && error->ends_with(kNotSimulated)) return *error;
  const std::optional<std::string> lack =
      lack_in({error, lines.end()}, VendorNames(toolkit), is_for_950);
  if (!lack) return std::nullopt;
  return users_place(lines, error) + ": error: " + *lack + std::string(kNotSimulated);
}

}  // namespace tilecast_sim::driver
