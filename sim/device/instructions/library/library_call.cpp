#include "sim/device/instructions/library/library_call.h"

#include "sim/device/instructions/types.h"
#include "tilecast_sim/half.h"

namespace tilecast_sim {

Access& LibraryCall::add(const char* name, Mode mode, const Local& tensor, std::uint64_t bytes) {
  bursts_.at(count_) = {tensor.address, bytes};
  accesses_[count_] = core_.access(name, mode, tensor, {&bursts_[count_], 1});
  return accesses_[count_++];
}

bool LibraryCall::borrow(const Local* given, std::uint64_t least, std::uint64_t most) {
  if (least == 0 || core_.architecture().has_vector_registers) return true;
  const std::optional<Local> space = find_scratch(core_, given, least, name_, site_);
  if (!space) return false;
  const std::uint64_t bytes = std::min(space->end - space->address, std::max(least, most));
  scratch_ = &add("sharedTmpBuffer", Mode::write, *space, bytes);
  for (std::size_t i = 0; i + 1 < count_; ++i) keep_apart(accesses_[i], *scratch_);
  return true;
}

void LibraryCall::keep_apart(const Access& one, const Access& other) const {
  forbid_overlap(core_, name_, one, other, site_);
}

void LibraryCall::keep_apart_or_same(const Access& dst, const Access& src,
                                     bool works_in_place) const {
  if (dst.hull != src.hull) {
    keep_apart(dst, src);
  } else if (!works_in_place) {
    core_
        .warning(
            Check::bad_parameter, site_,
            "{} runs in place, which the vendor does not support: the card's result may differ",
            name_)
        .fix("give the result a buffer of its own");
  }
}

bool LibraryCall::can_read() const {
  return std::all_of(accesses_.begin(), accesses_.begin() + count_, is_readable);
}

bool LibraryCall::issue(Family family, std::uint32_t passes, const ListFlows& list_flows) {
  const FlowsBy flows([&](std::vector<Flow>& list) {
    list_flows(list);
    if (scratch_ != nullptr) list.push_back(undefined(*scratch_, scratch_->hull));
  });
  const std::uint64_t bytes = bursts_[0].length;
  core_.registers.reset_mask({name_, site_});
  return issue_within_ub(core_, {name_,
                                 site_,
                                 Pipe::vector,
                                 family,
                                 {accesses_.data(), count_},
                                 &flows,
                                 repeats_for(bytes),
                                 bytes / sizeof(float),
                                 passes,
                                 true,
                                 scratch_ != nullptr}) &&
         can_read();
}

double Reals::get(std::uint64_t index) const {
  const std::byte* from = core.ub(address + index * width());
  if (type == Type::f16) return static_cast<float>(load<half>(from));
  if (type == Type::f32) return load<float>(from);
  require_type("this library call", type, {Type::bf16});
  return static_cast<float>(load<bfloat16_t>(from));
}

void Reals::set(std::uint64_t index, double value) const {
  std::byte* to = core.ub(address + index * width());
  if (type == Type::f16) {
    store(to, static_cast<half>(value));
  } else if (type == Type::f32) {
    store(to, static_cast<float>(value));
  } else {
    require_type("this library call", type, {Type::bf16});
    store(to, static_cast<bfloat16_t>(static_cast<float>(value)));
  }
}

}  // namespace tilecast_sim
