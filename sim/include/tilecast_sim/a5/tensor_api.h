// The calls of the tensor API that only Ascend 950 has.
#pragma once
