// The faults of vector functions, each beside its mended twin.
#include "sim/dav_3510/ub_bench.h"
#include "sim/device/instructions/pointers.h"
#include "tilecast_sim/device_rules.h"

namespace tilecast_sim::test {
namespace {

using namespace AscendC::Reg;
using AscendC::HardEvent;
using enum MemType;
using testing::HasSubstr;
using testing::IsEmpty;
using Word = uint32_t;

/// Two buffers of 128 words that count up from 0, and two registers with the halves of the first.
struct Scene {
  Word* in;
  Word* out;
  RegTensor<Word> low = {};
  RegTensor<Word> high = {};
  RegTensor<Word> other = {};
  MaskReg all = {};
};

class VectorFaults : public testing::Test {
 protected:
  using Body = std::function<void(Scene& s, bool mended)>;

  std::string expect(Severity severity, Check check, const Body& body) {
    return expect_finding(severity, check, on_950(), [&](bool mended) {
      const auto out = loaded(x, 512, 128);
      Scene scene = {pointer_into(loaded(x, 0, 128)), pointer_into(out)};
      __VEC_SCOPE__ {
        scene.all = CreateMask<Word>();
        LoadAlign(scene.low, scene.in);
        LoadAlign(scene.high, scene.in + 64);
        body(scene, mended);
      }
      hand_over<HardEvent::V_MTE3>();
      DataCopy(y.tensor(), out, 128);
    });
  }

  std::string error(Check check, const Body& body) { return expect(Severity::error, check, body); }

  Gm<Word> x{counting<Word>(128)};
  Gm<Word> y{std::vector<Word>(128)};
};

/// What the compiler's instrumentation would report.
void touch(const Word* pointer, Mode mode, TILECAST_HERE) {
  check_pointer_access(pointer, sizeof(Word), mode, site);
}

TEST_F(VectorFaults, ALoadNeedsABarrierAfterAStore) {
  const std::string text = error(Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.high, s.all);
    mended ? LocalMemBar<VEC_STORE, VEC_LOAD>() : LocalMemBar<VEC_STORE, VEC_STORE>();
    blame_next();
    LoadAlign(s.other, s.out + 8);
  });
  EXPECT_THAT(text, HasSubstr("LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"));
}

TEST_F(VectorFaults, LaterLanesNeedTheBarrierOnlyIfTheyAreUsed) {
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out + 64, s.low, s.all);
    blame_next();
    LoadAlign(s.other, s.out + 32);
    StoreAlign(s.out, s.other, mended ? CreateMask<Word, MaskPattern::H>() : s.all);
  });
}

TEST_F(VectorFaults, TheSameRegisterMakesAMissingBarrierAWarning) {
  expect(Severity::warning, Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.high, s.all);
    if (mended) LocalMemBar<VEC_ALL, VEC_ALL>();
    blame_next();
    LoadAlign(s.high, s.out);
  });
}

TEST_F(VectorFaults, AReversedBarrierIsAWarning) {
  expect(Severity::warning, Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.high, s.all);
    mended ? LocalMemBar<VEC_STORE, VEC_LOAD>() : LocalMemBar<VEC_LOAD, VEC_STORE>();
    blame_next();
    LoadAlign(s.other, s.out);
  });
}

TEST_F(VectorFaults, AStoreNeedsABarrierAfterAStore) {
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.low, s.all);
    if (mended) LocalMemBar<VEC_STORE, VEC_STORE>();
    blame_next();
    StoreAlign(s.out + 56, s.high, s.all);
  });
}

TEST_F(VectorFaults, AStoreMayFollowOnlyTheLoadThatItNeeds) {
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    Gather(s.other, s.out + 8, mended ? s.low : s.high, CreateMask<Word, MaskPattern::H>());
    blame_next();
    StoreAlign(s.in, s.other, s.all);
  });
}

TEST_F(VectorFaults, TheScalarUnitNeedsBarriersToo) {
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.high, s.all);
    if (mended) LocalMemBar<VEC_STORE, SCALAR_LOAD>();
    blame_next();
    touch(s.out + 5, Mode::read);
  });
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    touch(s.out, Mode::write);
    if (mended) LocalMemBar<SCALAR_STORE, VEC_LOAD>();
    blame_next();
    LoadAlign(s.other, s.out);
  });
}

TEST_F(VectorFaults, AnUnalignedLoadNeedsItsOwnPre) {
  for (const bool primes_elsewhere : {false, true}) {
    error(Check::register_misuse, [&](Scene& s, bool mended) {
      UnalignReg ahead;
      if (mended || primes_elsewhere) LoadUnAlignPre(ahead, s.in + (mended ? 9 : 1));
      blame_next();
      LoadUnAlign(s.other, ahead, s.in + 9);
    });
  }
}

