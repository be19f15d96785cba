#pragma once

#include <array>
#include <string_view>

namespace tilecast {

/// CANNJudge is reported to refuse a file that has one of these, even in a comment.
inline constexpr auto kBannedWords = std::to_array<std::string_view>(
    {"printf", "cout", "cerr", "puts", "write", "syscall", "dlopen", "dlsym", "asm", "freopen"});

}  // namespace tilecast
