#pragma once

#include <stdexcept>

namespace portakern {

/// The base of every exception that the library throws, std::bad_alloc aside.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument, an environment variable or an item of a batch is not valid.
class BadArgument : public Error {
 public:
  using Error::Error;
};

/// No device matches what was asked for.
class NoDevice : public Error {
 public:
  using Error::Error;
};

/// The device's memory, or the budget of PORTAKERN_MEMORY_LIMIT, is used up. The device stays usable.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The request passes a limit of the library or the device, so freeing memory will not help.
class LimitExceeded : public Error {
 public:
  using Error::Error;
};

/// A ciphertext is refused: it is damaged or cut, or the key is wrong.
class AuthenticationFailed : public Error {
 public:
  using Error::Error;
};

/// Long work ended early, because its stop token asked for that.
class Stopped : public Error {
 public:
  using Error::Error;
};

/// The driver reported a fault, or the device computed a wrong result. Outputs of the call are unspecified.
class DeviceFailed : public Error {
 public:
  using Error::Error;
};

}  // namespace portakern
