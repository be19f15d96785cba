#include "sim/listeners/timing/advice/advice.h"

#include "sim/listeners/timing/advice/study.h"

namespace tilecast_sim::timing {

std::vector<Advice> advise(const Rehearsal& rehearsal, const Profile& profile) {
  Study study(rehearsal, profile);
  if (!study.matters(profile.microseconds - profile.launch_us)) return {};
  for (const auto look : {study_tiles, study_copies, study_overlap, study_barriers,
                          study_computation, study_rows, study_cores}) {
    look(study);
  }
  return study.take_advice();
}

}  // namespace tilecast_sim::timing
