// Runs y = x * scale + bias + residual as a graph, with and without fusion, and times both.
//   tilecast cc -O2 graph_fusion.cpp -o graph_fusion && ./graph_fusion [ROWS]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "all_ops.h"
#include "ge_api.h"

namespace {

constexpr int64_t kColumns = 1024;
enum GraphId : uint32_t { fused, unfused, fused_profiled, unfused_profiled };

ge::Operator data(const char* name, const std::vector<int64_t>& shape) {
  ge::op::Data op(name);
  op.update_input_desc_x(ge::TensorDesc(ge::Shape(shape), ge::FORMAT_ND, ge::DT_FLOAT));
  return op;
}

ge::Graph make_graph() {
  auto x = data("x", {-1, kColumns});
  auto scale = data("scale", {kColumns});
  auto bias = data("bias", {kColumns});
  auto residual = data("residual", {-1, kColumns});
  auto scaled = ge::op::Mul("scaled").set_input_x1(x).set_input_x2(scale);
  auto biased = ge::op::Add("biased").set_input_x1(scaled).set_input_x2(bias);
  auto y = ge::op::Add("y").set_input_x1(biased).set_input_x2(residual);
  ge::Graph graph("layer");
  graph.SetInputs({x, scale, bias, residual}).SetOutputs({y});
  return graph;
}

/// Element i is i % period.
ge::Tensor sawtooth(const std::vector<int64_t>& dims, size_t period) {
  const ge::Shape shape(dims);
  std::vector<float> values(shape.GetShapeSize());
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % period);
  return {ge::TensorDesc(shape, ge::FORMAT_ND, ge::DT_FLOAT),
          reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(float)};
}

void check(ge::Status status) {
  if (status != ge::SUCCESS) std::exit(1);
}

int count_wrong(const ge::Tensor& y, size_t count) {
  const auto* values = reinterpret_cast<const float*>(y.GetData());
  int wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t column = i % kColumns;
    wrong += values[i] != static_cast<float>((i % 7) * (column % 5) + column % 3 + i % 11);
  }
  return wrong;
}

double microseconds(ge::Session& session, GraphId id, const std::vector<ge::Tensor>& inputs) {
  std::vector<ge::Tensor> outputs;
  const auto start = std::chrono::steady_clock::now();
  check(session.RunGraph(id, inputs, outputs));
  const auto time = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::micro>(time).count();
}

void compare_speed(ge::Session& session, const std::vector<ge::Tensor>& inputs) {
  double with = 1e300;
  double without = 1e300;
  for (int i = 0; i < 20; ++i) {
    with = std::min(with, microseconds(session, fused, inputs));
    without = std::min(without, microseconds(session, unfused, inputs));
  }
  std::printf("%.0f us unfused, %.0f us fused: %.2f times as fast\n", without, with,
              without / with);
}

}  // namespace

int main(int argc, char** argv) {
  const int64_t rows = argc > 1 ? std::atoll(argv[1]) : 4096;
  if (rows < 1 || rows > (1 << 20)) {
    std::fputs("ROWS must be from 1 to 1048576\n", stderr);
    return 2;
  }
  const std::vector<ge::Tensor> inputs = {sawtooth({rows, kColumns}, 7), sawtooth({kColumns}, 5),
                                          sawtooth({kColumns}, 3), sawtooth({rows, kColumns}, 11)};

  using Options = std::map<ge::AscendString, ge::AscendString>;
  check(ge::GEInitialize(Options{{"ge.exec.deviceId", "0"}}));
  int wrong = 0;
  {
    ge::Session session{Options()};
    for (const GraphId id : {fused, unfused, fused_profiled, unfused_profiled}) {
      const Options options = {{"ge.oo.level", id == fused || id == fused_profiled ? "O3" : "O1"},
                               {"ge.exec.profilingMode", id == fused || id == unfused ? "0" : "1"}};
      check(session.AddGraph(id, make_graph(), options));
    }
    for (const GraphId id : {unfused_profiled, fused_profiled}) {
      std::vector<ge::Tensor> outputs;
      check(session.RunGraph(id, inputs, outputs));
      wrong += count_wrong(outputs[0], rows * kColumns);
    }
    std::printf("%d wrong\n", wrong);

    // The time that simulating takes says nothing about an NPU.
    const char* backend = std::getenv("TILECAST_BACKEND");
    if (backend == nullptr || std::strcmp(backend, "sim") != 0) compare_speed(session, inputs);
  }
  check(ge::GEFinalize());
  return wrong == 0 ? 0 : 1;
}
