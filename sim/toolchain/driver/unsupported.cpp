#include "sim/toolchain/driver/unsupported.h"

#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {
namespace {

constexpr std::string_view kUnsupportedNames =
    " CastDeq CastDequant ConfusionTranspose DataSyncBarrier Digamma Divs EXTERN_IMPL_BUFPOOL "
    "GetAxpyMaxMinTmpSize GetMrgSortResult GetTransposeMaxMinTmpSize GroupBarrier Mean Pad "
    "ReadGmByPassDCache Scatter SetNextTaskStart SoftmaxFlashV3 SortConfig Subs TransData UnPad "
    "WaitPreTaskEnd WriteGmByPassDCache aclmdlRI ";

/// Code that is written in the compiler's own intrinsics has at least one of these.
bool is_raw_intrinsic(std::string_view word) {
  return word == "set_mask_count" || word == "set_vector_mask" || word == "vector_dup" ||
         word.starts_with("copy_gm_to_ubuf") || word.starts_with("copy_ubuf_to_gm");
}

/// Whether the name is only ever called, in statements of its own, and so is never declared.
bool is_only_called(const Tokens& tokens, std::string_view name) {
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (tokens[i] != name) continue;
    const std::string_view before = tokens[i - 1];
    const bool starts_statement =
        before == ";" || before == "{" || before == "}" || before == ")" || before == "else";
    if (!starts_statement || (tokens[i + 1] != "(" && tokens[i + 1] != "<")) return false;
  }
  return true;
}

bool may_be_the_vendors(const Tokens& tokens, Tokens::Index i) {
  if (tokens[i - 1] == "::") return tokens[i - 2] == "AscendC";
  return tokens[i].starts_with("EXTERN_") || tokens[i].starts_with("acl") ||
         is_only_called(tokens, tokens[i]);
}

}  // namespace

void blame_unsupported_name(std::string_view text) {
  const Tokens tokens(text);
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (is_raw_intrinsic(tokens[i])) {
      tokens.fail(i, "'" + std::string(tokens[i]) +
                         "' is a raw intrinsic, and tilecast simulates only the Ascend C API");
    }
    const std::string name(tokens[i]);
    if (kUnsupportedNames.find(" " + name + " ") != std::string_view::npos &&
        may_be_the_vendors(tokens, i)) {
      tokens.fail(i, "'" + name + "' is a part of CANN that tilecast does not simulate");
    }
  }
}

}  // namespace tilecast_sim::driver
