#pragma once

struct FillTiling {
  int stride;
};
