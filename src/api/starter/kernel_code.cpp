#include "api/starter/kernel_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "api/starter/compute.h"
#include "sim/arch/chip.h"

namespace tilecast::starter {
namespace {

constexpr const char* kInQueue = "using InQueue = TQue<TPosition::VECIN, 1>;\n";

/// Two buffers for each input would need more event ids than there are.
bool lacks_events(const Starter& starter) { return 2 * starter.inputs() > tilecast_sim::kEventIds; }

/// For each column.
std::vector<std::string_view> cpp_types_of(const Starter& starter, std::size_t tensor) {
  std::vector<std::string_view> types;
  types.reserve(starter.columns.size());
  for (const Starter::Column& column : starter.columns)
    types.push_back(cpp_type(column.types[tensor]));
  return types;
}

std::string parameter_name(std::size_t index) {
  return index == 0 ? "T" : fmt::format("T{}", index + 1);
}

/// A template parameter, unless it is the same in every column.
std::string type_name(const Starter& starter, std::size_t tensor) {
  const std::vector<std::size_t> varying = varying_tensors(starter);
  const std::vector<std::string_view> types = cpp_types_of(starter, tensor);
  for (std::size_t i = 0; i < varying.size(); ++i) {
    if (cpp_types_of(starter, varying[i]) == types) return parameter_name(i);
  }
  return std::string(types[0]);
}

/// It leaves room to raise kTile, and for the scratch space of Select.
std::size_t tile_elements(const Starter& starter, int work_tiles) {
  constexpr std::size_t kUsableBytes = 176 << 10;
  constexpr std::size_t kFewest = 128;
  std::size_t widest = 0;
  for (const Starter::Column& column : starter.columns) {
    std::size_t bytes = sizeof(float) * work_tiles;
    for (const DType dtype : column.types) bytes += 2 * size_of(dtype);
    widest = std::max(widest, bytes);
  }
  std::size_t elements = 2048;
  while (elements * widest > kUsableBytes) elements /= 2;
  if (elements < kFewest) throw ValueError("the formula has too many values to fit in UB at once");
  return elements;
}

std::string tiling_code(const Starter& starter, int work_tiles) {
  std::string members;
  for (std::size_t i = 0; i < starter.inputs() && starter.broadcasts(); ++i) {
    members += fmt::format("  InputLayout {}Layout;\n", starter.tensors[i]);
  }
  for (const std::string& name : starter.attributes) members += fmt::format("  float {};\n", name);
  return from_template("tiling", {{"tile", std::to_string(tile_elements(starter, work_tiles))},
                                  {"layout", starter.broadcasts() ? from_template("layout") : ""},
                                  {"members", members}});
}

std::string kernel_heading(const Starter& starter, const std::string& function) {
  std::vector<std::string> classes(varying_tensors(starter).size());
  for (std::size_t i = 0; i < classes.size(); ++i) classes[i] = "class " + parameter_name(i);
  std::vector<std::string> parameters = starter.tensors;
  for (std::string& name : parameters) name.insert(0, "GM_ADDR ");
  parameters.emplace_back("TilingData tiling");
  return (classes.empty() ? "" : wrapped_list("template <", classes, ">\n")) +
         wrapped_list(function + "(", parameters, ") {\n");
}

std::string buffers_code(const Starter& starter, int work_tiles) {
  std::string declarations;
  std::string calls;
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    const std::string& name = starter.tensors[i];
    declarations += fmt::format("  {}Queue {}Queue;\n", i < starter.inputs() ? "In" : "Out", name);
    calls += fmt::format("  pipe.InitBuffer({}Queue, {}kTile * sizeof({}));\n", name,
                         i < starter.inputs() && lacks_events(starter) ? "" : "kBuffers, ",
                         type_name(starter, i));
  }
  if (work_tiles == 0) return declarations + calls;
  return fmt::format(
      "{}  TBuf<TPosition::VECCALC> work;\n{}  pipe.InitBuffer(work, {} * kTile * "
      "sizeof(float));\n",
      declarations, calls, work_tiles);
}

std::string copy_in_code(const Starter& starter, bool pairs_bytes) {
  Blanks blanks = {{"remark", ""}, {"padding", ""}, {"last", ""}};
  if (pairs_bytes) {
    blanks = {{"remark", "  // Bytes are computed in pairs, so an odd count gets a 0 after it.\n"},
              {"padding", "true, 0, count % 2, 0"},
              {"last", "  if (count % 2 != 0) tile.SetValue(count, tile.GetValue(0));\n"}};
  }
  return from_template("copy_in", blanks) +
         (starter.broadcasts() ? from_template("copy_in_broadcast", blanks) : "");
}

std::string loop_code(const Starter& starter, const ComputeCode& compute) {
  const bool has_work = compute.work_tiles > 0;
  std::string before;
  std::string after;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    const std::string& name = starter.tensors[i];
    const std::string type = type_name(starter, i);
    before += fmt::format("    LocalTensor<{}> {}Tile = ", type, name);
    arguments.push_back(name + "Tile");
    if (i < starter.inputs()) {
      const std::string layout = starter.broadcasts() ? "tiling." + name + "Layout, " : "";
      before += fmt::format("CopyIn<{0}>({1}Queue, {1}, {2}start, count);\n", type, name, layout);
      after += fmt::format("    {0}Queue.FreeTensor({0}Tile);\n", name);
    } else {
      before += fmt::format("{}Queue.AllocTensor<{}>();\n", name, type);
      after += fmt::format("    CopyOut({0}Queue, {0}Tile, {0}, start, count);\n", name);
    }
  }
  std::rotate(arguments.begin(), arguments.begin() + std::ssize(starter.roles), arguments.end());
  for (const std::string& name : starter.attributes) arguments.push_back("tiling." + name);
  if (has_work) arguments.emplace_back("work.Get<float>()");
  arguments.emplace_back(compute.pairs_bytes ? "count + count % 2" : "count");
  // The next tile uses `work` again.
  return before + wrapped_list("    Compute(", arguments, ");\n") +
         (has_work ? "    PipeBarrier<PIPE_V>();\n" : "") + after;
}

