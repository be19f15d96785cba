#pragma once

#include <array>

namespace tilecast {

/// CANNJudge is reported to refuse a file that has one of these, even in a comment.
inline constexpr std::array kBannedWords = {"printf",  "cout",   "cerr",  "puts", "write",
                                            "syscall", "dlopen", "dlsym", "asm",  "freopen"};

}  // namespace tilecast
