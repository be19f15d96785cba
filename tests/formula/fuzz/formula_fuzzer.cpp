// Any bytes must either be refused in one printable line that says where, or give a formula that
// can be printed, typed, run and differentiated.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "formula/properties.h"

namespace tilecast::formula {
namespace {

void check(std::string_view text) {
  Graph graph;
  try {
    graph = parse(text);
  } catch (const ValueError& error) {
    const std::string_view message = error.what();
    const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
    if (!message.starts_with("line ") ||
        !std::all_of(message.begin(), message.end(), is_printable)) {
      std::abort();
    }
    return;
  }
  test::Random random(std::hash<std::string_view>()(text));
  if (const std::string fault = broken_property(graph, random); !fault.empty()) {
    std::puts(fault.c_str());
    std::abort();
  }
}

}  // namespace
}  // namespace tilecast::formula

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tilecast::formula::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