TEST_F(VectorFaults, AnUnalignedStoreNeedsPostBeforeItEndsOrJumps) {
  for (const bool jumps : {false, true}) {
    error(Check::register_misuse, [&](Scene& s, bool mended) {
      UnalignReg rest;
      blame_next();
      StoreUnAlign(s.out, s.high, rest, 11);
      if (mended) StoreUnAlignPost(s.out, rest, 0);
      s.out += 5;
      if (jumps) StoreUnAlign(s.out, s.high, rest, 8);
    });
  }
}

TEST_F(VectorFaults, PostNeedsTheAdvancedPointer) {
  error(Check::register_misuse, [](Scene& s, bool mended) {
    UnalignReg rest;
    Word* next = s.out;
    StoreUnAlign(next, s.high, rest, 11);
    blame_next();
    StoreUnAlignPost(mended ? next : s.out, rest, 0);
  });
}

TEST_F(VectorFaults, FourUnalignedRegistersMayBeLiveAtOnce) {
  error(Check::register_misuse, [](Scene& s, bool mended) {
    std::array<UnalignReg, 4> ahead;
    for (UnalignReg& one : ahead) LoadUnAlignPre(one, s.in + 1);
    blame_next();
    if (!mended) Load(s.other, s.in + 1);
    for (UnalignReg& one : ahead) LoadUnAlign(s.other, one, s.in + 1);
    Load(s.other, s.in + 1);
  });
}

TEST_F(VectorFaults, ScatterNeedsDistinctIndices) {
  error(Check::register_misuse, [](Scene& s, bool mended) {
    LoadAlign<Word, LoadDist::DIST_BLK>(s.other, s.in);
    blame_next();
    Scatter(s.out, s.high, mended ? s.low : s.other, s.all);
  });
}

TEST_F(VectorFaults, StoreTakesOneRegister) {
  error(Check::register_misuse, [](Scene& s, bool mended) {
    blame_next();
    Store(s.out, s.high, mended ? 64 : 65);
  });
}

TEST_F(VectorFaults, AStoreStaysInItsBuffer) {
  error(Check::out_of_bounds, [](Scene& s, bool mended) {
    blame_next();
    StoreAlign(s.out + 96, s.low, mended ? CreateMask<Word, MaskPattern::H>() : s.all);
  });
  error(Check::out_of_bounds, [](Scene& s, bool mended) {
    const MaskReg few = CreateMask<Word, MaskPattern::VL1>();
    blame_next();
    StoreAlign<Word, StoreDist::DIST_INTLV_B32>(s.out + (mended ? 0 : 64), s.low, s.high, few);
  });
}

TEST_F(VectorFaults, LanesFromPastTheBufferMustNotReachGm) {
  error(Check::out_of_bounds, [](Scene& s, bool mended) {
    blame_next();
    LoadAlign(s.other, s.in + 96);
    StoreAlign(s.out + 64, s.other, mended ? CreateMask<Word, MaskPattern::H>() : s.all);
  });
}

TEST_F(VectorFaults, UnwrittenLanesAreFollowedThroughEachMode) {
  error(Check::uninitialized, [](Scene& s, bool mended) {
    Word* fresh = pointer_into(ub_at<Word>(4096));
    StoreAlign(fresh, s.low, CreateMask<Word, MaskPattern::VL3>());
    LocalMemBar<VEC_STORE, VEC_LOAD>();
    blame_next();
    LoadAlign<Word, LoadDist::DIST_UNPACK_B32>(s.other, fresh);
    uint32_t count = mended ? 3 : 4;
    StoreAlign<Word, StoreDist::DIST_PACK_B64>(s.out, s.other, UpdateMask<uint64_t>(count));
  });
}

TEST_F(VectorFaults, AnUndefinedLaneMayRestInUbButNotReachTheScalarUnit) {
  error(Check::uninitialized, [](Scene& s, bool mended) {
    Word* scratch = pointer_into(ub_at<Word>(4096));
    StoreAlign(scratch, s.low, s.all);
    LocalMemBar<VEC_STORE, VEC_STORE>();
    blame_next();
    StoreAlign(scratch, s.other, CreateMask<Word, MaskPattern::H>());
    LocalMemBar<VEC_STORE, SCALAR_LOAD>();
    touch(scratch + (mended ? 32 : 31), Mode::read);
  });
}

TEST_F(VectorFaults, EachModeHasItsAlignment) {
  error(Check::misaligned, [](Scene& s, bool mended) {
    LoadAlign<Word, LoadDist::DIST_BRC_B32>(s.other, s.in + 1);
    blame_next();
    LoadAlign(s.other, s.in + (mended ? 8 : 4));
  });
  error(Check::misaligned, [](Scene& s, bool mended) {
    blame_next();
    StoreAlign(s.out, s.low, CreateAddrReg<Word>(1, mended ? 8 : 12), s.all);
  });
  error(Check::misaligned, [](Scene& s, bool mended) {
    for (uint16_t i = 0; i < 2; ++i) {
      blame_next();
      LoadAlign<Word, PostLiteral::POST_MODE_UPDATE>(s.other, s.in, mended ? 16 : 17);
    }
  });
  error(Check::misaligned, [](Scene& s, bool mended) {
    blame_next();
    Gather(s.other, s.in + (mended ? 8 : 2), s.low, s.all);
  });
}

