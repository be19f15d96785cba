#include "cpu/native/encoder.h"

#include <stdexcept>

namespace tilecast::cpu::native {
namespace {

using Xbyak::Address;
using Xbyak::Operand;
using Xbyak::Xmm;
using Xbyak::Ymm;
using Xbyak::Zmm;

/// Some of Xbyak's functions take a Ymm, which may also stand for a Zmm.
Ymm at_least_ymm(const Xmm& reg) { return Ymm(reg.getIdx(), reg.getKind(), reg.getBit()); }

#define TILECAST_CASE(name) case Mnemonic::name:

/// How much of its last operand an instruction reads, or 0 for all.
int bytes_read(const Placed& placed) {
  switch (placed.mnemonic) {
    TILECAST_UNARY_MNEMONICS(TILECAST_CASE)
    case Mnemonic::insert:
      return placed.bytes;
    default:
      return 0;
  }
}

int compared_bytes(Mnemonic mnemonic) {
  switch (mnemonic) {
    case Mnemonic::vpcmpeqb:
    case Mnemonic::vpcmpgtb:
      return 1;
    case Mnemonic::vpcmpeqw:
    case Mnemonic::vpcmpgtw:
      return 2;
    case Mnemonic::vpcmpeqd:
    case Mnemonic::vpcmpgtd:
    case Mnemonic::vcmpps:
      return 4;
    default:
      return 8;
  }
}

}  // namespace

Xmm Encoder::vector(int reg, int bytes) {
  if (bytes == 64) return Xmm(Operand::ZMM, reg);
  return Xmm(bytes == 32 ? Operand::YMM : Operand::XMM, reg);
}

void Encoder::encode(const Placed& placed) {
  const Place last = placed.operands[placed.operands[1].kind == Place::Kind::nowhere ? 0 : 1];
  if (placed.mnemonic == Mnemonic::stream_out) {
    vmovntps(address(placed.result), vector(last.index));
  } else if (placed.result.kind != Place::Kind::reg) {
    store(address(placed.result), last.index, placed.bytes);
  } else if (last.kind == Place::Kind::reg) {
    const int bytes = bytes_read(placed);
    compute(placed, vector(last.index, bytes == 0 ? vector_bytes_ : bytes));
  } else if (placed.mnemonic == Mnemonic::move) {
    load(placed.result.index, address(last), placed.bytes);
  } else if (placed.mnemonic == Mnemonic::broadcast) {
    broadcast(vector(placed.result.index), address(last), placed.bytes);
  } else {
    compute(placed, address(last));
  }
}

void Encoder::test_any(int reg) {
  if (!is_avx512()) return vptest(vector(reg), vector(reg));
  vptestmd(k1, vector(reg), vector(reg));
  kortestw(k1, k1);
}

void Encoder::load(int reg, const Address& from, int bytes) {
  const Xmm to = vector(reg, bytes);
  if (bytes >= kPieceBytes) return vmovups(to, from);
  if (bytes == 8) return vmovq(to, from);
  if (bytes == 4) return vmovd(to, from);
  movzx(eax, (bytes == 2 ? word : byte)[from.getRegExp()]);
  vmovd(to, eax);
}

void Encoder::store(const Address& to, int reg, int bytes) {
  const Xmm from = vector(reg, bytes);
  switch (bytes) {
    case 1:
      return vpextrb(to, from, 0);
    case 2:
      return vpextrw(to, from, 0);
    case 4:
      return vmovd(to, from);
    case 8:
      return vmovq(to, from);
    default:
      return vmovups(to, from);
  }
}

void Encoder::broadcast(const Xmm& result, const Address& from, int bytes) {
  switch (bytes) {
    case 1:
      return vpbroadcastb(result, from);
    case 2:
      return vpbroadcastw(result, from);
    case 4:
      return vpbroadcastd(result, from);
    default:
      return vpbroadcastq(result, from);
  }
}

void Encoder::compute(const Placed& placed, const Operand& last) {
  const Ymm result = at_least_ymm(vector(placed.result.index));
  const Place first = placed.operands[0];
  const Ymm a = first.kind == Place::Kind::reg ? at_least_ymm(vector(first.index)) : result;
  const auto immediate = static_cast<std::uint8_t>(placed.immediate);
  switch (placed.mnemonic) {
#define TILECAST_UNARY(name) \
  case Mnemonic::name:       \
    return name(result, last);
#define TILECAST_IMMEDIATE(name) \
  case Mnemonic::name:           \
    return name(result, last, immediate);
#define TILECAST_BINARY(name) \
  case Mnemonic::name:        \
    return name(result, a, last);
    // clang-format off
    TILECAST_UNARY_MNEMONICS(TILECAST_UNARY)
    TILECAST_IMMEDIATE_MNEMONICS(TILECAST_IMMEDIATE)
    TILECAST_BINARY_MNEMONICS(TILECAST_BINARY)
    TILECAST_FUSED_MNEMONICS(TILECAST_CASE) return fuse(placed, last);
    TILECAST_COMPARE_MNEMONICS(TILECAST_CASE)
    // clang-format on
    case Mnemonic::vcmpps:
    case Mnemonic::vcmppd:
      return compare(placed, last);
    case Mnemonic::vshufps:
      return vshufps(result, a, last, immediate);
    case Mnemonic::vpblendw:
      return vpblendw(result, a, last, immediate);
    case Mnemonic::move:
      return vmovaps(result, last);
    case Mnemonic::blend:
      return blend(placed, last);
    default:
      return change_size(placed, last);
  }
}

/// Masks live in vector registers on AVX-512 too, so that there is only one kind of value.
void Encoder::compare(const Placed& placed, const Operand& b) {
  const Xmm result = vector(placed.result.index);
  const Xmm a = vector(placed.operands[0].index);
  const auto predicate = static_cast<std::uint8_t>(placed.immediate);
  const auto compare_into = [&](const auto& mask) {
    switch (placed.mnemonic) {
#define TILECAST_COMPARE(name) \
  case Mnemonic::name:         \
    return name(mask, a, b);
      TILECAST_COMPARE_MNEMONICS(TILECAST_COMPARE)
      case Mnemonic::vcmpps:
        return vcmpps(mask, a, b, predicate);
      default:
        return vcmppd(mask, a, b, predicate);
    }
  };
  if (!is_avx512()) return compare_into(result);
  compare_into(k1);
  switch (compared_bytes(placed.mnemonic)) {
    case 1:
      return vpmovm2b(result, k1);
    case 2:
      return vpmovm2w(result, k1);
    case 4:
      return vpmovm2d(result, k1);
    default:
      return vpmovm2q(result, k1);
  }
}

/// A mask's lanes are all ones or all zeros, so narrower lanes choose the same.
void Encoder::blend(const Placed& placed, const Operand& yes) {
  const Xmm result = vector(placed.result.index);
  const Xmm no = vector(placed.operands[0].index);
  const Xmm mask = vector(placed.operands[2].index);
  if (!is_avx512()) {
    return placed.bytes < 4 ? vpblendvb(result, no, yes, mask) : vblendvps(result, no, yes, mask);
  }
  // vpternlogd also reads its result. These are the truth tables of its three operands.
  constexpr int kFirst = 0xF0, kSecond = 0xCC, kThird = 0xAA;
  const auto table = [](int choice, int if_set, int if_clear) {
    return static_cast<std::uint8_t>((choice & if_set) | (~choice & if_clear));
  };
  const auto is_result = [&](const Operand& operand) {
    return !operand.isMEM() && operand.getIdx() == result.getIdx();
  };
  if (is_result(no)) return vpternlogd(result, mask, yes, table(kSecond, kThird, kFirst));
  if (is_result(yes)) return vpternlogd(result, mask, no, table(kSecond, kFirst, kThird));
  if (!is_result(mask)) vmovaps(result, mask);
  vpternlogd(result, no, yes, table(kFirst, kThird, kSecond));
}

void Encoder::fuse(const Placed& placed, const Operand& last) {
  const Xmm result = vector(placed.result.index);
  const Xmm second = vector(placed.operands[0].index);
#define TILECAST_FUSED_ORDER(name, order)                               \
  if (placed.mnemonic == Mnemonic::name && placed.immediate == order) { \
    return placed.bytes == 4 ? name##order##ps(result, second, last)    \
                             : name##order##pd(result, second, last);   \
  }
#define TILECAST_FUSED(name) \
  TILECAST_FUSED_ORDER(name, 132) TILECAST_FUSED_ORDER(name, 213) TILECAST_FUSED_ORDER(name, 231)
  TILECAST_FUSED_MNEMONICS(TILECAST_FUSED)
}

void Encoder::change_size(const Placed& placed, const Operand& last) {
  const int result = placed.result.index;
  const int a = placed.operands[0].index;
  const Xmm half = vector(result, vector_bytes_ / 2);
  const auto piece = static_cast<std::uint8_t>(placed.immediate);
  switch (placed.mnemonic) {
    case Mnemonic::vcvtps2ph:
      return vcvtps2ph(half, vector(a), 0);
    case Mnemonic::vcvtpd2ps:
      return vcvtpd2ps(half, last);
    case Mnemonic::vcvttpd2dq:
      return vcvttpd2dq(half, last);
    case Mnemonic::extract:
      if (!is_avx512()) return vextractf128(Xmm(result), Ymm(a), piece);
      if (placed.bytes == kPieceBytes) return vextractf32x4(Xmm(result), Zmm(a), piece);
      return vextractf64x4(Ymm(result), Zmm(a), piece);
    case Mnemonic::insert:
      if (!is_avx512()) return vinsertf128(Ymm(result), Ymm(a), last, piece);
      if (placed.bytes == kPieceBytes) return vinsertf32x4(Zmm(result), Zmm(a), last, piece);
      return vinsertf64x4(Zmm(result), Zmm(a), last, piece);
    default:
      throw std::logic_error("an instruction has no encoding");
  }
}

}  // namespace tilecast::cpu::native
