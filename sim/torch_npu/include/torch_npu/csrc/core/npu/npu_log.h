// The vendor's log is off by default, except for errors.
#pragma once

#include <cstdio>

#define ASCEND_LOGE(format, ...) std::fprintf(stderr, "[ERROR] " format "\n", ##__VA_ARGS__)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGD(...) static_cast<void>(0)
