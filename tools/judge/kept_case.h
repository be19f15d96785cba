// One case, as `judge --keep` stores it at the end of a program's file.
#pragma once

#include <cstring>

#include "tools/judge/compare.h"
#include "tools/judge/input_values.h"
#include "tools/judge/wire.h"

namespace tilecast::judge {

struct KeptOutput {
  std::string expected;
  Tolerance tolerance;
  std::vector<double> leeway;  ///< As in Leeway, like the next.
  bool nan_matches_infinity = false;
};

struct KeptCase {
  std::string text;  ///< As `--case` takes it.
  Case call;
  std::vector<InputNames> names;
  std::vector<std::string> inputs;
  std::vector<KeptOutput> outputs;
  /// The judge's. Wrong numbers go by these, if nothing else is wrong.
  std::string cause;
  std::string message;
  std::string project;  ///< Its folder. Empty if the kernel is in the program.
  Interface interface;
  std::vector<std::string> variables;  ///< The simulator's, each as NAME=VALUE.
  std::int64_t milliseconds = 0;
  std::uint64_t memory_bytes = 0;
  bool is_strict = false;
};

struct KeptFields : MessageFields {
  using MessageFields::of;
  static auto of(InputNames& n) { return std::tie(n.name, n.axes); }
  static auto of(KeptOutput& o) {
    return std::tie(o.expected, o.tolerance, o.leeway, o.nan_matches_infinity);
  }
  static auto of(KeptCase& k) {
    return std::tie(k.text, k.call, k.names, k.inputs, k.outputs, k.cause, k.message, k.project,
                    k.interface, k.variables, k.milliseconds, k.memory_bytes, k.is_strict);
  }
};

/// The file ends with the case, the case's size, and this.
inline constexpr std::string_view kKeptMark = "\ntilecast case 1\n";

inline void append_case(std::string& program, const KeptCase& kept) {
  const std::size_t start = program.size();
  serialise<KeptFields>(program, kept);
  serialise<KeptFields>(program, std::uint64_t{program.size() - start});
  program += kKeptMark;
}

inline KeptCase case_in(std::string_view program) {
  constexpr const char* kComplaint = "this program has lost its case; keep it again";
  std::uint64_t size = 0;
  if (!program.ends_with(kKeptMark)) throw std::runtime_error(kComplaint);
  program.remove_suffix(kKeptMark.size() + sizeof size);
  std::memcpy(&size, program.data() + program.size(), sizeof size);
  return Deserialiser<KeptFields>(program.substr(program.size() - size), kComplaint)
      .next<KeptCase>();
}

}  // namespace tilecast::judge
