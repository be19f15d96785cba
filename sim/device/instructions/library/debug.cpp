// printf, DumpTensor, assertions and the clock.
#include "tilecast_sim/debug.h"

#include <cstdio>
#include <cstdlib>

#include "sim/device/instructions/library/support.h"
#include "tilecast_sim/core_type.h"

namespace tilecast_sim {
namespace {

template <class T>
std::string format_one(const std::string& specification, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

/// `prefix` is the '%' with its flags, width and precision. Null if the argument does not suit.
std::optional<std::string> convert(const std::string& prefix, char letter, const Printed& value) {
  using Kind = Printed::Kind;
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  if (is_one_of("fFeEgGaA") && value.kind == Kind::real)
    return format_one(prefix + letter, value.real);
  if (value.kind == Kind::real) return std::nullopt;
  const auto* pointer = reinterpret_cast<const char*>(pointer_to(value.bits));
  if (letter == 's' && value.kind != Kind::integer)
    return format_one(prefix + 's', pointer != nullptr ? pointer : "(null)");
  if (letter == 'p') return format_one(prefix + 'p', pointer);
  if (letter == 'c') return format_one(prefix + 'c', static_cast<int>(value.bits));
  if (is_one_of("di")) return format_one(prefix + "lld", static_cast<long long>(value.bits));
  if (is_one_of("uxXo"))
    return format_one(prefix + "ll" + letter, value.is_wide ? value.bits : value.bits & 0xFFFFFFFF);
  return std::nullopt;
}

/// A conversion with no suitable argument stays as it was written, and clears `is_sound`.
std::string expand(std::string_view format, std::span<const Printed> arguments, bool& is_sound) {
  std::string text;
  std::size_t next = 0;
  for (std::size_t i = 0; i < format.size(); ++i) {
    const std::size_t end =
        format[i] == '%' ? format.find_first_not_of("-+ #0123456789.*hljztL", i + 1) : i;
    if (end == i || end == std::string_view::npos || format[end] == '%') {
      text += format[i];
      if (end != std::string_view::npos) i = end;
      continue;
    }
    std::string prefix;
    for (const char part : format.substr(i, end - i)) {
      if (part == '*' && next < arguments.size()) {
        prefix += std::to_string(static_cast<int>(arguments[next++].bits));
      } else if (std::string_view("*hljztL").find(part) == std::string_view::npos) {
        prefix += part;
      }
    }
    const auto converted =
        next < arguments.size() ? convert(prefix, format[end], arguments[next++]) : std::nullopt;
    is_sound = is_sound && converted;
    text += converted ? *converted : format.substr(i, end + 1 - i);
    i = end;
  }
  return text;
}

std::string show(const std::byte* at, Type type, std::uint32_t element) {
  if (type == Type::f16) return fmt::format("{}", static_cast<float>(load<half>(at)));
  if (type == Type::bf16) return fmt::format("{}", static_cast<float>(load<bfloat16_t>(at)));
  if (type == Type::f32) return fmt::format("{}", load<float>(at));
  if (type == Type::f64) return fmt::format("{}", load<double>(at));
  std::uint64_t bits = 0;
  std::memcpy(&bits, at, element);
  const bool is_signed =
      type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
  const std::uint32_t spare = 64 - 8 * element;
  return is_signed ? std::to_string(static_cast<std::int64_t>(bits << spare) >> spare)
                   : std::to_string(bits);
}

/// It announces no access: looking at memory must neither cause a finding nor hide one.
template <class Place>
std::vector<std::string> peek(Core& core, const char* call, const char* parameter,
                              const Place& tensor, Type type, std::uint32_t element,
                              std::uint32_t count, Site site) {
  const Bursts read = {tensor.address, std::uint64_t{count} * element};
  const Access access = core.access("tensor", Mode::read, tensor, {&read, 1});
  if (count != 0 && !access.allowed.holds(access.hull)) {
    core.warning(Check::out_of_bounds, site,
                 "{} asks for {} elements, which the tensor's memory does not hold", call, count)
        .fix(fmt::format("{} counts elements", parameter));
    count = access.allowed.holds({read.begin, read.begin + 1})
                ? (access.allowed.end - read.begin) / element
                : 0;
  }
  const std::byte* data = access.space == Space::ub ? core.ub(read.begin) : pointer_to(read.begin);
  std::vector<std::string> values(count);
  for (std::uint64_t i = 0; i < count; ++i) values[i] = show(data + i * element, type, element);
  return values;
}

/// Nested lists, with one row of the last axis on each line. A dash stands for a missing value.
std::string in_shape(const std::vector<std::string>& values, std::span<const std::uint32_t> shape,
                     std::size_t& next) {
  if (shape.empty()) return next++ < values.size() ? values[next - 1] : "-";
  constexpr std::size_t kMostDashes = 4096;
  std::string text = "[";
  for (std::uint32_t i = 0; i < shape[0]; ++i) {
    if (i > 0) text += shape.size() == 1 ? ", " : ",\n";
    if (next >= values.size() + kMostDashes) return text + "...]";
    text += in_shape(values, shape.subspan(1), next);
  }
  return text + "]";
}

template <class Place>
void dump_place(const Place& tensor, Type type, std::uint32_t element, std::uint32_t label,
                std::uint32_t count, Site site, const AscendC::ShapeInfo& info) {
  Core& core = Core::enter(site);
  const auto values = peek(core, "DumpTensor", "dumpSize", tensor, type, element, count, site);
  std::vector<std::uint32_t> shape(info.shape,
                                   info.shape + std::min<uint32_t>(info.shapeDim, kMostShapeDims));
  if (shape.empty()) shape = {static_cast<std::uint32_t>(values.size())};
  if (std::ranges::count(shape, 0) != 0) shape = {0};
  std::size_t next = 0;
  core.print(fmt::format("DumpTensor: desc={}, position={}, dump_size={}\n{}\n", label,
                         std::is_same_v<Place, Local> ? "UB" : "GM", values.size(),
                         in_shape(values, shape, next)));
}

void report_failure(Core* core, Site site, const char* condition, const char* format,
                    std::span<const Printed> arguments) {
  bool is_sound = true;
  std::string message = expand(format, arguments, is_sound);
  while (message.ends_with('\n')) message.pop_back();
  message =
      fmt::format("the assertion `{}` fails{}{}", condition, message.empty() ? "" : ": ", message);
  if (core == nullptr) {
    std::fprintf(stderr, "%s:%d: %s\n", site.file(), static_cast<int>(site.position()),
                 message.c_str());
    std::abort();
  }
  core->error(Check::bad_parameter, site, "{}", message);
}

}  // namespace

int print(bool kernels_print, const char* format, const Printed* arguments, size_t count) {
  const Site site = Site::returning_to(__builtin_return_address(0));
  Core* core = Core::current() != nullptr ? &Core::enter(site) : nullptr;
  if (core != nullptr && !kernels_print) return 0;
  bool is_sound = true;
  const std::string text = expand(format, {arguments, count}, is_sound);
  if (core == nullptr) return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
  if (!is_sound) {
    core->warning(Check::bad_parameter, site, "printf has arguments that do not match its format")
        .fix(
            "use %d, %u or %x for integers, %f for float and half, %s for text and %p for "
            "pointers");
  }
  core->print(text);
  return static_cast<int>(text.size());
}

void fail(Site site, const char* condition, const char* format, const Printed* arguments,
          size_t count) {
  report_failure(Core::current(), site, condition, format, {arguments, count});
  Core& core = Core::enter(site);
  core.stop();
  core.leave();
}

void trap(Site site) {
  Core& core = Core::enter(site);
  core.error(Check::bad_parameter, site, "the kernel calls Trap");
  core.stop();
  core.leave();
}

void dump(const Local& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site, const AscendC::ShapeInfo& shape) {
  dump_place(tensor, type, element, label, count, site, shape);
}

void dump(const Global& tensor, Type type, uint32_t element, uint32_t label, uint32_t count,
          Site site, const AscendC::ShapeInfo& shape) {
  dump_place(tensor, type, element, label, count, site, shape);
}

void print_tensor(const Local& tensor, Type type, uint32_t element, uint32_t count, bool cpu_mode,
                  Site site) {
  Core& core = Core::enter(site);
  if (!cpu_mode) {
    core.warning(Check::bad_parameter, site, "the vendor has LocalTensor::Print only in CPU mode")
        .fix("use DumpTensor, or remove the call before you build for a card");
  }
  const auto values = peek(core, "Print", "len", tensor, type, element, count, site);
  const std::size_t per_line = kBlockBytes / element;
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % per_line == 0) text += fmt::format("{:04}:", i);
    text += " " + values[i];
    if ((i + 1) % per_line == 0 || i + 1 == values.size()) text += '\n';
  }
  core.print(text);
}

int64_t read_clock(Site site) {
  Core& core = Core::enter(site);
  core.warning(Check::bad_parameter, site, "GetSystemCycle only counts its own calls here")
      .fix("do not read it as a time");
  return ++core.registers.clock_readings;
}

}  // namespace tilecast_sim
