// What the tokens tell about the rules of vector functions.
#pragma once

#include "sim/toolchain/driver/edits.h"
#include "sim/toolchain/driver/rules/source_map.h"

namespace tilecast_sim::driver {

/// The template that the view calls with the type of each parameter of a `__simd_vf__` function.
/// Its first argument says whether that is a class.
inline constexpr std::string_view kParameterProbe = "tilecast_parameter";

struct VectorLandmarks {
  /// The lines of `__VEC_SCOPE__` blocks, each with the first line of its block.
  std::map<Place, Place> scopes;
  /// Faults of loops, which count only on lines that turn out to be in a loop of a vector function.
  Findings in_loops;
};

/// Reads the user's device function with this body.
void read_vector_code(const Tokens& tokens, Tokens::Index body, const SourceMap& map,
                      VectorLandmarks& landmarks);

/// For a `__simd_vf__` function. Adds the findings that need no compiler, and the probes.
void read_vector_parameters(const Tokens& tokens, Tokens::Index body, const SourceMap& map,
                            Findings& findings, std::vector<Edit>& edits);

}  // namespace tilecast_sim::driver
