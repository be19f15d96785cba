#include "tools/judge/elements.h"

#include <algorithm>

#include "tools/judge/submission.h"

namespace tilecast::judge {

DType dtype_for(ContestType type) { return *std::ranges::find(kContestDTypes, type, contest_type); }

Element element_at(const Array& array, std::int64_t index, DType as) {
  if (is_float(array.type())) return formula::from_real(array.real(index), as);
  return formula::from_integer(static_cast<std::int64_t>(array.bits(index)), as);
}

void set_element(Array& array, std::int64_t index, const Element& value, DType from) {
  if (formula::is_float(from)) return array.set(index, formula::real_in(value, from));
  array.set(index, static_cast<std::uint64_t>(formula::integer_in(value, from)));
}

std::int64_t source_index(std::int64_t index, const Shape& output, const Shape& input) {
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  for (auto in = input.rbegin(), out = output.rbegin(); in != input.rend(); ++in, ++out) {
    if (*in != 1) offset += index % *out * stride;
    index /= *out;
    stride *= *in;
  }
  return offset;
}

}  // namespace tilecast::judge
