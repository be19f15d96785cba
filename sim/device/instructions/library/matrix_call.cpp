#include "sim/device/instructions/library/matrix_call.h"

namespace tilecast_sim {

bool has_good_rows(Core& core, const RowCall& it, Site site) {
  const std::uint64_t width = Reals{core, it.type, 0}.width();
  if (it.rows == 0 || it.rows > core.ub().size() || it.columns == 0 || it.columns > it.pitch ||
      it.pitch * width % kBlockBytes != 0) {
    core.error(Check::bad_parameter, site, "{} has {} rows of {} elements, {} elements apart",
               it.name, it.rows, it.columns, it.pitch)
        .fix("give it the shape of the tile, with each row padded to a multiple of 32 bytes");
    return false;
  }
  if (it.is_basic_block && (it.rows % 8 != 0 || it.pitch % 64 != 0 || it.pitch >= 2048)) {
    core.warning(Check::bad_parameter, site,
                 "{} has isBasicBlock set for {} rows of {}, so the card's result may differ",
                 it.name, it.rows, it.pitch)
        .fix("set it only for a multiple of 8 rows, of a multiple of 64 elements below 2048");
  }
  return true;
}

void MatrixFlows::by_element(const RealMatrix& to, const RealMatrix& from,
                             std::uint64_t columns) const {
  if (!to || !from) return;
  for (std::uint64_t row = 0; row < std::max(to.rows, from.rows); ++row) {
    list_.push_back({to.access, to.data.bytes(row % to.rows * to.pitch, 0).begin, to.data.width(),
                     from.access, from.data.bytes(row % from.rows * from.pitch, 0).begin,
                     from.data.width(), columns});
  }
}

void MatrixFlows::by_row(const RealMatrix& to, const RealMatrix& from, std::uint64_t columns,
                         std::uint64_t to_run, std::uint64_t from_run) const {
  if (!to || !from) return;
  for (std::uint64_t i = 0; i < to.rows / to_run * from_run; ++i) {
    const std::uint64_t length = to_run * to.pitch;
    list_.push_back(flow_of(*to.access, to.data.bytes(i / from_run * length, length), *from.access,
                            from.data.bytes(i % from.rows * from.pitch, columns)));
  }
}

void MatrixFlows::undefined_after(const RealMatrix& to, std::uint64_t columns) const {
  for (std::uint64_t row = 0; row < to.rows && columns < to.pitch; ++row)
    list_.push_back(
        undefined(*to.access, to.data.bytes(row * to.pitch + columns, to.pitch - columns)));
}

const RealMatrix& MatrixCall::add(const char* name, Mode mode, TypedTensor tensor,
                                  std::uint64_t rows, std::uint64_t pitch) {
  const Reals data = {core_, tensor.type, tensor.place != nullptr ? tensor.place->address : 0};
  const Access* access = tensor.place != nullptr
                             ? &call_.add(name, mode, *tensor.place, rows * pitch * data.width())
                             : nullptr;
  matrices_.push_back({access, data, rows, pitch, {}});
  return matrices_.back();
}

const RealMatrix& MatrixCall::output(const char* name, TypedTensor tensor, std::uint64_t rows,
                                     std::uint64_t pitch) {
  const RealMatrix& added = add(name, Mode::write, tensor, rows, pitch);
  if (!added) return added;
  for (const Access* other : outputs_) call_.keep_apart(*other, *added.access);
  outputs_.push_back(added.access);
  return added;
}

const RealMatrix& MatrixCall::input(const char* name, TypedTensor tensor, std::uint64_t rows,
                                    std::uint64_t pitch) {
  const RealMatrix& added = add(name, Mode::read, tensor, rows, pitch);
  if (!added) return added;
  for (const Access* result : outputs_) {
    if (result->hull.begin != added.access->hull.begin) call_.keep_apart(*result, *added.access);
  }
  return added;
}

void MatrixCall::spoil(const RealMatrix& source) {
  const Access& read = *source.access;
  if (std::ranges::any_of(outputs_,
                          [&](const Access* it) { return it->hull.begin == read.hull.begin; }))
    return;
  spoilt_ = &call_.add("src", Mode::write, read.tensor, read.hull.size());
}

bool MatrixCall::issue(Family family, std::uint32_t passes,
                       const std::function<void(const MatrixFlows&)>& list_flows) {
  const auto list_all = [&](std::vector<Flow>& list) {
    list_flows(MatrixFlows(list));
    if (spoilt_ != nullptr) list.push_back(undefined(*spoilt_, spoilt_->hull));
  };
  if (!call_.issue(family, passes, list_all)) return false;
  for (RealMatrix& it : matrices_) {
    if (!it || it.access->mode != Mode::read) continue;
    it.values.resize(it.rows * it.pitch);
    for (std::uint64_t i = 0; i < it.values.size(); ++i) {
      it.values[i] = it.data.type == Type::i32
                         ? load<std::int32_t>(core_.ub(it.data.bytes(i, 1).begin))
                         : it.data.get(i);
    }
  }
  return true;
}

}  // namespace tilecast_sim
