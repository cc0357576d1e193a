#include "lib/aes/secret.hpp"

#include "host/runtime.hpp"

namespace portakern::detail {

// The pool's next user of this memory comes later in the same queue.
Secret::~Secret() {
  try {
    device_.zero(bytes_);
    device_.runtime().backend().mark(Queue::compute);  // Sends the command now.
  } catch (const std::exception&) {
    bytes_ = {};
    device_.trim();  // What could not be zeroed is at least not reused.
  }
}

}  // namespace portakern::detail
