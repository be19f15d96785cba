// A library routine whose operands are matrices of real numbers.
#pragma once

#include <deque>

#include "sim/device/instructions/library/library_call.h"
#include "tilecast_sim/row_functions.h"

namespace tilecast_sim {

/// False, after a finding, unless the rows are whole blocks.
bool has_good_rows(Core& core, const RowCall& it, Site site);

/// An operand. One that the call leaves out is false, and ignores what is written to it.
struct RealMatrix {
  explicit operator bool() const { return access != nullptr; }

  /// An input as it was before the call.
  double at(std::uint64_t row, std::uint64_t column = 0) const {
    return values[row * pitch + column];
  }
  void set(std::uint64_t row, std::uint64_t column, double value) const {
    if (access != nullptr) data.set(row * pitch + column, value);
  }
  void fill(std::uint64_t row, double value) const {
    for (std::uint64_t column = 0; column < pitch; ++column) set(row, column, value);
  }

  const Access* access;
  Reals data;
  std::uint64_t rows;
  std::uint64_t pitch;
  std::vector<double> values;
};

/// Says which results depend on which inputs. Operands that are left out are passed over.
class MatrixFlows {
 public:
  explicit MatrixFlows(std::vector<Flow>& list) : list_(list) {}

  /// The first `columns` of each row depend on their counterparts. The one with fewer rows repeats.
  void by_element(const RealMatrix& to, const RealMatrix& from, std::uint64_t columns) const;
  /// Each row depends on the first `columns` of its counterpart. Rows are matched in runs of
  /// `to_run` and `from_run`, and `from` repeats if it has too few.
  void by_row(const RealMatrix& to, const RealMatrix& from, std::uint64_t columns,
              std::uint64_t to_run = 1, std::uint64_t from_run = 1) const;
  /// Nothing promises what follows the first `columns` of each row.
  void undefined_after(const RealMatrix& to, std::uint64_t columns) const;

 private:
  std::vector<Flow>& list_;
};

class MatrixCall {
 public:
  MatrixCall(Core& core, const char* name, Site site) : core_(core), call_(core, name, site) {}

  /// Outputs are added before inputs, the main result first.
  const RealMatrix& output(const char* name, TypedTensor tensor, std::uint64_t rows,
                           std::uint64_t pitch);
  /// It may overlap an output only if they start at the same address.
  const RealMatrix& input(const char* name, TypedTensor tensor, std::uint64_t rows,
                          std::uint64_t pitch);
  /// The routine takes this input as temporary space, unless an output is there.
  void spoil(const RealMatrix& source);

  [[nodiscard]] bool borrow(const Local* given, std::uint64_t least, std::uint64_t most) {
    return call_.borrow(given, least, most);
  }
  /// As `LibraryCall::issue`. If true, the inputs have been read.
  [[nodiscard]] bool issue(Family family, std::uint32_t passes,
                           const std::function<void(const MatrixFlows&)>& list_flows);

 private:
  const RealMatrix& add(const char* name, Mode mode, TypedTensor tensor, std::uint64_t rows,
                        std::uint64_t pitch);

  Core& core_;
  LibraryCall call_;
  std::deque<RealMatrix> matrices_;
  std::vector<const Access*> outputs_;
  const Access* spoilt_ = nullptr;
};

}  // namespace tilecast_sim
