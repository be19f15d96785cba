#include "tools/npy/command.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>

#include "api/callee.h"
#include "api/operand_spec.h"
#include "base/output_file.h"
#include "core/describe.h"
#include "tools/npy/array_file.h"

namespace tilecast::npy {
namespace {

/// The operands of one call. A file named twice is opened once, since a pipe can be read only once.
class InputFiles {
 public:
  explicit InputFiles(const std::vector<std::string>& arguments) : arguments_(arguments) {
    for (const std::string& argument : arguments) {
      if (const auto number = parse_number(argument)) {
        inputs_.emplace_back(*number);
        continue;
      }
      if (!files_.contains(argument)) files_.emplace(argument, ArrayFile::open(argument));
      inputs_.emplace_back(files_.at(argument).describe());
    }
  }

  /// Tensors have no data until `load`.
  std::vector<Operand> operands() const { return as_operands(inputs_); }

  void load() {
    for (auto& [argument, file] : files_) {
      const ConstTensorView view = file.load();
      for (std::size_t i = 0; i < inputs_.size(); ++i) {
        if (arguments_[i] == argument) inputs_[i] = view;
      }
    }
  }

 private:
  std::vector<std::string> arguments_;
  std::map<std::string, ArrayFile> files_;
  std::vector<Input> inputs_;
};

static_assert(kMostOutputs <= TemporaryFile::kMostAtOnce);

/// The results of one call. No file changes before all are complete.
class OutputFiles {
 public:
  OutputFiles(const std::vector<std::string>& paths, const Results& results) {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      open(paths[i], results.dtypes[i], results.shape);
      for (std::size_t earlier = 0; earlier < i; ++earlier) {
        if (!files_[i].replaces_same_file_as(files_[earlier])) continue;
        throw ValueError(fmt::format("{}: two outputs would go to this file", paths[i]));
      }
    }
  }

  const std::vector<TensorView>& views() const { return views_; }

  void commit() {
    for (OutputFile& file : files_) file.finish();
    for (OutputFile& file : files_) file.commit();
  }

 private:
  void open(const std::string& path, DType dtype, const Dims& shape) {
    const std::string header = path.ends_with(".bin") ? "" : make_npy_header(dtype, shape);
    const OutputFile& file = files_.emplace_back(path, header.size() + data_size(dtype, shape));
    void* data = std::copy(header.begin(), header.end(), file.data());
    views_.emplace_back(data, dtype, shape);
  }

  std::deque<OutputFile> files_;
  std::vector<TensorView> views_;
};

}  // namespace

int run_command(const RunOptions& options) {
  const CallOptions& call = options.call;
  const Callee callee(call.op, call.alpha, call.beta);
  callee.check_operand_count(call.operands.size());
  if (std::ssize(options.outputs) != callee.output_count()) {
    throw ValueError(fmt::format("{} has {}, but -o names {}", callee.name(),
                                 counted(callee.output_count(), "output"),
                                 counted(std::ssize(options.outputs), "file")));
  }
  const Backend backend = backend_named(call.backend);

  InputFiles inputs(call.operands);
  OutputFiles outputs(options.outputs, callee.infer(inputs.operands()));
  inputs.load();
  callee.run(inputs.operands(), outputs.views(), backend);
  outputs.commit();
  return 0;
}

}  // namespace tilecast::npy
