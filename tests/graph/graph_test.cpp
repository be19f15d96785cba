#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/partial_shape.h"
#include "ge/ge_api.h"
#include "ge/ge_ir_build.h"
#include "op_proto/all_ops.h"
#include "ops/list.h"

namespace ge {

// clang-format off
REG_OP(Pool)
    .INPUT(x, "T")
    .OPTIONAL_INPUT(mask, TensorType({DT_BOOL}))
    .DYNAMIC_INPUT(more, TensorType::ALL())
    .OUTPUT(y, "T")
    .ATTR(strides, ListInt, {1, 2})
    .ATTR(mode, String, "max")
    .REQUIRED_ATTR(scale, Float)
    .DATATYPE(T, TensorType({DT_FLOAT, DT_FLOAT16}))
    .OP_END_FACTORY_REG(Pool)
    // clang-format on

    namespace {
  using testing::ElementsAre;
  using testing::HasSubstr;
  using Sizes = std::vector<int64_t>;
  using Options = std::map<AscendString, AscendString>;

  template <class T = float>
  Tensor tensor(const Sizes& shape, const std::vector<T>& values, DataType type = DT_FLOAT) {
    return {TensorDesc(Shape(shape), FORMAT_ND, type),
            reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(T)};
  }

  template <class T = float>
  Operator constant(const Sizes& shape, const std::vector<T>& values, DataType type = DT_FLOAT) {
    return op::Const("c").set_attr_value(tensor(shape, values, type));
  }

  Operator number(float value) { return constant({}, {value}); }

  Operator data(const Sizes& shape, DataType type = DT_FLOAT, Format format = FORMAT_ND) {
    op::Data op("in");
    op.update_input_desc_x(TensorDesc(Shape(shape), format, type));
    return op;
  }

  Operator add(const Operator& a, const Operator& b) {
    return op::Add("add").set_input_x1(a).set_input_x2(b);
  }

  Operator mul(const Operator& a, const Operator& b) {
    return op::Mul("mul").set_input_x1(a).set_input_x2(b);
  }

  Operator select_leading(const Operator& condition, const Operator& a, const Operator& b) {
    return op::Select("select").set_input_condition(condition).set_input_x1(a).set_input_x2(b);
  }

  Operator addr(const Operator& x, const Operator& beta, const Operator& alpha) {
    op::Addr op("addr");
    op.set_input_x1(x).set_input_x2(constant({2}, {1, 2})).set_input_x3(constant({2}, {3, 4}));
    return op.set_input_beta(beta).set_input_alpha(alpha);
  }

  struct Trial {
    Trial(const std::vector<Operator>& ends, const std::vector<Operator>& starts = {},
          const std::vector<Tensor>& inputs = {}, const Options& options = {}) {
      Graph graph("g");
      graph.SetInputs(starts).SetOutputs(ends);
      GEInitialize({{OPTION_EXEC_PROFILING_MODE, "1"}});
      Session session(options);
      testing::internal::CaptureStderr();
      added = session.AddGraph(1, graph) == SUCCESS;
      const bool ran = added && session.RunGraph(1, inputs, outputs) == SUCCESS;
      log = testing::internal::GetCapturedStderr();
      error = GEGetErrorMsg();
      EXPECT_EQ(ran, error.empty()) << error;
      GEFinalize();
    }

    template <class T = float>
    std::vector<T> values(size_t i = 0) const {
      EXPECT_EQ(error, "");
      const auto* first = reinterpret_cast<const T*>(outputs.at(i).GetData());
      return {first, first + outputs[i].GetSize() / sizeof(T)};
    }

    Sizes shape() const { return outputs.at(0).GetTensorDesc().GetShape().GetDims(); }

    bool added = false;
    std::vector<Tensor> outputs;
    std::string log;
    std::string error;
  };

  class OnBackend : public testing::TestWithParam<const char*> {
   protected:
    OnBackend() { setenv("TILECAST_BACKEND", GetParam(), 1); }
    ~OnBackend() override { unsetenv("TILECAST_BACKEND"); }
  };

  INSTANTIATE_TEST_SUITE_P(Graph, OnBackend, testing::Values("cpu", "sim"));

  TEST_P(OnBackend, SelectAlignsLeftAndSelectV2Right) {
    const Operator condition = constant<uint8_t>({2}, {1, 0}, DT_BOOL);
    const Operator a = constant({2, 2}, {1, 2, 3, 4});
    const Operator b = constant({2, 2}, {5, 6, 7, 8});
    const Trial trial(
        {select_leading(condition, a, b),
         op::SelectV2().set_input_condition(condition).set_input_then(a).set_input_else(
             number(0))});
    EXPECT_THAT(trial.values(0), ElementsAre(1, 2, 7, 8));
    EXPECT_THAT(trial.values(1), ElementsAre(1, 0, 3, 0));
  }

