#include "sim/toolchain/driver/rewrite.h"

#include <algorithm>

#include "sim/toolchain/driver/edits.h"

namespace tilecast_sim::driver {

std::string with_edits(std::string_view text, std::vector<Edit> edits) {
  std::stable_sort(edits.begin(), edits.end(), [](const Edit& a, const Edit& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end < b.end;
  });

  std::string result;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(done, edit.begin - done)).append(edit.text);
    done = edit.end;
  }
  return result.append(text.substr(done));
}

std::string rewrite(std::string_view source) {
  const std::string text = without_leftover_launches(without_bracket_qualifiers(source, ""));
  const Tokens tokens(text);
  std::vector<Edit> edits;
  edit_template_names(tokens, edits);
  edit_static_traits(tokens, edits);
  edit_kernel_linkage(tokens, edits);
  edit_device_functions(tokens, edits);
  edit_launches(tokens, edits);
  return with_edits(text, std::move(edits));
}

std::string rewrite_file(std::string_view text, std::string_view path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  return rewrite("#include " + string_literal(kPrelude) + "\n#line 1 " + string_literal(path) +
                 "\n" + std::string(text));
}

}  // namespace tilecast_sim::driver
