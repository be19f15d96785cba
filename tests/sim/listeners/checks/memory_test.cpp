// The checks on where an operand lies and what it holds, and the form of a finding.
#include "sim/support/twins.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using UbOverflow = Floats;
using OutOfBounds = Floats;
using Misaligned = Floats;
using Truncated = Floats;
using BadParameter = Floats;
using Uninitialized = Floats;
using Form = Floats;

TEST_F(UbOverflow, BuffersOfAPipe) {
  expect_error(Check::ub_overflow, {}, [](bool mended) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    blame_next();
    pipe.InitBuffer(queue, 2, (96 << 10) + (mended ? 0 : 1));
  });
}

TEST_F(UbOverflow, SizesThatWrapAround) {
  expect_error(Check::ub_overflow, {}, [](bool mended) {
    TPipe pipe;
    TBuf<> buffer;
    blame_next();
    pipe.InitBuffer(buffer, mended ? 0 : ~0U);
  });
  expect_warning(Check::ub_overflow, {}, [](bool mended) {
    LocalMemAllocator<> allocator;
    blame_next();
    allocator.Alloc<float>(mended ? 8 : 1U << 30);
  });
}

TEST_F(UbOverflow, AViewPastUbIsAWarningUntilThatPartIsTouched) {
  constexpr uint32_t kInside = 256;
  for (const uint32_t count : {kInside, kInside + 8}) {
    const auto findings = run([&] {
      const auto view = ub_at((192 << 10) - 4 * kInside, 4 * kInside);
      blame_next();
      Duplicate(view, 1.0F, count);
    });
    ASSERT_EQ(findings.size(), count == kInside ? 1U : 2U);
    EXPECT_EQ(findings[0].severity, Severity::warning);
    if (count != kInside) {
      EXPECT_THAT(findings[1], is_error(Check::ub_overflow, blamed_line));
    }
  }
}

TEST_F(OutOfBounds, CopyPastABuffer) {
  for (const uint32_t count : {0U, 56U}) {
    expect_error(Check::out_of_bounds, {}, [&](bool mended) {
      const auto tile = ub_at(0, mended ? 64 : count);
      blame_next();
      DataCopy(tile, x.tensor(), 64);
    });
  }
}

TEST_F(OutOfBounds, WritePastThePaddingOrByTheScalarUnit) {
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    const auto tile = loaded(x);
    blame_next();
    DataCopy(y.tensor()[mended ? 240 : 249], tile, 16);
  });
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    y.tensor().SetValue(mended ? 255 : 256, 1);
  });
}

TEST_F(OutOfBounds, ATailInThePaddingIsCopiedWithAWarning) {
  const Gm<float> from(counting<float>(5));
  const Gm<float> to(5);
  const auto findings = run([&] {
    const auto tile = loaded(from, 0, 8);
    blame_next();
    DataCopy(to.tensor(), tile, 8);
  });
  EXPECT_THAT(findings, ElementsAre(testing::Field(&Finding::severity, Severity::warning),
                                    is_warning(Check::out_of_bounds, blamed_line)));
  EXPECT_EQ(to.values(), from.values());
}

TEST_F(OutOfBounds, WriteIntoThePadding) {
  const auto text = expect_warning(Check::out_of_bounds, {}, [&](bool mended) {
    const auto tile = loaded(x);
    blame_next();
    DataCopyPad(y.tensor()[250], tile, one_burst(mended ? 24 : 28));
  });
  EXPECT_THAT(text, HasSubstr("writes bytes 1000 to 1027 of a 1024-byte allocation"));
}

TEST_F(OutOfBounds, AWorkspaceThatIsTooSmallIsNamedInTheFix) {
  const GmBytes workspace((16 << 20) + 32);
  const auto text = expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    SetSysWorkspace(static_cast<uint8_t*>(workspace.data()));
    GlobalTensor<float> own;
    own.SetGlobalBuffer(reinterpret_cast<float*>(GetUserWorkspace(nullptr)));
    const auto tile = loaded(x);
    blame_next();
    DataCopy(own, tile, mended ? 8 : 24);
  });
  EXPECT_THAT(text, HasSubstr("GetLibApiWorkSpaceSize() plus"));
}

