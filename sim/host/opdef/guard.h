#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tilecast_sim::host {

/// Runs a project's code. If it gives a status other than 0, makes a mistake, throws, reads through
/// a bad pointer or divides by zero, this throws opdef::Error with `what` and the errors it logged.
void guard(const std::string& what, const std::function<uint32_t()>& body);

}  // namespace tilecast_sim::host
