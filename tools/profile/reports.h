// The forms in which a profile is given out.
#pragma once

#include "tools/profile/summary.h"

namespace tilecast::profile {

std::string text_report(const Recording& recording, const Summary& summary);
std::string json_report(const Recording& recording, const Summary& summary);

/// One page that needs no other file.
std::string html_report(const Recording& recording, const Summary& summary);

/// In the Trace Event format, which Perfetto loads. Launches follow each other without a gap.
std::string trace_report(const Recording& recording);

}  // namespace tilecast::profile
