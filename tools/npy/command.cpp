#include "tools/npy/command.h"

#include <algorithm>
#include <map>

#include "api/operand_spec.h"
#include "base/output_file.h"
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

}  // namespace

int run_command(const RunOptions& options) {
  const CallOptions& call = options.call;
  const Operator& op = operator_named(call.op);
  check_operand_count(op, call.operands.size());
  const std::vector<Number> factors = parse_factors(op, call.alpha, call.beta);
  const Backend backend = backend_named(call.backend);

  InputFiles inputs(call.operands);
  const Result result = infer(op.signature, {inputs.operands(), factors});

  const std::string header =
      options.output.ends_with(".bin") ? "" : make_npy_header(result.dtype, result.shape);
  OutputFile output(options.output, header.size() + data_size(result.dtype, result.shape));
  void* data = std::copy(header.begin(), header.end(), output.data());

  inputs.load();
  run(op, {inputs.operands(), factors}, TensorView(data, result.dtype, result.shape), backend);
  output.commit();
  return 0;
}

}  // namespace tilecast::npy
