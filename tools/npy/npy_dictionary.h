// The Python dictionary literal that makes up the text of a .npy header.
#pragma once

#include <string_view>

#include "tilecast/dims.h"

namespace tilecast::npy {

struct NpyDictionary {
  std::string_view descr;  ///< Points into the text.
  bool fortran_order = false;
  Dims shape;
};

/// Takes the three keys in any order, once each. Throws ValueError for anything else.
NpyDictionary parse_npy_dictionary(std::string_view text);

}  // namespace tilecast::npy
