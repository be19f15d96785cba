// The forms in which a profile is given out.
#pragma once

#include "tools/profile/recording.h"

namespace tilecast::profile {

std::string text_report(const Recording& recording);
std::string json_report(const Recording& recording);

/// One page that needs no other file.
std::string html_report(const Recording& recording);

/// From a file that `json_report` wrote. Throws ValueError for any other.
Baseline read_baseline(const std::string& path);

}  // namespace tilecast::profile
