#include "sim/driver/unsupported.h"

#include "sim/driver/tokens.h"

namespace tilecast_sim::driver {
namespace {

constexpr std::string_view kUnsupportedNames =
    " AscendAntiQuant AscendDequant AscendQuant BatchNorm CastDeq "
    "CastDequant Concat ConfusionTranspose CrossCoreSetFlag CrossCoreWaitFlag CumSum "
    "DataSyncBarrier DeepNorm Digamma DropOut EXTERN_IMPL_BUFPOOL Extract FasterGelu "
    "FasterGeluV2 GeGLU GroupBarrier GroupNorm IBSet IBWait InitDetermineComputeWorkspace "
    "LayerNorm LayerNormGrad LogSoftMax Mean MrgSort MrgSort4Info Normalize "
    "NotifyNextBlock Pad ReGlu ReadGmByPassDCache RmsNorm Scatter SelectWithBytesMask "
    "SetNextTaskStart SimpleSoftMax SoftMax SoftmaxFlashV2 SoftmaxFlashV3 "
    "SoftmaxGrad Sort Sort32 Subs Divs SwiGLU TopK TransData TransposeParamsExt UnPad "
    "WaitPreBlock WaitPreTaskEnd WelfordFinalize WelfordUpdate WriteGmByPassDCache "
    "aclmdlRI GetAxpyMaxMinTmpSize GetSelectMaxMinTmpSize "
    "GetTransposeMaxMinTmpSize SelectWithBytesMaskShapeInfo ";

/// Code that is written in the compiler's own intrinsics has at least one of these.
bool is_raw_intrinsic(std::string_view word) {
  return word == "set_mask_count" || word == "set_vector_mask" || word == "vector_dup" ||
         word.starts_with("copy_gm_to_ubuf") || word.starts_with("copy_ubuf_to_gm");
}

bool may_be_the_vendors(const Tokens& tokens, Tokens::Index i) {
  if (tokens[i - 1] == "::") return tokens[i - 2] == "AscendC";
  return tokens[i].starts_with("EXTERN_") || tokens[i].starts_with("acl");
}

}  // namespace

void blame_unsupported_name(std::string_view text) {
  const Tokens tokens(text);
  for (Tokens::Index i = 0; i < tokens.size(); ++i) {
    if (is_raw_intrinsic(tokens[i])) {
      tokens.fail(i, "'" + std::string(tokens[i]) +
                         "' is a raw intrinsic, and tilecast simulates only the Ascend C API");
    }
    if (!may_be_the_vendors(tokens, i)) continue;
    const std::string name(tokens[i]);
    if (kUnsupportedNames.find(" " + name + " ") != std::string_view::npos) {
      tokens.fail(i, "'" + name + "' is a part of CANN that tilecast does not simulate");
    }
  }
}

}  // namespace tilecast_sim::driver
