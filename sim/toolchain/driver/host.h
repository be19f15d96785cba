// What the driver needs from the machine that it runs on.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sim/toolchain/driver/options.h"

namespace tilecast_sim::driver {

/// A program that we ran has failed, and has said why.
struct CommandFailed {};

void print_command(const Words& command);

/// Whether the environment sets this variable to 1.
bool is_switched_on(const char* variable);

/// Throws CommandFailed if the input is at fault, and a std::runtime_error if this machine is: the
/// program is missing or was killed, or the disk is full. Throws a SourceError, and prints nothing,
/// if the input needs what is not simulated. Only the compiler of kernels knows their chip, so
/// others never advise Ascend 950. If `is_excused` says so, a fault of the input is not printed.
void run(const Words& command, bool verbose, bool may_be_for_950 = true,
         const std::function<bool()>& is_excused = nullptr);

/// The command that starts the host's C++ compiler.
Words host_compiler();

/// The folder that holds this program's bin/, beside include/ and lib64/.
std::string toolkit_folder();

/// An empty path or "-" stands for standard output.
void write_output(const std::string& path, std::string_view text);

/// Leaves a file that has this text alone, so that what includes it is not built again.
void update_file(const std::string& folder, const std::string& name, std::string_view text);

/// The file's name without its folder and extension.
std::string stem_of(const std::string& path);
std::string with_extension(const std::string& path, const char* extension);
bool is_folder(const std::string& path);
std::string absolute_path(const std::string& path);
bool is_same_file(const std::string& a, const std::string& b);
void remove_regular_file(const std::string& path);

}  // namespace tilecast_sim::driver
