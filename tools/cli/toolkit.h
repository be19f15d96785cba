// The simulator's stand-in for a CANN toolkit, which is installed beside this program.
#pragma once

#include <string>

namespace tilecast::cli {

/// Holds bin/, include/, lib64/, cmake/ and set_env.sh.
std::string toolkit_folder();

/// Replaces this process with the compiler. `arguments` ends with a null pointer.
[[noreturn]] void become_compiler(char** arguments);

}  // namespace tilecast::cli
