// The calls of the advanced library that only Ascend 950 has.
#pragma once
