// What the computing calls of the register API pass to the library.
#pragma once

#include "tilecast_sim/a5/reg/state.h"
#include "tilecast_sim/cast.h"
#include "tilecast_sim/compare.h"
#include "tilecast_sim/reduce.h"

namespace tilecast_sim {
namespace reg {

/// What each lane computes. `old` is what the result held.
enum class Lane : uint8_t {
  add,
  subtract,
  multiply,
  divide,
  maximum,
  minimum,
  absolute,
  negate,
  relu,
  leaky_relu,
  distance,  ///< |a - b|
  exp,
  log,
  log2,
  log10,
  sqrt,
  add_product,    ///< old + a * b
  scale_and_add,  ///< old * a + b
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  bit_not
};

/// A call and the type of its operands. Each operand points to `registers` registers.
struct Form {
  const char* name;
  Type type;
  uint8_t element_bytes;
  uint8_t registers;
  bool merges = false;  ///< Unselected lanes keep their values. Otherwise they become zero.
  bool keeps_subnormals = false;  ///< For Div, Exp, Sqrt and the logarithms.
  bool is_compensated = false;    ///< A routine makes Div or Sqrt round correctly.
};

struct CastForm {
  Type to;
  Type from;
  uint8_t to_bytes;  ///< Of an element, or of a pair of 4-bit elements.
  uint8_t from_bytes;
  bool has_two_registers;  ///< On the wider side.
  uint8_t slot;            ///< Where the narrower element lies in the wider lane.
  bool merges;
  bool saturates;  ///< By the trait. The control register may overrule it.
  AscendC::RoundMode rounding;
};

/// `b` is null for an operation of one operand.
void compute(Form form, Lane lane, Register* dst, const Register* a, const Register* b,
             const Mask& mask, Site site);
void compute_with_scalar(Form form, Lane lane, Register* dst, const Register* a, const void* b,
                         const Mask& mask, Site site);
void complex_magnitude(Form form, Register& dst, const Register* src, const Mask& mask, Site site);
void multiply_long(Form form, Register& low, Register& high, const Register& a, const Register& b,
                   const Mask& mask, Site site);
/// `carry_in` may be null.
void add_with_carry(Form form, bool subtracts, Mask& carry, Register& dst, const Register& a,
                    const Register& b, const Mask* carry_in, const Mask& mask, Site site);

void compare(Form form, AscendC::CMPMODE mode, Mask& dst, const Register* a, const Register* b,
             const Mask& mask, Site site);
void compare_with_scalar(Form form, AscendC::CMPMODE mode, Mask& dst, const Register* a,
                         const void* b, const Mask& mask, Site site);

void cast(CastForm form, Register* dst, const Register* src, const Mask& mask, Site site);
void scale_and_cast(CastForm form, Register& dst, const Register& src, float scale,
                    const Mask& mask, Site site);
void exp_of_difference(CastForm form, Register& dst, const Register& a, const Register& b,
                       const Mask& mask, Site site);
void round_to_whole(Form form, AscendC::RoundMode mode, Register& dst, const Register& src,
                    const Mask& mask, Site site);

/// What a reduction turns into one value.
enum class Span : uint8_t { whole, block, pair };

/// `form` is the source's.
void reduce(Form form, AscendC::ReduceType kind, Span span, uint32_t result_bytes, Register* dst,
            const Register* src, const Mask& mask, Site site);
void count_values(uint32_t first_value, bool accumulates, Register& dst, const Register& src,
                  const Mask& mask, Site site);

// Without a mask, these take all lanes.
void fill(Form form, Register* dst, const void* value, const Mask* mask, Site site);
void move(Form form, Register* dst, const Register* src, const Mask* mask, Site site);

void spread(Form form, bool takes_last, Register* dst, const Register* src, const Mask& mask,
            Site site);
void count_from(Form form, bool descends, Register* dst, const void* least, Site site);
void select(Form form, Register* dst, const Register* a, const Register* b, const Mask& mask,
            Site site);

void interleave(Form form, bool undoes, Register* dst0, Register* dst1, const Register* a,
                const Register* b, Site site);
// For these two, `form` is that of the wider side.
void pack(Form form, bool is_high, Register& dst, const Register* src, Site site);
void unpack(Form form, bool is_high, Register* dst, const Register& src, Site site);
void squeeze(Form form, bool stores_count, Register& dst, const Register& src, const Mask& mask,
             Site site);
void count_selected(Form form, Register& dst, const Mask& mask, Site site);
void permute(Form form, Register& dst, const Register& src, const Register& indices, Site site);

/// `lane` is one of the bit operations.
void combine_masks(const char* name, Lane lane, Mask& dst, const Mask& a, const Mask& b,
                   const Mask& mask, Site site);
void select_masks(Mask& dst, const Mask& a, const Mask& b, const Mask& mask, Site site);
void interleave_masks(uint32_t width, bool undoes, Mask& dst0, Mask& dst1, const Mask& a,
                      const Mask& b, Site site);
void pack_mask(bool is_high, Mask& dst, const Mask& src, Site site);
void unpack_mask(bool is_high, Mask& dst, const Mask& src, Site site);
void mask_from_bits(uint32_t width, uint32_t part, Mask& dst, const Register& src, Site site);

}  // namespace reg
}  // namespace tilecast_sim