TEST_F(VectorFaults, ASelectedIndexStaysInUb) {
  error(Check::out_of_bounds, [](Scene& s, bool mended) {
    Word* last = pointer_into(ub_at<Word>(248 * 1024 - 128, 32));
    blame_next();
    Gather(s.other, last, s.low, mended ? CreateMask<Word, MaskPattern::H>() : s.all);
  });
}

TEST_F(VectorFaults, TheLast8KiBAreNotTheKernels) {
  error(Check::ub_overflow, [](Scene& s, bool mended) {
    Word* last = pointer_into(ub_at<Word>(248 * 1024 - 128, 32));
    LoadAlign(s.other, last);
    blame_next();
    StoreAlign(last, s.other, mended ? CreateMask<Word, MaskPattern::H>() : s.all);
  });
}

TEST_F(VectorFaults, GlobalMemoryIsOutOfReach) {
  Word* global = static_cast<Word*>(x.data());
  error(Check::out_of_bounds, [&](Scene& s, bool mended) {
    blame_next();
    LoadAlign(s.other, mended ? s.in : global);
  });
  expect(Severity::warning, Check::out_of_bounds, [&](Scene& s, bool mended) {
    blame_next();
    touch(mended ? s.in : global, Mode::read);
  });
}

void make_a_mask() {
  blame_next();
  CreateMask<Word>();
}

TEST_F(VectorFaults, ARegisterCallNeedsAVectorFunction) {
  expect_error(Check::register_misuse, on_950(),
               [](bool mended) { mended ? AscendC::VF_CALL<make_a_mask>() : make_a_mask(); });
}

TEST_F(VectorFaults, OtherPipesSeeOneInstructionAndNameItsLines) {
  const std::string text = expect_error(Check::pipe_race, on_950(), [&](bool mended) {
    const auto in = ub_at<Word>(0);
    DataCopy(in, x.tensor(), 64);
    if (mended) hand_over<HardEvent::MTE2_V>();
    __VEC_SCOPE__ {
      RegTensor<Word> value;
      blame_next();
      LoadAlign(value, pointer_into(in));
    }
  });
  EXPECT_THAT(text, HasSubstr("LoadAlign on V reads bytes 0 to 255"));
}

TEST_F(VectorFaults, ATailMayRunIntoBytesThatAnotherPipeIsWriting) {
  const auto kernel = [&] {
    const auto halves = ub_at<Word>(0, 128);
    const auto out = ub_at<Word>(1024, 128);
    DataCopy(halves, x.tensor(), 72);
    hand_over<HardEvent::MTE2_V>();
    DataCopy(halves[72], x.tensor(), 56);
    __VEC_SCOPE__ {
      uint32_t count = 72;
      for (uint16_t i = 0; i < 2; ++i) {
        RegTensor<Word> value;
        const AddrReg offset = CreateAddrReg<Word>(i, 64);
        LoadAlign(value, pointer_into(halves), offset);
        StoreAlign(pointer_into(out), value, offset, UpdateMask<Word>(count));
      }
    }
    hand_over<HardEvent::V_MTE3>();
    DataCopy(y.tensor(), out, 72);
  };
  EXPECT_THAT(run(on_950(), kernel), IsEmpty());
}

TEST_F(VectorFaults, PastThePipesBuffersOnlyATensorPlacedByHandIsMemory) {
  expect_warning(Check::out_of_bounds, on_950(), [&](bool mended) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    Word* start = pointer_into(buffer.Get<Word>());
    Word* beyond = mended ? pointer_into(ub_at<Word>(4096)) : start + 1024;
    __VEC_SCOPE__ {
      RegTensor<Word> value;
      LoadAlign(value, start);
      blame_next();
      StoreAlign(beyond, value, CreateMask<Word>());
    }
  });
}

TEST_F(VectorFaults, TheScalarUnitMayAlsoPointIntoATensorPlacedByHand) {
  expect_warning(Check::out_of_bounds, on_950(), [&](bool mended) {
    AscendC::TPipe pipe;
    AscendC::TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    const Word* placed = pointer_into(ub_at<Word>(256));
    blame_next();
    touch(placed + (mended ? 63 : 64), Mode::write);
  });
}

TEST_F(VectorFaults, TheRawBarrierOrdersOnlyItsOwnPair) {
  error(Check::local_mem_bar, [](Scene& s, bool mended) {
    StoreAlign(s.out, s.high, s.all);
    mended ? mem_bar(VST_VLD) : mem_bar(VST_VST);
    blame_next();
    LoadAlign(s.other, s.out + 8);
  });
}

TEST_F(VectorFaults, ScalarWorkInsideIsNotTheScalarPipes) {
  run(on_950(), [] {
    add_work(3);
    __VEC_SCOPE__ { add_work(100); }
    EXPECT_EQ(Core::current()->scalar_work.operations, 3);
  });
}

}  // namespace
}  // namespace tilecast_sim::test
