// Stands for a header of the enclosing repository.
#pragma once

constexpr int kUserWorkspace = 64;