TEST_F(OutOfBounds, ReadOfThePaddingIsAWarningUntilItReachesAResult) {
  expect_warning(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), x.tensor()[mended ? 248 : 251], 8);
  });
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), x.tensor()[mended ? 248 : 251], 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y.tensor(), ub_at(0), 8);
  });
}

TEST_F(OutOfBounds, WildOffsetsHarmNothing) {
  for (const uint64_t offset : {~0ULL, 1ULL << 20, 1ULL << 40, 1ULL << 59, 1ULL << 61}) {
    expect_error(Check::out_of_bounds, {}, [&](bool mended) {
      const auto tile = loaded(x);
      blame_next();
      DataCopy(y.tensor()[mended ? 0 : offset], tile, 8);
    });
    expect_error(Check::out_of_bounds, {}, [&](bool mended) {
      blame_next();
      y.tensor().SetValue(mended ? 0 : offset, 1);
    });
  }
  for (const uint32_t index : {~0U, 64U, 1U << 20, 1U << 29}) {
    expect_error(Check::out_of_bounds, {}, [&](bool mended) {
      blame_next();
      ub_at(0).SetValue(mended ? 63 : index, 1);
    });
  }
}

TEST_F(OutOfBounds, HugeCountsAndGapsHarmNothing) {
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), x.tensor(), mended ? 8 : ~7U);
  });
  expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    const auto tile = loaded(x);
    blame_next();
    DataCopyPad(y.tensor(), tile, DataCopyExtParams(8, 4, 0, mended ? 0 : ~0U, 0));
  });
}

TEST_F(OutOfBounds, GlobalTensorWithoutMemory) {
  const auto text = expect_error(Check::out_of_bounds, {}, [&](bool mended) {
    blame_next();
    (mended ? x.tensor() : GlobalTensor<float>()).GetValue(0);
  });
  EXPECT_THAT(text, HasSubstr("null pointer"));
}

TEST_F(OutOfBounds, TheSizeGivenToSetGlobalBufferIsNoBound) {
  const auto kernel = [&] {
    GlobalTensor<float> small;
    small.SetGlobalBuffer(static_cast<float*>(x.data()), 1);
    DataCopy(ub_at(0), small[3], 64);
  };
  EXPECT_THAT(run(kernel), IsEmpty());
}

TEST_F(Misaligned, InUb) {
  expect_error(Check::misaligned, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0)[mended ? 8 : 3], x.tensor(), 8);
  });
}

TEST_F(Misaligned, WithinAnElementOfGmIsAWarning) {
  expect_warning(Check::misaligned, {}, [&](bool mended) {
    GlobalTensor<float> odd;
    odd.SetGlobalBuffer(reinterpret_cast<float*>(static_cast<char*>(x.data()) + (mended ? 4 : 2)));
    DataCopyPad(ub_at(256), odd, one_burst(32), {});
    blame_next();
    DataCopy(ub_at(0), odd, 8);
  });
}

TEST_F(Truncated, GatherOfTooManyRepeats) {
  expect_error(Check::truncated, {}, [](bool mended) {
    constexpr uint32_t kCount = 256 * 64;
    const LocalTensor<uint32_t> offsets(TPosition::VECCALC, 256, kCount);
    const LocalTensor<float> to(TPosition::VECCALC, 256 + 4 * kCount, kCount);
    Duplicate(offsets, 0U, kCount);
    PipeBarrier<PIPE_V>();
    blame_next();
    Gather(to, ub_at(0), offsets, 0, mended ? kCount - 1 : kCount);
  });
}