  TEST_P(OnBackend, AddrReadsItsFactorsFromTensors) {
    const Operator x = constant({2}, {10, 20});
    const Trial trial({addr(x, add(number(1), number(1)), constant({1}, {0.5})),
                       addr(x, constant({0}, {}), constant({0}, {}))});
    EXPECT_THAT(trial.values(0), ElementsAre(21.5, 42, 23, 44));
    EXPECT_THAT(trial.values(1), ElementsAre(13, 24, 16, 28));
  }

  TEST_P(OnBackend, FusesWithIntermediatesOnEitherSide) {
    const Operator c = constant({2}, {10, 20});
    for (int sides = 0; sides < 4; ++sides) {
      const Operator product = mul(constant({2, 1}, {1, 2}), number(3));
      const Operator inner = sides % 2 == 0 ? add(product, c) : add(c, product);
      const Trial trial({sides / 2 == 0 ? add(inner, number(100)) : add(number(100), inner)});
      EXPECT_THAT(trial.values(), ElementsAre(113, 123, 116, 126));
      EXPECT_THAT(trial.shape(), ElementsAre(2, 2));
      EXPECT_THAT(trial.log, HasSubstr(": 1 launch\n"));
    }
  }

  TEST_P(OnBackend, KeepsAnIntermediateThatHasAnotherReader) {
    const Operator product = mul(number(2), number(3));
    const Operator inner = add(product, number(1));
    const Operator outer = add(inner, number(10));
    const std::pair<Operator, float> others[] = {{product, 6}, {inner, 7}};
    for (const auto& [other, value] : others) {
      const Trial trial({outer, other});
      EXPECT_THAT(trial.values(0), ElementsAre(17));
      EXPECT_THAT(trial.values(1), ElementsAre(value));
      EXPECT_THAT(trial.log, HasSubstr(": 3 launches"));
    }
    EXPECT_THAT(Trial({add(inner, inner)}).values(), ElementsAre(14));
    EXPECT_THAT(Trial({add(inner, product)}).values(), ElementsAre(13));
  }

  TEST_P(OnBackend, FusedHalvesRoundOnce) {
    const auto half = [](uint16_t bits) { return constant<uint16_t>({1}, {bits}, DT_FLOAT16); };
    const Operator one = half(0x3C00);
    const Operator y = add(add(mul(half(0x6800), one), one), one);  // 2048 * 1 + 1 + 1
    EXPECT_THAT(Trial({y}).values<uint16_t>(), ElementsAre(0x6801));
    EXPECT_THAT(Trial({y}, {}, {}, {{OO_LEVEL, "O1"}}).values<uint16_t>(), ElementsAre(0x6800));
  }

  TEST_P(OnBackend, ANarrowProductStillWraps) {
    const Operator sixteen = constant<int8_t>({1}, {16}, DT_INT8);
    EXPECT_THAT(Trial({add(add(mul(sixteen, sixteen), number(1)), number(2))}).values(),
                ElementsAre(3));
  }

  TEST_P(OnBackend, AnEmptyResultLaunchesNothing) {
    const Trial trial({add(constant({0, 2}, {}), number(1))});
    EXPECT_THAT(trial.shape(), ElementsAre(0, 2));
    EXPECT_THAT(trial.log, HasSubstr(": 0 launches"));
  }

  TEST(Graph, InputsBindByIndexOnlyIfTheIndicesNumberThem) {
    const std::vector<Tensor> inputs = {tensor({}, {1}), tensor({}, {2})};
    for (const int index : {0, 1}) {
      const std::vector<Operator> ends = {op::Data().set_attr_index(index), op::Data()};
      EXPECT_THAT(Trial(ends, ends, inputs).values(), ElementsAre(1 + index));
    }
  }

