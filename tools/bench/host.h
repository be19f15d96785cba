// What Linux says about the machine and this process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tilecast::bench {

/// The processor's model, or failing that its architecture.
std::string cpu_name();

/// The most memory that has been resident at once, in bytes.
std::optional<std::int64_t> peak_memory();

}  // namespace tilecast::bench
