#include "tools/judge/own_kernel.h"

#include "base/cache.h"
#include "tools/judge/cases.h"
#include "tools/judge/kernel_file.h"

namespace tilecast::judge {
namespace {

constexpr const char* kFileName = "kernel.asc";

Interface as_own(Interface interface) {
  interface.project.skips_device_rules = true;  // Our tests hold every export to them.
  interface.is_cached = true;
  return interface;
}

/// Null if we have none or cannot build it, which is no reason to withhold a verdict.
std::shared_ptr<OwnKernel> try_to_build(const Problem& problem, const std::vector<Column>& columns,
                                        const std::string& chip, const std::string& toolkit) {
  try {
    choose_chip(chip);  // A project may have chosen it, and ours must be built for the same.
    const std::optional<std::string> text = problem.our_source(columns, chip);
    if (!text) return nullptr;
    return std::make_shared<OwnKernel>(*text, KernelFile::interface_of(problem, {}), toolkit);
  } catch (const std::runtime_error&) {
    return nullptr;
  } catch (const std::invalid_argument&) {
    return nullptr;
  }
}

std::optional<double> time_of(OwnKernel& kernel, Case c, const Limits& limits) {
  for (Tensor& output : c.outputs) output.data = nullptr;
  c.wants_profiles = true;
  const CaseResult result = kernel.submission().run(c, limits);
  if (result.failure || result.seen.profiles.size() != 1) return std::nullopt;
  return result.seen.profiles[0].microseconds;
}

}  // namespace

OwnKernel::OwnKernel(const std::string& text, Interface interface, const std::string& toolkit)
    : path_(cached_folder(cache_root(), {kFileName, text}) / kFileName),
      submission_(path_, as_own(std::move(interface)), toolkit) {
  if (const auto& failure = submission_.compilation().failure) {
    throw std::runtime_error("'" + path_ + "' " + failure->message);
  }
}

std::function<std::optional<double>(Case)> own_timer(const Problem& problem,
                                                     std::vector<Column> columns, std::string chip,
                                                     std::string toolkit, Limits limits) {
  return
      [&problem, columns = std::move(columns), chip = std::move(chip), toolkit = std::move(toolkit),
       limits, kernel = std::optional<std::shared_ptr<OwnKernel>>()](Case c) mutable {
        if (!kernel) kernel = try_to_build(problem, columns, chip, toolkit);
        return *kernel ? time_of(**kernel, std::move(c), limits) : std::nullopt;
      };
}

}  // namespace tilecast::judge
