// Plain reading and writing. Errors are std::system_error.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/posix.h"

namespace tilecast {

/// Also reads a pipe or a device, to its end. The error names the path.
std::string read_file(const std::string& path);

/// Writes in place. For a file that a user may already have, see `save_file`.
void write_file(const std::string& path, std::string_view bytes);

/// Other processes may append to the same file meanwhile, and `bytes` stay together.
void append_to_file(const std::string& path, std::string_view bytes);

/// The error starts with `complaint`.
void write_all(int file, std::string_view bytes, const std::string& complaint);

/// A file that has no name and lives in memory.
Descriptor memory_file();

// These leave the descriptor's position alone, so processes can share it.
std::uint64_t size_of_file(int file);
void resize_file(int file, std::uint64_t bytes);
void read_at(int file, std::uint64_t offset, void* data, std::uint64_t bytes);
void write_at(int file, std::uint64_t offset, const void* data, std::uint64_t bytes);
std::string content_of(int file);
void set_content(int file, std::string_view bytes);

}  // namespace tilecast