TEST_F(Truncated, IsNotFollowedByFindingsAboutTheGap) {
  const auto text = expect_error(Check::truncated, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), x.tensor(), mended ? 16 : 15);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y.tensor(), ub_at(0), 16);
  });
  EXPECT_THAT(text, HasSubstr("only 8 of these 15"));
}

TEST_F(BadParameter, OfDataCopyPad) {
  struct Case {
    DataCopyExtParams copy;
    uint8_t left;
  };
  for (const Case& bad : {Case{{4096, 4, 0, 0, 0}, 0}, Case{one_burst(6), 0},
                          Case{one_burst(1 << 21), 0}, Case{one_burst(4), 9}}) {
    expect_error(Check::bad_parameter, {}, [&](bool mended) {
      const Case it = mended ? Case{one_burst(4), 8} : bad;
      blame_next();
      DataCopyPad(ub_at(0), x.tensor(), it.copy, {true, it.left, 0, 0});
    });
  }
}

TEST_F(BadParameter, LocalTensorWithoutMemory) {
  expect_error(Check::bad_parameter, {}, [&](bool mended) {
    blame_next();
    DataCopy(mended ? ub_at(0) : LocalTensor<float>(), x.tensor(), 8);
  });
}

TEST_F(BadParameter, CallFromTheHost) {
  EXPECT_EXIT(GetBlockIdx(), testing::ExitedWithCode(1), "only a kernel can .bad-parameter");
}

TEST_F(Uninitialized, UbThatReachesGm) {
  expect_error(Check::uninitialized, {}, [&](bool mended) {
    DataCopy(ub_at(0), x.tensor(), mended ? 16 : 8);
    PipeBarrier<PIPE_ALL>();
    blame_next();
    Add(ub_at(256), ub_at(0), ub_at(0), 16);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y.tensor(), ub_at(256), 16);
  });
}

TEST_F(Uninitialized, GmThatReachesTheScalarUnit) {
  const Gm<float> fresh(8);
  expect_error(Check::uninitialized, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), (mended ? x : fresh).tensor(), 8);
    ub_at(0).GetValue(3);
  });
}

TEST_F(Uninitialized, FillerMayBeComputedOnButNotStored) {
  expect_error(Check::uninitialized, {}, [&](bool mended) {
    DataCopyPad(ub_at(0), x.tensor(), one_burst(20), {});
    PipeBarrier<PIPE_ALL>();
    blame_next();
    Add(ub_at(256), ub_at(0), ub_at(0), 64);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(y.tensor(), ub_at(256), one_burst(mended ? 20 : 24));
  });
}

/// Stores `count` floats, of which only the first is defined.
void store_one_result(const Gm<float>& to, uint32_t count) {
  Duplicate(ub_at(0), 1.0F, 1);
  PipeBarrier<PIPE_ALL>();
  blame_next();
  DataCopy(to.tensor(), ub_at(0), count);
}

TEST_F(Uninitialized, FillerBesideAResultIsAWarningUntilAKernelUsesIt) {
  EXPECT_THAT(run([&] { store_one_result(y, 8); }),
              ElementsAre(testing::Field(&Finding::severity, Severity::warning)));
  std::array<float, 8> host{};
  EXPECT_THAT(Device::get().note_copy(host.data(), y.data(), sizeof host, Site::here()).list(),
              IsEmpty());
  EXPECT_THAT(run([&] { y.tensor().GetValue(0); }), IsEmpty());
  const auto findings = run([&] { y.tensor().GetValue(1); });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::uninitialized, blamed_line)));
}

TEST_F(Uninitialized, FillerIsAnErrorIfItIsLongOrAllBytesAreResults) {
  auto findings = run([&] { store_one_result(y, 24); });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::uninitialized, blamed_line)));
  Device::get().allocation_near(y.data())->is_all_results = true;
  findings = run([&] { store_one_result(y, 8); });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::uninitialized, blamed_line)));
}

