// A source as the vendor's compiler sees it, spelled so that plain Clang keeps the difference.
#pragma once

#include "sim/toolchain/driver/edits.h"
#include "sim/toolchain/driver/rules/source_map.h"
#include "sim/toolchain/driver/rules/vector_source.h"

namespace tilecast_sim::driver {

// A function's qualifier becomes its section, which is still there in LLVM's code.
inline constexpr std::string_view kKernelSection = "tilecast.kernel";
inline constexpr std::string_view kDeviceSection = "tilecast.device";
inline constexpr std::string_view kVectorSection = "tilecast.device.vector";
inline constexpr std::string_view kCalleeSection = "tilecast.device.callee";
inline constexpr std::string_view kSharedSection = "tilecast.shared";

inline constexpr std::string_view kGlobalSpace = "__attribute__((address_space(1)))";
inline constexpr std::string_view kLocalSpace = "__attribute__((address_space(2)))";

/// The message of the assertion that a kernel's parameter is plain data. Its name follows.
inline constexpr std::string_view kNotPlainData = "tilecast.plain:";

/// What only the tokens tell.
struct Landmarks {
  std::set<Place> device_code;
  std::set<Place> constant_functions;  ///< Where `constexpr` leads to a name and a bracket.
  std::set<Place> defaulted;
  std::set<Place> launches;
  std::set<std::string> device_variables;  ///< Globals that are declared with an address space.
  bool has_plain_kernel_pointer = false;   ///< Such a parameter points to global memory too.
  bool has_cpu_launch = false;             ///< ICPU_RUN_KF, which calls a kernel directly.
  bool has_registers = false;              ///< The register API is declared.
  bool has_vector_function = false;
  VectorLandmarks vectors;
};

class DeviceView {
 public:
  /// Adds the findings that need no compiler.
  DeviceView(const SourceMap& map, Findings& findings);

  const Landmarks& landmarks() const { return landmarks_; }

  /// As C++, line for line. Clang is stricter with address spaces than the vendor, so they can be
  /// left out.
  std::string text(bool with_address_spaces) const;

 private:
  using Index = Tokens::Index;

  Place place_of(Index i) const { return map_.place_of(tokens_.begin_of(i)); }
  void replace(Index i, std::string text);
  void read_outside_device_code();
  Index read_function(Index qualifier);
  void read_inside(Index i);
  void read_landmark(Index i);
  void assert_plain_parameters(Index body);

  const SourceMap& map_;
  Findings& findings_;
  Tokens tokens_;
  Landmarks landmarks_;
  std::vector<Edit> edits_;
  std::vector<Index> address_spaces_;
};

std::set<Place> places_of_launches(const SourceMap& map);

}  // namespace tilecast_sim::driver
