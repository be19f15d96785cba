#pragma once

constexpr const char* kOutputName = "z";
