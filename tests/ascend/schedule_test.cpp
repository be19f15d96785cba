// What makes a schedule fast, and its text. The tests that run schedules show that they are right.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "api/callee.h"
#include "api/schedules.h"
#include "ascend/print.h"

namespace tilecast::ascend {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

Schedule scheduled(const std::string& text, DType dtype = DType::f32) {
  const Callee callee(text);
  const formula::Graph& graph = callee.fused()->graph();
  const std::vector<formula::InputType> types(graph.inputs.size(), {dtype, false});
  return schedule_of(formula::assign_types(graph, types).program, types, "the test");
}

std::int64_t temporaries(const Schedule& it) {
  return std::ssize(it.recipe.slots) - it.recipe.inputs;
}

auto depends_on(std::uint32_t inputs) { return Field(&StageInfo::inputs, inputs); }

TEST(Schedule, HasAStageForEachSetOfInputs) {
  const Recipe recipe = scheduled("a, b, c: exp(a) * (b + 1) + c").recipe;
  EXPECT_THAT(recipe.stages,
              ElementsAre(depends_on(0b1), depends_on(0b10), depends_on(0b11), depends_on(0b111)));
  EXPECT_EQ(recipe.stages[0].placing, Placing::as_loaded);
  EXPECT_EQ(recipe.joins.size(), 2);
  EXPECT_EQ(recipe.granule, 1);
}

TEST(Schedule, ASelectJoinsWithAComparisonThatItAloneReads) {
  const Recipe recipe = scheduled("where(c > 1, a, b)").recipe;
  EXPECT_THAT(recipe.joins, ElementsAre(Field(&JoinInfo::test, kNone), Field(&JoinInfo::test, 0)));
  EXPECT_EQ(recipe.granule, 1);
  EXPECT_THAT(scheduled("m = c > 1; where(m, a, b), where(m, b, a)").recipe.joins,
              testing::IsEmpty());
}

TEST(Schedule, AChainWorksInOneSlot) {
  EXPECT_EQ(temporaries(scheduled("sqrt(abs(x * 3 + 1)) * 5 + 2")), 1);
}

TEST(Schedule, TermsAreComputedWhenTheyAreNeeded) {
  std::string terms;
  std::string sum = "x";
  for (int i = 2; i < 200; ++i) {
    terms += fmt::format("t{0} = x * {0}; ", i);
    sum += fmt::format(" + t{}", i);
  }
  EXPECT_LE(temporaries(scheduled(terms + sum)), 3);
}

TEST(Schedule, TwoSourcesLieOnDifferentSides) {
  const Schedule it = scheduled("(a * b + c) * (d - a * 2)");
  for (const std::vector<ScheduledCall>& stage : it.stages) {
    for (const ScheduledCall& call : stage) {
      const auto side = [&](const Reference& source) {
        const int slot = source.is_edge ? it.recipe.edges[source.index].slot : source.index;
        return it.recipe.slots[slot].side;
      };
      if (!can_join(call.action.opcode)) continue;
      EXPECT_NE(side(call.sources[0]), side(call.sources[1]));
    }
  }
}

TEST(Schedule, IndependentCallsShareABarrier) {
  const Schedule it = scheduled("sqrt(x * 3) + sqrt(x * 5)");
  EXPECT_EQ(it.stages.at(0).size(), 5);
  EXPECT_EQ(it.recipe.stages[0].barriers, 2);
}

TEST(Schedule, FoldsStagesThatWouldBeTooMany) {
  std::string text = "x0";
  for (int i = 0; i < kMostTensorInputs; ++i) {
    for (int j = 0; j < i; ++j) text += fmt::format(" + x{} * x{}", i, j);
  }
  for (const DType dtype : {DType::f16, DType::i64}) {
    const Recipe recipe = scheduled(text, dtype).recipe;
    EXPECT_LE(recipe.stages.size(), kMostStages);
    EXPECT_LE(recipe.edges.size(), kMostEdges);
  }
}

TEST(Schedule, RefusesMoreLiveValuesThanSlots) {
  std::string text = "t0 = x + 1; ";
  std::string backwards = "t200";
  for (int i = 1; i <= 200; ++i) {
    text += fmt::format("t{} = sqrt(t{}); ", i, i - 1);
    backwards += fmt::format(" * t{}", 200 - i);
  }
  EXPECT_THAT([&] { scheduled(text + backwards); },
              testing::ThrowsMessage<ValueError>(HasSubstr("the test cannot keep more than 160")));
}

TEST(PrintedKernel, NamesStayText) {
  const std::vector<std::string> names = {"float", "*/\n#error"};
  const std::string text = print_kernel(scheduled("exp(a) + b"), "compute", names).compute;
  EXPECT_THAT(text, HasSubstr("AscendC::Exp(t0, in_float, count);"));
  EXPECT_THAT(text, HasSubstr("in_1"));
  EXPECT_THAT(text, Not(HasSubstr("#error")));
}

}  // namespace
}  // namespace tilecast::ascend
