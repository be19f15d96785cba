#include "sim/toolchain/driver/rules/device_view.h"

#include <algorithm>

namespace tilecast_sim::driver {
namespace {

/// The host has no address spaces, so a launch puts its pointers into global memory.
constexpr std::string_view kLaunchConversions =
    "template <class T> T& tilecast_in_gm(T&);"
    "template <class T> __attribute__((address_space(1))) T* tilecast_in_gm(T*&);";

bool is_address_space(std::string_view word) { return word == "__gm__" || word == "__ubuf__"; }

bool is_host_qualifier(std::string_view word) {
  return word == "__host__" || word == "__host_aicore__";
}

bool starts_device_function(std::string_view word) {
  return is_function_qualifier(word) || word == "__host_aicore__";
}

/// The first token from `i` on that is one of these characters.
Tokens::Index next_of(const Tokens& tokens, Tokens::Index i, std::string_view characters) {
  while (i < tokens.size() && !(tokens[i].size() == 1 && has_text(characters, tokens[i]))) ++i;
  return i;
}

/// As the second bracket of `void (*name)(GM_ADDR)`, which may point to a device function.
bool follows_function_pointer(const Tokens& tokens, Tokens::Index i) {
  return tokens[i] == "(" && tokens[i - 1] == ")" && (tokens[i - 2] == "*" || tokens[i - 3] == "*");
}

}  // namespace

DeviceView::DeviceView(const SourceMap& map, Findings& findings)
    : map_(map), findings_(findings), tokens_(map.text()) {
  landmarks_.has_registers = declares_registers(tokens_);
  edit_kernel_linkage(tokens_, edits_);
  edit_device_functions(tokens_, edits_);
  read_outside_device_code();
  for (Index i = 0; i < tokens_.size(); ++i) read_landmark(i);
  landmarks_.launches = places_of_launches(map);
}

void DeviceView::replace(Index i, std::string text) {
  edits_.push_back({tokens_.begin_of(i), tokens_.end_of(i), std::move(text)});
}

/// Members and aliases keep their address spaces, and the host's functions lose them.
void DeviceView::read_outside_device_code() {
  Index host_end = 0;
  for (Index i = 0; i < tokens_.size(); ++i) {
    const std::string_view word = tokens_[i];
    if (starts_device_function(word)) {
      i = read_function(i);
    } else if (word == "__host__") {
      replace(i, "");
    } else if (word == "always_inline" && landmarks_.has_registers &&
               map_.owner_of(place_of(i)) == Owner::toolkit) {
      replace(i, "unused");  // Calls of the register API must stay calls.
    } else if (is_address_space(word) && map_.owner_of(place_of(i)) == Owner::toolkit) {
      address_spaces_.push_back(i);
      landmarks_.device_code.insert(place_of(i));
    } else if (is_address_space(word) && i < host_end) {
      replace(i, "");
    } else if (is_address_space(word)) {
      address_spaces_.push_back(i);
      const Index end = next_of(tokens_, i, ";=[{(");
      if (tokens_[end - 2] != "*") landmarks_.device_variables.emplace(tokens_[end - 1]);
    } else if (i > host_end && !follows_function_pointer(tokens_, i) &&
               (word == "(" || (word == "{" && tokens_[i - 1] == ")"))) {
      host_end = std::max(i, tokens_.partner(i));
    }
  }
}

/// Returns the function's last token.
Tokens::Index DeviceView::read_function(Index qualifier) {
  const Index body = body_opening(tokens_, qualifier);
  const Index end =
      body == Tokens::kNone ? next_of(tokens_, qualifier, ";") : tokens_.partner(body);
  const Index last = std::clamp(end, qualifier, tokens_.size() - 1);

  Index first = qualifier;
  while (tokens_.is_word(first - 1)) --first;
  std::string_view section = kDeviceSection;
  for (Index i = first; i <= last && tokens_[i] != "{"; ++i) {
    if (tokens_[i] == "__global__") section = kKernelSection;
    if (tokens_[i] == "__simd_vf__") section = kVectorSection;
    if (tokens_[i] == "__simd_callee__") section = kCalleeSection;
    if (is_host_qualifier(tokens_[i])) section = kSharedSection;
    if (tokens_[i] == "virtual") {
      findings_.insert({place_of(i), &rule::kVirtual, "a device function cannot be virtual"});
    }
  }
  const std::size_t at = tokens_.begin_of(qualifier);
  // A table may have a qualifier too, but cannot share a section with functions.
  const bool is_table = tokens_[last - 1] == "}" && body == Tokens::kNone;
  if (!is_table)
    edits_.push_back({at, at, "__attribute__((section(" + string_literal(section) + ")))"});
  if (section == kKernelSection && body != Tokens::kNone) assert_plain_parameters(body);
  if (landmarks_.has_registers && body != Tokens::kNone &&
      map_.owner_of(place_of(body)) == Owner::user) {
    read_vector_code(tokens_, body, map_, landmarks_.vectors);
    if (section == kVectorSection) read_vector_parameters(tokens_, body, map_, findings_, edits_);
  }
  for (Index i = qualifier; i <= last; ++i) read_inside(i);
  return last;
}

void DeviceView::read_inside(Index i) {
  const std::string_view word = tokens_[i];
  const std::string_view before = tokens_[i - 1];
  landmarks_.device_code.insert(place_of(i));
  if (is_address_space(word)) address_spaces_.push_back(i);
  if (is_host_qualifier(word)) replace(i, "");
  if (word == "try" || (word == "throw" && tokens_[i + 1] != "(")) {
    findings_.insert({place_of(i), &rule::kException,
                      "the vendor's compiler may refuse exceptions in device code"});
  }
  if (word == "block_num" && tokens_.is_word(i - 1) && before != "return" && before != "else") {
    findings_.insert({place_of(i), &rule::kBuiltInName,
                      "'block_num' is a built-in variable of the vendor's compiler, which may "
                      "refuse another of that name"});
  }
}

void DeviceView::read_landmark(Index i) {
  const std::string_view word = tokens_[i];
  if (word == "__simd_vf__" || word == "tilecast_scope") landmarks_.has_vector_function = true;
  if (word == "default" && tokens_[i - 1] == "=") landmarks_.defaulted.insert(place_of(i));
  if (word == "run_kernel_function" && map_.owner_of(place_of(i)) == Owner::user) {
    landmarks_.has_cpu_launch = true;
  }
  if (word == "constexpr" && tokens_[i - 1] != "if") {
    const Index end = next_of(tokens_, i, "(;={");
    if (tokens_[end] == "(") landmarks_.constant_functions.insert(place_of(end - 1));
  }
}

void DeviceView::assert_plain_parameters(Index body) {
  if (tokens_[body - 1] != ")") return;
  bool has_address_space = false;
  for (Index i = tokens_.partner(body - 1) + 1; i < body - 1; ++i) {
    const std::string_view before = tokens_[i - 1];
    has_address_space = tokens_[i] != "," && (has_address_space || is_address_space(tokens_[i]));
    if (tokens_[i] == "*" && !has_address_space) landmarks_.has_plain_kernel_pointer = true;
    const bool ends_parameter = tokens_[i + 1] == "," || i + 2 == body;
    const bool follows_type = tokens_.is_word(i - 1) || before == ">" || before == "&";
    if (!tokens_.is_word(i) || !ends_parameter || !follows_type) continue;
    if (tokens_[i] == "const" || tokens_[i].starts_with("__")) continue;
    // Unlike decltype, __typeof__ also takes the type of a parameter that has no name.
    const std::string name(tokens_[i]);
    const std::size_t at = tokens_.end_of(body);
    edits_.push_back({at, at,
                      " static_assert(__is_trivially_copyable(__typeof__(" + name + ")), \"" +
                          std::string(kNotPlainData) + name + "\");"});
  }
}

std::string DeviceView::text(bool with_address_spaces) const {
  std::vector<Edit> edits;
  edit_launches(tokens_, edits, with_address_spaces ? "tilecast_in_gm" : "");
  edits.insert(edits.end(), edits_.begin(), edits_.end());
  // The register API takes plain pointers.
  const std::string_view local = landmarks_.has_vector_function ? "" : kLocalSpace;
  for (const Index i : address_spaces_) {
    const std::string_view space = tokens_[i] == "__gm__" ? kGlobalSpace : local;
    edits.push_back(
        {tokens_.begin_of(i), tokens_.end_of(i), std::string(with_address_spaces ? space : "")});
  }
  // This takes the place of the first line marker, which another follows.
  edits.push_back({0, tokens_.text().find('\n'),
                   std::string(kLaunchConversions) + "template <bool, class> void " +
                       std::string(kParameterProbe) + "();"});
  return with_edits(tokens_.text(), std::move(edits));
}

std::set<Place> places_of_launches(const SourceMap& map) {
  const Tokens tokens(map.text());
  std::set<Place> places;
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (opens_launch(tokens, i)) places.insert(map.place_of(tokens.begin_of(i - 1)));
  }
  return places;
}

}  // namespace tilecast_sim::driver
