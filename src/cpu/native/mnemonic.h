// The x86 vector instructions that generated code uses, by the shape of their operands.
#pragma once

#include <cstdint>

// clang-format off

// result, a. The operand may be in memory.
#define TILECAST_UNARY_MNEMONICS(X)                                                          \
  X(vsqrtps) X(vsqrtpd) X(vcvtdq2ps) X(vcvttps2dq) X(vcvtph2ps) X(vcvtps2pd) X(vcvtdq2pd)    \
  X(vpmovzxbw) X(vpmovzxbd) X(vpmovzxbq) X(vpmovzxwd) X(vpmovzxwq) X(vpmovzxdq) X(vpmovsxbw) \
  X(vpmovsxbd) X(vpmovsxbq) X(vpmovsxwd) X(vpmovsxwq) X(vpmovsxdq)

// result, a, immediate
#define TILECAST_IMMEDIATE_MNEMONICS(X)                                                       \
  X(vpsllw) X(vpslld) X(vpsllq) X(vpsrlw) X(vpsrld) X(vpsrlq) X(vpsraw) X(vpsrad) X(vpsraq)   \
  X(vpsrldq) X(vpermq) X(vroundps) X(vroundpd) X(vrndscaleps) X(vrndscalepd)

// result, a, b. The last may be in memory.
#define TILECAST_BINARY_MNEMONICS(X)                                                          \
  X(vpaddb) X(vpaddw) X(vpaddd) X(vpaddq) X(vaddps) X(vaddpd)                                 \
  X(vpsubb) X(vpsubw) X(vpsubd) X(vpsubq) X(vsubps) X(vsubpd)                                 \
  X(vpmullw) X(vpmulld) X(vpmullq) X(vpmuludq) X(vmulps) X(vmulpd) X(vdivps) X(vdivpd)        \
  X(vpminsb) X(vpminsw) X(vpminsd) X(vpminsq) X(vminps) X(vminpd)                             \
  X(vpmaxsb) X(vpmaxsw) X(vpmaxsd) X(vpmaxsq) X(vmaxps) X(vmaxpd)                             \
  X(vpminub) X(vpminuw) X(vpminud) X(vpminuq) X(vpmaxub) X(vpmaxuw) X(vpmaxud) X(vpmaxuq)     \
  X(vpsllvd) X(vpsllvq) X(vpsrlvd) X(vpsrlvq) X(vpsravd) X(vpsravq)                           \
  X(vandps) X(vorps) X(vxorps) X(vandnps) X(vpermd) X(vpermps)                                \
  X(vpacksswb) X(vpackssdw) X(vpackuswb) X(vpackusdw)                                         \
  X(vpunpcklbw) X(vpunpcklwd) X(vpunpckldq) X(vpunpcklqdq)

// Binary too. AVX-512 puts their results in mask registers.
#define TILECAST_COMPARE_MNEMONICS(X) \
  X(vpcmpeqb) X(vpcmpeqw) X(vpcmpeqd) X(vpcmpeqq) X(vpcmpgtb) X(vpcmpgtw) X(vpcmpgtd) X(vpcmpgtq)

// result = a * b + c and its kin, where the result replaces one of the three.
#define TILECAST_FUSED_MNEMONICS(X) X(vfmadd) X(vfmsub) X(vfnmadd)

namespace tilecast::cpu::native {

enum class Mnemonic : std::uint8_t {
#define TILECAST_NAME(name) name,
  TILECAST_UNARY_MNEMONICS(TILECAST_NAME)
  TILECAST_IMMEDIATE_MNEMONICS(TILECAST_NAME)
  TILECAST_BINARY_MNEMONICS(TILECAST_NAME)
  TILECAST_COMPARE_MNEMONICS(TILECAST_NAME)
  TILECAST_FUSED_MNEMONICS(TILECAST_NAME)
#undef TILECAST_NAME
  vcmpps, vcmppd, vshufps, vpblendw,  // Binary, with an immediate.
  vcvtps2ph, vcvtpd2ps, vcvttpd2dq,   // These give half a register.

  // Each of these stands for a family. `bytes` picks the member.
  move,       ///< That many bytes, between a register and a register or memory.
  stream_out,  ///< A whole register, past the caches.
  broadcast,  ///< One lane, from memory.
  extract,    ///< Piece `immediate` of a.
  insert,     ///< a, with b as its second piece.
  blend,      ///< c ? b : a
  call,       ///< Op::call, on lanes of one width.
};

}  // namespace tilecast::cpu::native
// clang-format on
