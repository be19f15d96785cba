// Runs the maths functions, and measures how far they are from the C library's in a wider type.
#pragma once

#include <iosfwd>
#include <memory>
#include <span>
#include <vector>

#include "cpu/loop/code.h"
#include "cpu/loop/loop.h"
#include "formula/primitive.h"

namespace tilecast::test {

struct MathsFunction {
  const char* name;
  formula::Primitive primitive;
  double bound;  ///< In ULP.
  double (*for_f32)(double x, double y);
  long double (*for_f64)(long double x, long double y);

  bool takes_two() const {
    return primitive == formula::Primitive::atan2 || primitive == formula::Primitive::pow;
  }
};

std::span<const MathsFunction> maths_functions();

/// Native code if this machine runs it, else the interpreter.
std::unique_ptr<cpu::Loop> fastest_loop(const cpu::Code& code, const cpu::LoopKind& kind);

template <class T>
struct Points {
  std::vector<T> x;
  std::vector<T> y;

  void add(T first, T second = 0) {
    x.push_back(first);
    y.push_back(second);
  }
};

template <class T>
std::vector<T> results_at(formula::Primitive primitive, Points<T> points);

struct Worst {
  double error = 0;  ///< In ULP of the true result. A wrong sign or a wrong NaN is infinite.
  double x = 0;
  double y = 0;
  double result = 0;
};

std::ostream& operator<<(std::ostream& stream, const Worst& worst);

template <class T>
Worst worst_at(const MathsFunction& function, const Points<T>& points);

/// Tries all 2^32 arguments of a function that takes one, but for angles left to the C library.
Worst worst_of_every_float(const MathsFunction& function);

}  // namespace tilecast::test
