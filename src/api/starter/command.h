// `tilecast new`: writes a first kernel, for its author to edit.
#pragma once

#include <string>

namespace tilecast::starter {

struct NewOptions {
  std::string toolkit;  ///< The folder that holds include/ and cmake/.
  std::string folder;
  std::string op;
  std::string dtypes;  ///< With commas between them.
  bool project = false;
};

int new_command(const NewOptions& options);

}  // namespace tilecast::starter
