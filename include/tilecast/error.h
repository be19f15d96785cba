#pragma once

#include <stdexcept>

#include "tilecast/export.h"

namespace tilecast {

/// A refused call. Nothing has been written when one is thrown.
class TILECAST_API Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// An argument has a type that the operator or the back end does not take.
class TILECAST_API TypeError : public Error {
 public:
  using Error::Error;
};

/// An argument has a wrong shape, layout or value, or the back end is absent.
class TILECAST_API ValueError : public Error {
 public:
  using Error::Error;
};

/// The NPU, or the simulator in its place, failed to run a valid call. The output is as it was.
class TILECAST_API DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace tilecast