TEST_F(Uninitialized, ACopyFromUnwrittenGmIsAWarning) {
  const Gm<float> fresh(8);
  expect_warning(Check::uninitialized, {}, [&](bool mended) {
    blame_next();
    DataCopy(ub_at(0), (mended ? x : fresh).tensor(), 8);
  });
}

TEST_F(Uninitialized, ALaunchThatStartsAnewForgetsWhatItHadWritten) {
  const Gm<float> fresh(16);
  const auto findings = run({.blocks = 2}, [&] {
    if (GetBlockIdx() == 0) {
      blame_next();
      DataCopy(ub_at(256), fresh.tensor(), 8);
      DataCopy(fresh.tensor(), loaded(x), 8);
    }
    SyncAll();
  });
  EXPECT_THAT(findings, ElementsAre(is_warning(Check::uninitialized, blamed_line)));
}

TEST_F(Uninitialized, FollowsValuesThroughAWorkspaceAndBetweenCores) {
  for (const uint32_t count : {8U, 16U}) {
    const Gm<float> workspace(32);
    const auto findings = run({.blocks = 2}, [&] {
      const int64_t mine = 16 * GetBlockIdx();
      DataCopy(workspace.tensor()[mine], loaded(x), count);
      SyncAll();
      blame_next();
      DataCopy(ub_at(0), workspace.tensor()[16 - mine], 16);
      ub_at(0).GetValue(15);
    });
    if (count == 16) {
      EXPECT_THAT(findings, IsEmpty());
    } else {
      EXPECT_THAT(findings, ElementsAre(is_error(Check::uninitialized, blamed_line)));
    }
  }
}

TEST_F(Uninitialized, GmThatWasReadAndThenSpoilt) {
  expect_error(Check::uninitialized, {}, [&](bool mended) {
    const Gm<float>& workspace = y;
    DataCopy(workspace.tensor(), loaded(x), 64);
    PipeBarrier<PIPE_ALL>();
    loaded(workspace);
    blame_next();
    DataCopy(workspace.tensor(), ub_at(mended ? 0 : 256), 8);
    PipeBarrier<PIPE_ALL>();
    loaded(workspace).GetValue(0);
  });
}

TEST_F(Uninitialized, AtomicSumThatWasNeverCleared) {
  const Gm<float> fresh(8);
  const auto findings = run([&] {
    const auto tile = loaded(x);
    SetAtomicAdd<float>();
    blame_next();
    DataCopy(fresh.tensor(), tile, 8);
    SetAtomicNone();
  });
  EXPECT_THAT(findings, ElementsAre(is_error(Check::uninitialized, blamed_line)));
}

TEST_F(Form, OnceForALineHoweverManyTilesAndCores) {
  const auto text = expect_error(Check::misaligned, {.blocks = 60}, [&](bool mended) {
    for (int tile = 0; tile < 10; ++tile) {
      blame_next();
      DataCopy(ub_at(0)[mended || GetBlockIdx() < 7 ? 0 : 1], x.tensor(), 8);
      PipeBarrier<PIPE_MTE2>();
    }
  });
  EXPECT_THAT(text, HasSubstr("on core 7 of kernel test"));
}

TEST_F(Form, TextAndJson) {
  Finding finding = {
      Check::pipe_race, Severity::error, {"a.asc", 7}, "a \"b\"\xff", {"fix: c"}, "add", 2};
  EXPECT_EQ(
      to_text(finding),
      "a.asc:7: error: a \"b\"\xff [pipe-race]\n  note: on core 2 of kernel add\n  note: fix: c\n");
  EXPECT_EQ(to_json(finding),
            R"({"check": "pipe-race", "severity": "error", "file": "a.asc", "line": 7, )"
            R"("message": "a \"b\")"
            "\uFFFD"
            R"(", "kernel": "add", "core": 2, "notes": ["fix: c"]})");
  finding.block = -1;
  EXPECT_THAT(to_json(finding), HasSubstr(R"("kernel": null, "core": null)"));
}

}  // namespace
}  // namespace tilecast_sim::test
