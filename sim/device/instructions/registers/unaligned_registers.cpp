#include "sim/device/instructions/registers/unaligned_registers.h"

#include <algorithm>

namespace tilecast_sim::reg {
namespace {

constexpr std::size_t kUnalignedRegisters = 4;
/// A loop repeats itself, so the first ones tell how many registers it needs.
constexpr std::size_t kMostLives = 512;

}  // namespace

Unaligned::Unaligned() : function(0), life(0), address(0) {}

void UnalignedRegisters::begin(Core& core) {
  core_ = &core;
  ++function_;
  lives_.clear();
  rests_.clear();
}

void UnalignedRegisters::finish() {
  for (const Rest& rest : rests_) report_lost(rest);
  if (lives_.size() <= kUnalignedRegisters) return;
  check_count(Mode::read);
  check_count(Mode::write);
}

void UnalignedRegisters::prime(Unaligned& state, std::uint32_t address, const Call& call) {
  start_life(state, Mode::read, call);
  state.address = address;
}

void UnalignedRegisters::load(Unaligned& state, std::uint32_t address, std::uint32_t next,
                              const Call& call) {
  const bool is_primed = state.function == function_;
  if (!is_primed || state.address / kBlockBytes != address / kBlockBytes) {
    const char* fault = is_primed ? "holds the block of another address" : "holds nothing yet";
    constexpr const char* kMessage = "{} takes its first bytes from an unaligned register that {}";
    // No source says whether the register is used when the address starts a block.
    Notes notes =
        address % kBlockBytes == 0
            ? core_->warning(Check::register_misuse, call.site, kMessage, call.name, fault)
            : core_->error(Check::register_misuse, call.site, kMessage, call.name, fault);
    notes.fix("call LoadUnAlignPre with this address first");
  }
  if (!is_primed) start_life(state, Mode::read, call);
  extend_life(state);
  state.address = next;
}

void UnalignedRegisters::store(Unaligned& state, Range bytes, const Call& call) {
  const std::optional<Rest> rest = take_rest(state);
  const bool is_open = state.function == function_;
  const bool continues = rest && is_open && rest->bytes.end == bytes.begin;
  if (rest && !continues)
    report_lost(*rest).note_at(call.site, "the register goes on to another address");
  if (!is_open) start_life(state, Mode::write, call);
  extend_life(state);
  const Range all = {continues ? rest->bytes.begin : bytes.begin, bytes.end};
  const Range left = all & Range{bytes.end / kBlockBytes * kBlockBytes, bytes.end};
  if (!left.empty()) rests_.push_back({&state, left, call});
}

void UnalignedRegisters::flush(Unaligned& state, std::optional<std::uint32_t> address,
                               const Call& call) {
  const std::optional<Rest> rest = take_rest(state);
  if (state.function == function_) extend_life(state);
  state.function = 0;
  if (!rest || !address || *address == rest->bytes.end) return;
  core_
      ->error(Check::register_misuse, call.site,
              "{} is given byte {} of UB, but the stores before it ended at byte {}", call.name,
              *address, rest->bytes.end)
      .note_at(rest->call.site, "the last store is")
      .fix("pass the pointer that StoreUnAlign has advanced");
}

void UnalignedRegisters::start_life(Unaligned& state, Mode mode, const Call& call) {
  state.function = function_;
  state.life = static_cast<std::uint32_t>(lives_.size());
  ++now_;
  if (lives_.size() < kMostLives) lives_.push_back({now_, now_, mode, call});
}

void UnalignedRegisters::extend_life(const Unaligned& state) {
  if (state.life < lives_.size()) lives_[state.life].last = ++now_;
}

std::optional<UnalignedRegisters::Rest> UnalignedRegisters::take_rest(const Unaligned& state) {
  const auto found = std::ranges::find(rests_, &state, &Rest::holder);
  if (found == rests_.end()) return std::nullopt;
  const Rest rest = *found;
  rests_.erase(found);
  return rest;
}

Notes UnalignedRegisters::report_lost(const Rest& rest) {
  return core_
      ->error(Check::register_misuse, rest.call.site,
              "{} leaves its last {} bytes in the unaligned register, and they never reach UB",
              rest.call.name, rest.bytes.size())
      .fix("call StoreUnAlignPost after the last store of each contiguous range of bytes");
}

void UnalignedRegisters::check_count(Mode mode) {
  std::array<std::uint64_t, kUnalignedRegisters> busy_until{};
  for (const Life& life : lives_) {
    if (life.mode != mode) continue;
    std::uint64_t& soonest = *std::ranges::min_element(busy_until);
    if (soonest > life.first) {
      core_
          ->error(Check::register_misuse, life.call.site,
                  "{} needs a fifth unaligned register for {}, and the core has four",
                  life.call.name, mode == Mode::read ? "loads" : "stores")
          .fix("end one stream before the next begins, or split the vector function");
      return;
    }
    soonest = life.last;
  }
}

}  // namespace tilecast_sim::reg
