// Mutex, which orders the pipes of a core on Ascend 950.
#pragma once
