#include <gmock/gmock.h>

#include "core/limits.h"
#include "formula/graph.h"

namespace tilecast::formula {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string printed(std::string_view text) {
  try {
    return to_text(parse(text));
  } catch (const ValueError& error) {
    return error.what();
  }
}

std::string repeated(std::string_view part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

std::string names(int count) {
  std::string text = "x0";
  for (int i = 1; i < count; ++i) text += ", x" + std::to_string(i);
  return text;
}

TEST(Text, HasPythonsPrecedence) {
  const std::pair<const char*, const char*> cases[] = {
      {"a - b - c", "(a - b) - c"},
      {"a + b * c", "a + (b * c)"},
      {"a / b // c % a * b", "(((a / b) // c) % a) * b"},
      {"a ** b ** c", "a ** (b ** c)"},
      {"-a ** b", "-(a ** b)"},
      {"-2 ** a", "-(2 ** a)"},
      {"a ** -b * c", "(a ** (-b)) * c"},
      {"a ** -b ** c", "a ** (-(b ** c))"},
      {"~a * b", "(~a) * b"},
      {"a << b + c >> a", "(a << (b + c)) >> a"},
      {"a | b ^ c & a << b", "a | (b ^ (c & (a << b)))"},
      {"a < b | c", "a < (b | c)"},
  };
  for (const auto& [bare, bracketed] : cases) {
    EXPECT_THAT(printed(bracketed), testing::EndsWith(std::string(": ") + bare));
    EXPECT_EQ(printed(bare), printed(bracketed));
  }
  for (const std::string text :
       {"a - (b - c)", "(a ** b) ** c", "(-2) ** a * b * c", "(a < b) == c"}) {
    EXPECT_EQ(printed(text), "a, b, c: " + text);
  }
}

TEST(Text, ReadsStatementsAndLiterals) {
  const std::pair<const char*, const char*> cases[] = {
      {"t = x + b; t * t", "x, b: t1 = x + b; t1 * t1"},
      {"(t1 + b) * (t1 + b)", "t1, b: t2 = t1 + b; t2 * t2"},
      {"m = m * g; m = m + 1; m, g,", "m, g: m * g + 1, g"},
      {"unused = exp(z); x", "z, x: x"},
      {"b, unused, a,:\n a - b", "b, unused, a: a - b"},
      {"\xEF\xBB\xBF# caf\xC3\xA9\r\n\r\n\tt = (a + # sum\r\n b);;\r\nt \\\r\n * 2;\r\n",
       "a, b: (a + b) * 2"},
      {"(a, +b)", "a, b: a, b"},
      {"pow(sign, sign(sign),)", "sign: sign ** sign(sign)"},
      {"0x_fF, 0o17, 0B101, 1_000, 00, 0xe+1", "255, 15, 5, 1000, 0, 14 + 1"},
      {"1., .5, 1E3, 1_0.2_5e-1, 09.5, 1e22", "1.0, 0.5, 1000.0, 1.025, 9.5, 1e+22"},
      {"1e999, -1e-999, 5e-324, -inf, nan, True", "inf, -0.0, 5e-324, -inf, nan, True"},
      {"-9223372036854775808, - -1, -False", "-9223372036854775808, 1, -False"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(printed(text), expected);
}

TEST(Text, SaysWhereAndWhatToWrite) {
  const std::tuple<const char*, int, int, const char*> cases[] = {
      {"", 1, 1, "empty"},
      {"x +", 1, 4, "found the end of the text"},
      {"x + # \xC3\xA9\ny", 1, 8, "found the end of the line"},
      {"t = x\r\nsigmod(t)", 2, 1, "did you mean 'sigmoid'?"},
      {"\xEF\xBB\xBFx * Tahn(x)", 1, 5, "did you mean 'tanh'?"},
      {"max(a, b)", 1, 1, "write maximum(a, b)"},
      {"multiply(a, b)", 1, 1, "write the operator *"},
      {"np.exp(x)", 1, 3, "as in exp(x)"},
      {"clip(x, 1)", 1, 1, "clip takes 3 arguments, but got 2"},
      {"exp(a, b, c, d)", 1, 1, "exp takes 1 argument, but got 4"},
      {"clip(x, min=1)", 1, 12, "arguments have no names"},
      {"0 < x <= 1", 1, 7, "write (a < b) & (b <= c)"},
      {"a < b & c < d", 1, 11, "cannot be chained"},
      {"a and b", 1, 3, "write (a) & (b)"},
      {"a || b", 1, 3, "write (a) | (b)"},
      {"not a", 1, 1, "write ~(a)"},
      {"not (a)", 1, 1, "write ~(a)"},
      {"(a if c else b)", 1, 4, "where(condition, a, b)"},
      {"lambda x: x", 1, 1, "list the inputs"},
      {"x += 1; x", 1, 3, "write a = a + b"},
      {"a, b = x, y; a", 1, 1, "assigns one name"},
      {"x[0]", 1, 2, "no indexing"},
      {"x + out", 1, 5, "'out' is reserved"},
      {"order = x; 1", 1, 1, "'order' is reserved"},
      {"backend: 1", 1, 1, "'backend' is reserved"},
      {"inf = x; 1", 1, 1, "is a constant"},
      {"a, a: a", 1, 4, "listed twice"},
      {"x, bias: x + bais", 1, 14, "did you mean 'bias'?"},
      {"y = x + 1\n", 1, 1, "add '; y'"},
      {"a\n+ b", 1, 1, "only the last statement"},
      {"exp((x + 1)", 1, 4, "never closed"},
      {"x + 1)", 1, 6, "closes no bracket"},
      {"(a, b) + 1", 1, 8, "the end of the outputs"},
      {"a b", 1, 3, "expected an operator"},
      {"2x", 1, 1, "2 * x"},
      {"1.0f", 1, 1, "no suffix"},
      {"1j", 1, 1, "complex"},
      {"017", 1, 1, "0o17"},
      {"x * 9223372036854775808", 1, 5, "does not fit in i64"},
      {"-9223372036854775808 ** 1", 1, 2, "does not fit in i64"},
      {"a \xE2\x88\x92 b", 1, 3, "U+2212 is a typographic minus sign; write -"},
      {"a\xC2\xA0+ b", 1, 2, "no-break space"},
      {"exp\xEF\xBC\x88x)", 1, 4, "full-width '('"},
      {"a \xD7 b", 1, 3, "0xD7 is not UTF-8"},
      {"a\x1B", 1, 2, "U+001B"},
  };
  for (const auto& [text, line, column, advice] : cases) {
    const std::string place = "line " + std::to_string(line) + ", column " + std::to_string(column);
    EXPECT_THAT(printed(text), testing::AllOf(StartsWith(place + ": "), HasSubstr(advice))) << text;
  }
  for (const char* text :
       {"1_", "1__0", "1_.0", "1._0", "1e", "1e_1", "1.2.3", "0x", "0b2", "0x1.8"}) {
    EXPECT_THAT(printed(text), HasSubstr("is not a number")) << text;
  }
}

TEST(Text, ReachesEachLimitAndNoFurther) {
  using Maker = std::string (*)(int);
  const std::pair<int, Maker> cases[] = {
      {kMostInputs, [](int n) { return names(n) + ": x0"; }},
      {kMostOutputs, names},
      {kMostBrackets, [](int n) { return repeated("exp(", n) + "x" + repeated(")", n); }},
      {kMostSteps, [](int n) { return "x" + repeated(" + x", n); }},
      {kMostSteps, [](int n) { return "x" + repeated(" ** x", n); }},
      {kMostSteps, [](int n) { return repeated("~", n) + "x"; }},
      {kMostSteps, [](int n) { return repeated("x = x * x\n", n) + "x"; }},
      {kMostNameLength, [](int n) { return std::string(n, 'x'); }},
      {kMostTextBytes, [](int n) { return "x" + std::string(n - 1, ' '); }},
  };
  for (const auto& [limit, make] : cases) {
    const std::string text = to_text(parse(make(limit)));
    EXPECT_LT(text.size(), 30U * limit);
    EXPECT_TRUE(printed(text) == text) << limit;
    EXPECT_THAT(printed(make(limit + 1)), HasSubstr("at most " + std::to_string(limit)));
  }
}

}  // namespace
}  // namespace tilecast::formula
