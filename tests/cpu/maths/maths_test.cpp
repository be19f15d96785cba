#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <numbers>

#include "cpu/maths/measure.h"
#include "support/random.h"

namespace tilecast::test {
namespace {

using formula::Primitive;

template <class T>
using Limits = std::numeric_limits<T>;

double between(Random& random, double low, double high) {
  return low + (high - low) * std::ldexp(static_cast<double>(random.bits() >> 11), -53);
}

template <class T>
T any_bits(Random& random) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  return std::bit_cast<T>(static_cast<Bits>(random.bits()));
}

/// Favours the places where a function bends, cancels, overflows or changes its method.
template <class T>
T sample(Random& random) {
  const auto scaled = [&random](int low, int high) {
    const double fraction = between(random, -2, 2);
    return std::ldexp(fraction, static_cast<int>(random.between(low, high)));
  };
  const double sign = random.chance(50) ? 1 : -1;
  switch (random.between(0, 7)) {
    case 0:
      return any_bits<T>(random);
    case 1:
      return static_cast<T>(scaled(-60, 40));
    case 2:
      return static_cast<T>(sign + scaled(-Limits<T>::digits, -1));
    case 3:
      return static_cast<T>(sign * Limits<T>::max_exponent * between(random, 0.68, 0.83));
    case 4:
      return static_cast<T>(std::round(scaled(0, 38)) * std::numbers::pi_v<long double> / 2);
    case 5:
      return static_cast<T>(scaled(-30, 1) * Limits<T>::min());
    default:
      return static_cast<T>(scaled(-2, 4));
  }
}

template <class T>
Points<T> samples(const MathsFunction& function, int count, std::uint64_t seed) {
  Random random(seed);
  Points<T> points;
  for (int i = 0; i < count; ++i) {
    const T x = sample<T>(random);
    T y = sample<T>(random);
    if (function.primitive == Primitive::pow && random.chance(70)) {
      // Most other exponents would give 0, 1, infinity or NaN.
      y = static_cast<T>(between(random, -1.2, 1.05) * Limits<T>::max_exponent /
                         std::log2(std::abs(x)));
      if (x < 0) y = std::round(y);
    }
    points.add(x, y);
  }
  return points;
}

template <class T>
Points<T> grid(const std::vector<T>& sizes) {
  Points<T> points;
  for (const T x : sizes) {
    for (const T y : sizes) {
      for (const T sign : {T{1}, T{-1}}) {
        points.add(sign * x, y);
        points.add(sign * x, -y);
      }
    }
  }
  return points;
}

template <class T>
Points<T> landmarks() {
  using L = Limits<T>;
  std::vector<T> sizes = {L::quiet_NaN(), L::signaling_NaN()};
  for (const T size : std::vector<T>{0, L::min(), 0.5, 1, 2, 3, 10, 10000, 0x1p20, 0x1p26, 0x1p36,
                                     1 / L::epsilon(), 2 / L::epsilon(), std::log(L::max()),
                                     -std::log(L::denorm_min()), L::max()}) {
    sizes.insert(sizes.end(),
                 {std::nextafter(size, T{0}), size, std::nextafter(size, L::infinity())});
  }
  return grid(sizes);
}

template <class T>
void expect_within_bound(const MathsFunction& function, const Points<T>& points) {
  const Worst worst = worst_at(function, points);
  EXPECT_LE(worst.error, function.bound)
      << function.name << " of f" << 8 * sizeof(T) << ": " << worst;
}

TEST(Maths, KeepsItsBoundAtEveryF32Exponent) {
  Points<float> points;
  constexpr std::uint64_t kStep = 16411;  // A prime, for about 500 fractions of each exponent.
  for (std::uint64_t bits = 0; bits >> 32 == 0; bits += kStep) {
    points.add(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  }
  for (const MathsFunction& function : maths_functions()) {
    if (!function.takes_two()) expect_within_bound(function, points);
  }
}

TEST(Maths, KeepsItsBoundOnSamples) {
  for (const MathsFunction& function : maths_functions()) {
    expect_within_bound(function, samples<float>(function, 30'000, 1));
    expect_within_bound(function, samples<double>(function, 30'000, 2));
  }
}

TEST(Maths, KeepsItsBoundOnAGridOfLandmarks) {
  for (const MathsFunction& function : maths_functions()) {
    expect_within_bound(function, landmarks<float>());
    expect_within_bound(function, landmarks<double>());
  }
}

/// The C library's results, rounded to T, must come out to the bit.
template <class T>
void expect_exact(const MathsFunction& function, const Points<T>& points) {
  const std::vector<T> results = results_at(function.primitive, points);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto truth = static_cast<T>(function.for_f64(points.x[i], points.y[i]));
    const bool is_same = results[i] == truth && std::signbit(results[i]) == std::signbit(truth);
    ASSERT_TRUE(std::isnan(truth) ? std::isnan(results[i]) : is_same)
        << function.name << " of f" << 8 * sizeof(T) << " " << points.x[i] << ", " << points.y[i]
        << " gave " << std::hexfloat << results[i] << " for " << truth;
  }
}

/// Special values, and the results that people rely on without thinking.
template <class T>
Points<T> exact_points(const MathsFunction& function) {
  std::vector<T> sizes = {0, Limits<T>::infinity(), Limits<T>::quiet_NaN()};
  if (function.takes_two()) sizes.push_back(1);
  Points<T> points = grid(sizes);
  const auto add_powers = [&points](T base, int count, bool of_pow) {
    T power = 1;
    for (int n = 0; n < count; ++n, power *= base)
      points.add(of_pow ? base : power, static_cast<T>(n));
  };
  switch (function.primitive) {
    case Primitive::log2:
      add_powers(2, 128, false);
      break;
    case Primitive::log10:
      add_powers(10, sizeof(T) == 4 ? 11 : 23, false);
      break;
    case Primitive::pow:
      for (int base = -15; base <= 15; ++base)
        add_powers(static_cast<T>(base), sizeof(T) == 4 ? 7 : 14, true);
      break;
    case Primitive::sin:
      points.add(std::numbers::pi_v<T> / 2);
      break;
    case Primitive::asin:
    case Primitive::acos:
    case Primitive::atan:
      points.add(1), points.add(-1);
      break;
    case Primitive::exp:
    case Primitive::sigmoid:
    case Primitive::tanh:
    case Primitive::erf:
      points.add(10000), points.add(-10000);
      break;
    default:
      break;
  }
  return points;
}

TEST(Maths, GivesSpecialValuesExactly) {
  for (const MathsFunction& function : maths_functions()) {
    expect_exact(function, exact_points<float>(function));
    expect_exact(function, exact_points<double>(function));
  }
}

template <class T>
void expect_at_most_one(Primitive primitive) {
  Points<T> points;
  for (int i = 0; i < 20'000; ++i) {
    const T offset = std::sqrt(Limits<T>::epsilon()) * static_cast<T>(i) / 5000;
    points.add(static_cast<T>(i) / 500);
    points.add(offset);
    points.add(std::numbers::pi_v<T> / 2 + offset);
  }
  for (const T result : results_at(primitive, points)) ASSERT_LE(std::abs(result), 1);
}

TEST(Maths, BoundedFunctionsNeverPassOne) {
  using enum Primitive;
  for (const Primitive primitive : {sin, cos, tanh, sigmoid, erf}) {
    expect_at_most_one<float>(primitive);
    expect_at_most_one<double>(primitive);
  }
}

template <class T>
Worst worst_of_many_samples(const MathsFunction& function) {
  Worst worst;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Worst next = worst_at(function, samples<T>(function, 100'000, seed));
    if (next.error > worst.error) worst = next;
  }
  return worst;
}

// These take minutes, and make the table in docs/maths.md.
class Survey : public testing::TestWithParam<MathsFunction> {
 protected:
  static void report(const Worst& worst) {
    std::cout << GetParam().name << ": " << worst << '\n';
    EXPECT_LE(worst.error, GetParam().bound);
  }
};

TEST_P(Survey, F32) {
  const MathsFunction& function = GetParam();
  report(function.takes_two() ? worst_of_many_samples<float>(function)
                              : worst_of_every_float(function));
}

TEST_P(Survey, F64) { report(worst_of_many_samples<double>(GetParam())); }

INSTANTIATE_TEST_SUITE_P(DISABLED_Maths, Survey,
                         testing::ValuesIn(maths_functions().begin(), maths_functions().end()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace tilecast::test