std::string words_code() {
  Amalgam words;
  words.add("ascend/shipped/device/words.h");
  std::string text = words.text();
  text.erase(0, text.find("namespace"));
  return text + "\nusing tilecast::ascend::join_words;\nusing tilecast::ascend::take_words;\n\n";
}

}  // namespace

std::string from_template(std::string_view name, const Blanks& blanks) {
  return fill_blanks(shipped_text(fmt::format("api/starter/templates/{}.in", name)), blanks);
}

std::vector<std::size_t> varying_tensors(const Starter& starter) {
  std::vector<std::size_t> tensors;
  std::set<std::vector<std::string_view>> seen;
  for (std::size_t i = 0; i < starter.tensors.size(); ++i) {
    const std::vector<std::string_view> types = cpp_types_of(starter, i);
    const bool varies = std::ranges::count(types, types[0]) != std::ssize(types);
    if (varies && seen.insert(types).second) tensors.push_back(i);
  }
  return tensors;
}

std::vector<std::size_t> telling_inputs(const Starter& starter) {
  std::vector<std::size_t> inputs;
  std::vector<Types> keys(starter.columns.size());
  std::size_t told = 1;
  for (std::size_t i = 0; i < starter.inputs(); ++i) {
    for (std::size_t k = 0; k < keys.size(); ++k) keys[k].push_back(starter.columns[k].types[i]);
    const std::size_t distinct = std::set(keys.begin(), keys.end()).size();
    if (std::exchange(told, distinct) < distinct) inputs.push_back(i);
  }
  return inputs;
}

Blanks kernel_blanks(const Starter& starter, const std::string& function) {
  const ComputeCode compute = print_compute(starter);
  const std::string device = from_template(
      "device", {{"compute", compute.text},
                 {"in_queue", lacks_events(starter) ? from_template("plain_queue") : kInQueue},
                 {"copy_in", copy_in_code(starter, compute.pairs_bytes)},
                 {"heading", kernel_heading(starter, function)},
                 {"buffers", buffers_code(starter, compute.work_tiles)},
                 {"loop", loop_code(starter, compute)}});
  return {{"formula", as_comment(starter.formula)},
          {"tiling", tiling_code(starter, compute.work_tiles)},
          {"device", (compute.needs_words ? words_code() : "") + device},
          {"shapes", starter.broadcasts() ? from_template("shapes") : ""}};
}

std::string find_shape(const Starter& starter, const std::vector<std::string>& sizes) {
  if (!starter.broadcasts()) return fmt::format("  const Sizes shape = {};\n", sizes[0]);
  std::string text;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < starter.inputs(); ++i) {
    const std::string name = starter.tensors[i] + "Sizes";
    text += starter.roles[i] == Role::column
                ? fmt::format("  const Sizes {} = {{{}.at(0), 1}};  // A column.\n", name, sizes[i])
                : fmt::format("  const Sizes {} = {};\n", name, sizes[i]);
    others.push_back(name);
  }
  text += fmt::format("  Sizes shape = Broadcasted({}, {});\n", others[0], others[1]);
  for (const std::string& name : std::span(others).subspan(2)) {
    text += fmt::format("  shape = Broadcasted(shape, {});\n", name);
  }
  return text;
}

std::string fill_tiling(const Starter& starter, const std::vector<std::string>& attributes) {
  std::string text;
  for (std::size_t i = 0; i < starter.inputs() && starter.broadcasts(); ++i) {
    text += fmt::format("  tiling.{0}Layout = LayoutOf({0}Sizes, shape);\n", starter.tensors[i]);
  }
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    text += fmt::format("  tiling.{} = {};\n", starter.attributes[i], attributes[i]);
  }
  return text;
}

}  // namespace tilecast::starter
