#pragma once

#define TILECAST_NAME_FROM(number) tilecast_registered_##number
#define TILECAST_NAME_FROM_VALUE(number) TILECAST_NAME_FROM(number)
/// For a variable whose initialiser registers something.
#define TILECAST_UNIQUE_NAME TILECAST_NAME_FROM_VALUE(__COUNTER__)
