// The calls under a repository's own logging macros.
#pragma once

#include <stdint.h>

#include "tilecast_sim/host/report.h"

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
/// The module that operators log as.
enum { OP = 63 };

inline int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) {
  return level >= DLOG_DEBUG && level <= DLOG_ERROR &&
         tilecast_sim::host::logs(static_cast<tilecast_sim::host::LogLevel>(level));
}

#define AlogRecord(module, type, level, ...)                                                     \
  (AlogCheckDebugLevel(module, level)                                                            \
       ? ::tilecast_sim::host::log(static_cast<::tilecast_sim::host::LogLevel>(level), __FILE__, \
                                   __LINE__, __VA_ARGS__)                                        \
       : void())
