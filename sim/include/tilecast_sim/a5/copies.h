// The copies that only Ascend 950 has.
#pragma once
