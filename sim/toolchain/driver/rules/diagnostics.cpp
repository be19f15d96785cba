#include "sim/toolchain/driver/rules/diagnostics.h"

#include <algorithm>

namespace tilecast_sim::driver {
namespace {

struct Remark {
  Place place;
  std::string_view text;
};

struct ClangError : Remark {
  std::vector<Remark> notes;
};

std::vector<ClangError> errors_in(std::string_view printed) {
  std::vector<ClangError> errors;
  while (!printed.empty()) {
    const std::string_view line = take_line(printed);
    const Place place = {leading_number(line), leading_number(line.substr(line.find(':') + 1))};
    if (const std::size_t at = line.find("error: "); at != std::string_view::npos) {
      errors.push_back({{place, line.substr(at + 7)}, {}});
    } else if (const std::size_t note = line.find("note: ");
               note != std::string_view::npos && !errors.empty()) {
      errors.back().notes.push_back({place, line.substr(note + 6)});
    }
  }
  return errors;
}

std::string in_vendor_words(std::string_view clang_text) {
  std::string text(clang_text);
  for (const auto& [from, to] : {std::pair(kGlobalSpace, "__gm__"), {kLocalSpace, "__ubuf__"}}) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

/// Whether Clang's "from 'A' to 'B'" has two plain pointers whose address spaces differ.
bool has_clashing_pointers(std::string_view text) {
  std::vector<int> spaces;
  for (std::size_t open = 0; (open = text.find('\'', open)) != std::string_view::npos;) {
    const std::size_t close = text.find('\'', open + 1);
    if (close == std::string_view::npos) break;
    const std::string_view type = text.substr(open + 1, close - open - 1);
    // What a name stands for comes after it, and takes its place.
    if (text.substr(0, open).ends_with("(aka ") && !spaces.empty()) spaces.pop_back();
    const bool is_pointer = has_text(type, "*") || type.ends_with("]");
    const int space = has_text(type, kGlobalSpace) ? 1 : 2 * int{has_text(type, kLocalSpace)};
    spaces.push_back(is_pointer && !has_text(type, "(*") ? space : -1);
    open = close + 1;
  }
  return spaces.size() == 2 && std::min(spaces[0], spaces[1]) >= 0 && spaces[0] != spaces[1];
}

/// The message, if this is an error about a pointer that the vendor's compiler gives too.
std::string address_space_fault(const ClangError& error, const Landmarks& landmarks) {
  if (landmarks.has_plain_kernel_pointer || !landmarks.device_code.contains(error.place)) return "";
  std::string message = has_clashing_pointers(error.text) ? in_vendor_words(error.text) : "";
  for (const Remark& note : error.notes) {
    if (!note.text.starts_with("candidate") && !note.text.starts_with("passing argument")) continue;
    // The parameters of other functions may have lost their address spaces.
    if (!landmarks.device_code.contains(note.place)) return "";
    if (has_text(note.text, "cannot pass pointer to") || has_clashing_pointers(note.text) ||
        (has_text(note.text, "address space") && has_text(note.text, "argument ("))) {
      message = std::string(error.text) + ": a pointer argument is in another address space";
    }
  }
  return message;
}

}  // namespace

void check_diagnostics(std::string_view printed, const SourceMap& map, const Landmarks& landmarks,
                       Findings& findings) {
  for (const ClangError& error : errors_in(printed)) {
    if (map.owner_of(error.place) != Owner::user) continue;
    if (has_text(error.text, "c++11-narrowing")) {
      const std::string_view text = error.text.substr(0, error.text.rfind(" ["));
      findings.insert({error.place, &rule::kNarrowing, in_vendor_words(text)});
    } else if (const std::size_t at = error.text.find(kNotPlainData); at != std::string::npos) {
      const std::string_view name = error.text.substr(at + kNotPlainData.size());
      findings.insert({error.place, &rule::kArgument,
                       "the kernel's parameter '" + std::string(name.substr(0, name.find('"'))) +
                           "' is not plain old data"});
    } else if (const std::string fault = address_space_fault(error, landmarks); !fault.empty()) {
      findings.insert({error.place, &rule::kAddressSpace, fault});
    }
  }
}

std::string first_error(std::string_view printed, const SourceMap& map) {
  const std::vector<ClangError> errors = errors_in(printed);
  if (errors.empty()) return "it gave no reason";
  const bool has_place = map.owner_of(errors[0].place) == Owner::user;
  return std::string(errors[0].text) + (has_place ? " at " + map.describe(errors[0].place) : "");
}

}  // namespace tilecast_sim::driver