  TEST(Graph, OneGraphRunsWithManyShapesAndLeavesItsInputsAlone) {
    const Operator x = data({-1});
    Graph graph("g");
    graph.SetInputs({x}).SetOutputs({add(mul(x, x), number(1)), x});
    Session session{Options()};
    std::vector<Tensor> outputs;
    EXPECT_EQ(session.AddGraph(7, graph), FAILED);
    EXPECT_THAT(GEGetErrorMsg(), HasSubstr("GEInitialize first"));
    ASSERT_EQ(GEInitialize({}), SUCCESS);
    ASSERT_EQ(session.AddGraph(7, graph), SUCCESS);
    EXPECT_EQ(session.AddGraph(7, graph), FAILED);
    for (const int64_t size : {1, 5}) {
      const Tensor input = tensor({size}, std::vector<float>(size, 3));
      ASSERT_EQ(session.RunGraph(7, {input}, outputs), SUCCESS);
      EXPECT_EQ(reinterpret_cast<float*>(outputs[0].GetData())[size - 1], 10);
      EXPECT_EQ(reinterpret_cast<const float*>(input.GetData())[size - 1], 3);
      EXPECT_NE(outputs[1].GetData(), input.GetData());
    }
    EXPECT_EQ(session.RemoveGraph(7), SUCCESS);
    EXPECT_EQ(session.RunGraph(7, {}, outputs), FAILED);
    EXPECT_EQ(outputs.size(), 2U);
    EXPECT_THAT(GEGetErrorMsg(), HasSubstr("no graph 7"));
    GEFinalize();
  }

  TEST(Graph, ALongChainNeedsNoDeepStack) {
    const Operator one = number(1);
    Operator sum = one;
    for (int i = 1; i < 50000; ++i) sum = add(sum, one);
    EXPECT_THAT(Trial({sum}, {}, {}, {{OPTION_EXEC_PROFILING_MODE, "0"}}).values(),
                ElementsAre(50000));
  }

  TEST(Graph, AddGraphRefuses) {
    const Operator one = number(1);
    const Operator two = constant({2}, {1, 2});
    const Operator three = constant({3}, {1, 2, 3});
    const Operator flags = constant<uint8_t>({3}, {1, 0, 1}, DT_BOOL);
    op::Add loop("loop");
    loop.set_input_x1(one).set_input_x2(mul(loop, one));
    const Operator partial = data({-1, 3});
    const Operator complex = data({1}, DT_COMPLEX64);
    const Operator tiled = data({1}, DT_FLOAT, FORMAT_FRACTAL_NZ);
    const std::pair<Trial, const char*> cases[] = {
        {Trial({loop}), "cycle: Add 'loop' -> Mul 'mul' -> Add 'loop'"},
        {Trial({op::Pool("p").set_input_x(one)}), "Pool 'p': this operator is not supported"},
        {Trial({op::Add().set_input_x1(one)}), "input x2 is not connected"},
        {Trial({op::Add().SetInput("x3", one)}), "no input 'x3'"},
        {Trial({op::Add().set_input_x1(one, 1)}), "no output 1"},
        {Trial({op::Const()}), "its tensor holds 0 bytes"},
        {Trial({partial}), "SetInputs"},
        {Trial(std::vector<Operator>()), "SetOutputs"},
        {Trial({add(partial, two)}, {partial}), "do not broadcast: [-1, 3], [2]"},
        {Trial({complex}, {complex}), "data type 16"},
        {Trial({tiled}, {tiled}), "format 29"},
        {Trial({select_leading(flags, three, one)}), "the same shape"},
        {Trial({select_leading(flags, two, two)}), "does not expand"},
        {Trial({addr(one, one, one)}), "rank 1 or 2"},
        {Trial({one}, {}, {}, {{OO_LEVEL, "fast"}}), "O1 or O3"},
    };
    for (const auto& [trial, message] : cases) {
      EXPECT_FALSE(trial.added) << message;
      EXPECT_THAT(trial.error, HasSubstr(message));
    }
  }

  TEST(Graph, RunGraphRefuses) {
    const Operator x = data({-1});
    const Operator two = constant({2}, {1, 2});
    const Operator y = add(x, two);
    const std::pair<Trial, const char*> cases[] = {
        {Trial({y}, {x}), "takes 1 inputs, but got 0"},
        {Trial({y}, {x}, {tensor({3}, {1, 2, 3})}), "do not broadcast: [3], [2]"},
        {Trial({y}, {x}, {tensor({1, 1}, {1})}),
         "declared as f32 [-1], but its tensor is f32 [1, 1]"},
        {Trial({y}, {x}, {tensor({1}, {1}, DT_INT32)}), "its tensor is i32 [1]"},
        {Trial({y}, {x}, {tensor({2}, {1})}), "holds 4 bytes"},
        {Trial({y}, {x}, {tensor({-1}, {1})}), "impossible shape"},
        {Trial({select_leading(two, two, two)}), "must be bool"},
        {Trial({addr(two, two, number(1))}), "beta must have one element"},
    };
    for (const auto& [trial, message] : cases) {
      EXPECT_TRUE(trial.added) << message;
      EXPECT_THAT(trial.error, HasSubstr(message));
    }
  }

