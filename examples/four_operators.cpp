// Each operator once, on a matrix small enough to check by eye.
#include <tilecast/tilecast.h>

#include <cstdio>

namespace {

void show(const char* title, const float* matrix) {
  std::printf("%s\n", title);
  for (int row = 0; row < 2; ++row, matrix += 3) {
    std::printf("%6g%6g%6g\n", matrix[0], matrix[1], matrix[2]);
  }
}

}  // namespace

int main() {
  const float x_data[] = {1, 2, 3, 4, 5, 6};
  const float row_data[] = {10, 20, 30};
  const float vec_data[] = {1, -1};
  const bool mask_data[] = {true, false, true};
  float out_data[6];

  // Views describe memory that stays yours. Strides may follow the shape.
  const tilecast::ConstTensorView x(x_data, {2, 3});
  const tilecast::ConstTensorView row(row_data, {3});
  const tilecast::ConstTensorView vec(vec_data, {2});
  const tilecast::ConstTensorView mask(mask_data, {3});
  const tilecast::TensorView out(out_data, {2, 3});
  show("row = [10, 20, 30], vec = [1, -1], mask = [true, false, true], x =", x_data);

  tilecast::add(x, row, out);
  show("add(x, row): x + row", out_data);

  tilecast::where(mask, x, 0, out);
  show("where(mask, x, 0): mask ? x : 0", out_data);

  tilecast::fused_mul_add_add(x, 2, row, 0.5, out);
  show("fused_mul_add_add(x, 2, row, 0.5): x * 2 + row + 0.5", out_data);

  tilecast::addr(x, vec, row, out, {.alpha = 10});
  show("addr(x, vec, row, alpha = 10): x + 10 * vec[i] * row[j]", out_data);

  try {
    tilecast::add(x, vec, out);
  } catch (const tilecast::ValueError& error) {
    std::printf("add(x, vec) is refused, as it should be:\n  %s\n", error.what());
  }
}
