// What a framework such as PyTorch needs from the simulator, beyond ACL.
#pragma once

extern "C" {

/// Frees device memory that work on a stream may still use. A framework keeps such memory for later
/// work on that stream, so this is no race.
void tilecast_sim_free_in_order(void* pointer);

/// The text of the errors since the last call, or null. In strict mode it has the warnings too. The
/// caller must raise them, since they no longer make the process fail at its end. The text lasts
/// until this thread's next call.
const char* tilecast_sim_take_errors();
}