  TEST(Graph, WarnsOfWhatItDoesNotFollow) {
    Operator y = add(number(1), number(2));
    y.UpdateOutputDesc("y", TensorDesc(Shape({5})));
    EXPECT_THAT(Trial({y}, {}, {}, {{"ge.l1Fusion", "1"}}).values(), ElementsAre(3));
    EXPECT_THAT(GEGetWarningMsg(),
                testing::AllOf(HasSubstr("ge.l1Fusion=1 has no effect"), HasSubstr("is f32 []")));
  }

  TEST(Graph, AttributesKeepTheirDefaultsAndValues) {
    op::Pool pool;
    EXPECT_THAT(pool.get_attr_strides(), ElementsAre(1, 2));
    EXPECT_EQ(pool.get_attr_mode(), "max");
    op::Pool(pool).set_attr_scale(2);
    EXPECT_EQ(pool.get_attr_scale(), 2);
  }

  TEST(Graph, DumpListsTheOperators) {
    const std::string stem = testing::TempDir() + "tilecast_graph_" + std::to_string(getpid());
    ASSERT_EQ(aclgrphDumpGraph(Graph().SetOutputs({mul(number(1), op::Data("x"))}), stem.c_str(),
                               stem.size()),
              GRAPH_SUCCESS);
    std::string text;
    std::getline(std::ifstream(stem + ".txt"), text, '\0');
    std::remove((stem + ".txt").c_str());
    EXPECT_EQ(text, "Const 'c'\nData 'x'\nMul 'mul' x1='c' x2='x'\n");
  }

  TEST(PartialShape, Infers) {
    using namespace tilecast;
    const Signature sum = ops::Add::signature();
    const Signature outer = ops::Addr::signature();
    const Signature fused = ops::FusedMulAddAdd::signature();
    const Sizes fails = {-9};
    const struct {
      Signature signature;
      std::vector<Sizes> inputs;
      Sizes result;
    } cases[] = {
        {sum, {{-1, -1, -1, 1, 5}, {1, -1, 4, -1, -1}}, {-1, -1, 4, -1, 5}},
        {sum, {{0, 0, 0, -1}, {0, 1, -1, 0}}, {0, 0, 0, 0}},
        {sum, {{0}, {2}}, fails},
        {sum, {{2, 3}, {-2}}, {-2}},
        {sum, {{2, -2}, {}}, fails},
        {sum, {{}, {}}, {}},
        {outer, {{4, 3}, {4}, {3}}, {4, 3}},
        {outer, {{3}, {4}, {3}}, {4, 3}},
        {outer, {{1, 3}, {4}, {3}}, {4, 3}},
        {outer, {{4, 1}, {4}, {3}}, {4, 3}},
        {outer, {{1, 1}, {4}, {3}}, {4, 3}},
        {outer, {{4, 3, 2}, {4}, {3}}, fails},
        {outer, {{4, 3}, {4, 1}, {3}}, fails},
        {outer, {{4, 3}, {4}, {3, 2}}, fails},
        {outer, {{4, 3}, {1}, {3}}, fails},
        {outer, {{4, 3}, {-1}, {3}}, {-1, 3}},
        {outer, {{-2}, {4}, {3}}, {4, 3}},
        {outer, {{4, 3}, {-2}, {3}}, {-2}},
        {fused, {{3, 4, 5}, {4, 5}, {5}, {1}}, {3, 4, 5}},
        {fused, {{16, 1}, {1, 16}, {1}, {16, 16}}, {16, 16}},
        {fused, {{-1, -1}, {1}, {1}, {3}}, {-1, 3}},
        {fused, {{-2}, {1}, {1}, {3}}, {-2}},
        {fused, {{-2}, {2}, {1}, {3}}, fails},
    };
    for (const auto& [signature, shapes, expected] : cases) {
      std::vector<PartialShape> inputs(shapes.size());
      for (size_t i = 0; i < shapes.size(); ++i) {
        for (const int64_t size : shapes[i]) inputs[i].sizes[inputs[i].rank++] = size;
      }
      PartialShape result;
      const bool fits = infer_partial_shape(signature, inputs.data(), result) == nullptr;
      EXPECT_EQ(fits ? Sizes(result.sizes, result.sizes + result.rank) : fails, expected)
          << signature.name << testing::PrintToString(shapes);
    }
  }

}  // namespace
}  // namespace ge
