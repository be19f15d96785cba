#include "sim/toolchain/driver/rewrite.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "sim/toolchain/driver/options.h"
#include "sim/toolchain/driver/tokens.h"

namespace tilecast_sim::driver {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

const std::string kRules = " using namespace ::tilecast_sim::device_rules;";

TEST(Rewrite, FindsTheKernelAndTheConfiguration) {
  const struct {
    std::string before, kernel, configuration;
  } cases[] = {
      {"", "k", "1, nullptr, s"},
      {"if (a > b) ", "::ns::k", "n, 0"},
      {"else ", "::k", "n >> 1, 0, s"},
      {"case 1: ", "k<A<B<int>>, 2>", "f(a, b), l2, v[0]"},
      {"a < b; ", "k<(1 > 2), 1 << 3>", "f<g<h<int>>>(1), 0, s"},
      {"return ", "A<T>::template k<T>", "1, 0, null<void*>"},
      {"if (a) ", "(*p)", "1'000, 0, s"},
      {"'\"'; ", "t->kernels[i]", "1, 0, s"},
      {"#define L(T) ", "k_##T", "1, 0, s"},
  };
  for (const auto& [before, kernel, configuration] : cases) {
    EXPECT_THAT(rewrite(before + kernel + "<<<" + configuration + ">>>(x, y);"),
                AllOf(StartsWith(before + " ::tilecast_sim::launcher(\"" + kernel + "\","),
                      EndsWith(".on(" + configuration + ")(x, y);")));
  }
}

TEST(Rewrite, KeepsLinesAndLineMarkers) {
  const std::string source = "k<int, // \xb2\xe2\r\n 2>\r\n<< <1,\n# 7 \"a\" 3\n__null>> >\n(x);";
  const std::string result = rewrite(source);
  EXPECT_EQ(std::ranges::count(result, '\n'), std::ranges::count(source, '\n'));
  EXPECT_THAT(result, AllOf(HasSubstr("\"k<int, 2>\""), HasSubstr("\n# 7 \"a\" 3\n__null)")));
}

TEST(Rewrite, LeavesPlainCppAlone) {
  for (const std::string source :
       {"\"\\\" k<<<1>>>() __aicore__\"", "R\"x()\" k<<<1>>>()\n)x\"", "// \\\nk<<<1>>>()",
        "/* k<<<1>>>() */", "friend S& operator<<<T>(S&, T);", "f<a<b<c>>>(x);",
        "#ifndef __aicore__\n#define __aicore__\n#endif", "#error don't <<<", "R\"", "'\\"}) {
    EXPECT_EQ(rewrite(source), source);
  }
}

TEST(Rewrite, DeclaresTemplatesThatAreFoundOnlyThroughTheirArguments) {
  const std::string library =
      "namespace AscendC { void Add(); namespace Reg { void Load(); void Pack(); } } ";
  const std::string calls = "struct Pack {}; void f() { Add<int>(t); Load<int>(r); Pack<int> p; }";
  const auto declares = [](const std::string& name) { return HasSubstr(name + "(typename T::"); };
  EXPECT_THAT(rewrite(library + calls),
              AllOf(declares("Add"), declares("Load"), Not(declares("Pack"))));
  EXPECT_THAT(rewrite(library + "using namespace AscendC; " + calls),
              AllOf(Not(declares("Add")), declares("Load")));
}

TEST(Rewrite, TakesTheAddressOfAStaticCastTrait) {
  const std::string traits =
      "static constexpr Reg::CastTrait own = {}; constexpr CastTrait all = {}; ";
  EXPECT_EQ(rewrite(traits + "Cast<A, B, own>(x); Cast<A, B, all>(x); f(x, own);"),
            traits + "Cast<A, B, *&own>(x); Cast<A, B, all>(x); f(x, own);");
  EXPECT_EQ(rewrite("Cast<A, B, own>(x); " + traits), "Cast<A, B, *&own>(x); " + traits);
}

TEST(Rewrite, PutsOnlyDeviceBodiesUnderTheRules) {
  const std::string gap(10, ' ');
  EXPECT_EQ(rewrite("__aicore__ void f(); void g() {}"), gap + " void f(); void g() {}");
  EXPECT_EQ(rewrite("__aicore__ A(B b = {}) : x{1}, y(2) {}"),
            gap + " A(B b = {}) : x{1}, y(2) {" + kRules + "}");
  EXPECT_THAT(rewrite("__vector__ __global__ void k() {}"),
              EndsWith("{" + kRules + " ::tilecast_sim::declare_vector_only();}"));
  EXPECT_THAT(rewrite("__global__ __mix__(0, 1) void k() {}"),
              AllOf(EndsWith("{" + kRules + "}"), Not(HasSubstr("0"))));
}

TEST(Rewrite, CountsScalarWorkWhereItRuns) {
  // `@3` stands for the call that counts 3 operations.
  for (const std::string body : {
           "@3; x = a * b + c[i];",
           "f<A<int>>((half*)p, &q, -1); constexpr int k = 2 * n; auto& r = s;",
           "@3; x = (a << 2) + (b >> c);",
           "@1; for (i = a + 1; i < n; ++i) {@3; x += i; }@1; y--;",
           "for (i = 0; i < n;@3, i++) x += i;",
           "for (i = 0; i < 8;@1, i++) x += i; for (i = 0; i < 80;@3, i++) x += i;",
           "for (; f();@2) x *= 2;",
           "while (@2,a != b) ++a;",
           "@2; while (int a = f()) x += a;",
           "do {@1; x /= 2; } while (@1,x > 0); do { f(); } while (0);",
           "@2; if (a) {@1; x++; } else if (b) {@2; x = y % 2 + 1; } else { f(); }",
           "@1; if (a) return;@1; x++;",
           "if constexpr (N + 1 > 2) {@1; x++; }",
           "@1; switch (a) { case 1: case A::b:@1; x++; break; default:@1; x--; }",
           "@1; int a[] = {1, 2}; S s{3}; auto f = [&] { return 1; };",
           "\n#if A\nif (a) {\n#else\nif (b) {\n#endif\nx++; } }",
       }) {
    std::string source;
    std::string expected = kRules;
    for (std::size_t i = 0; i < body.size(); ++i) {
      if (body[i] != '@') {
        source += body[i];
        expected += body[i];
        continue;
      }
      if (source.ends_with(';') && body[i + 2] == ';') expected += ';';
      expected += " ::tilecast_sim::count_work(" + body.substr(++i, 1) + ")";
      if (body[i + 1] != ')') expected += body[++i];
    }
    EXPECT_THAT(rewrite("__aicore__ void f() {" + source + "}"), EndsWith(expected + "}"));
  }
}

TEST(Rewrite, TakesQualifiersInBrackets) {
  EXPECT_THAT(rewrite("inline[aicore]int f() {}"),
              AllOf(EndsWith(" int f() {" + kRules + "}"), StartsWith("inline  ")));
  EXPECT_EQ(rewrite("[host, aicore] int f() {}"), "    int f() {}");
  for (const char* source : {"a[aicore] = 1;", "[aicore]() {}", "auto [host, aicore] = p;"}) {
    EXPECT_EQ(rewrite(source), source);
  }
}

TEST(Rewrite, OnlyAVectorFunctionOpensAScopeAndOnlyWithTheRegisterApi) {
  const std::string api = "constexpr RegTrait RegTraitNumTwo = {2};";
  EXPECT_THAT(rewrite(api + "__simd_vf__ void f() {}"), HasSubstr("reg::Scope"));
  EXPECT_THAT(rewrite(api + "__simd_callee__ void f() {}"),
              AllOf(HasSubstr(kRules), Not(HasSubstr("reg::Scope"))));
  EXPECT_THAT([] { rewrite("__simd_vf__ void f() {}"); },
              ThrowsMessage<SourceError>(HasSubstr("dav-3510")));
}

TEST(Rewrite, RefusesAtTheUsersLine) {
  for (const char* source : {"__cube__ void k();", "__mix__(1, 2) void k();", "__simt_vf__ f();",
                             "k<<<1, 0>>(x);", "; <<<1>>>();", "k<<<(", "a]<<<1>>>();"}) {
    EXPECT_THAT([&] { rewrite(std::string("# 4 \"a \\344\\270\\255.asc\"\n\n") + source); },
                ThrowsMessage<SourceError>(StartsWith("a 中.asc:5: error: ")))
        << source;
  }
}

TEST(Rewrite, AFileKeepsItsNameAndLosesItsByteOrderMark) {
  EXPECT_THAT(rewrite_file("\xEF\xBB\xBFint x;", "a\"b.asc"),
              EndsWith("\n#line 1 \"a\\\"b.asc\"\nint x;"));
}

TEST(Options, SortsFlagsByStep) {
  const Options options = parse_options({"-x", "asc", "a.cpp", "-xnone", "b.o", "-lm", "-D", "A=1",
                                         "-O2", "-dc", "--npu-arch=dav-2201", "-o", "a.o"});
  EXPECT_EQ(options.goal, Goal::objects);
  EXPECT_EQ(options.output, "a.o");
  EXPECT_EQ(options.inputs.at(0).language, Language::ascend_c);
  EXPECT_EQ(options.inputs.at(1).language, Language::linker);
  EXPECT_EQ(options.preprocessor, (Words{"-D", "A=1"}));
  EXPECT_EQ(options.compiler, Words{"-O2"});
  EXPECT_TRUE(options.check_pointers);
  EXPECT_FALSE(parse_options({"a.asc", "-fsanitize=undefined,address"}).check_pointers);
}

TEST(Options, RefusesWhatItCannotHonour) {
  for (const char* flag : {"--npu-arch=dav-5102", "--npu-soc=Ascend610", "--enable-simt", "-I",
                           "--cce-auto-sync=maybe", "--run-mode=fast", "--what", "-xrust"}) {
    EXPECT_THROW(parse_options({"a.asc", flag}), std::invalid_argument) << flag;
  }
  EXPECT_THROW(parse_options({"a.asc", "--cce-simd-vf-fusion=true"}), std::invalid_argument);
  EXPECT_NO_THROW(parse_options({"a.o", "--cce-simd-vf-fusion=true"}));
  EXPECT_THROW(parse_options({}), std::invalid_argument);
  EXPECT_THROW(parse_options({"-c", "a.asc", "b.asc", "-o", "a.o"}), std::invalid_argument);
}

}  // namespace
}  // namespace tilecast_sim::driver
