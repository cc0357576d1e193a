// Makes runtimes, and remembers them, so that an adopted queue finds its context.

#include <algorithm>
#include <vector>

#include "host/runtime.hpp"

namespace portakern::detail {
namespace {

struct OpenRuntime {
  Handle context;
  Handle queue;
  std::weak_ptr<Runtime> runtime;
};

struct Registry {
  std::recursive_mutex mutex;
  std::vector<OpenRuntime> all;
};

// Never destroyed, since a Device may be opened while the program ends.
Registry& registry() {
  check_not_forked();
  static auto* const one = new Registry;
  return *one;
}

Device start(const std::shared_ptr<Context>& context, std::unique_ptr<Queue> queue) {
  if (!queue) queue = context->backend().open_queue();
  const std::shared_ptr<Runtime> runtime(new Runtime(context, std::move(queue)), [](const Runtime* ended) {
    if (!is_forked()) delete ended;
  });
  const std::lock_guard lock(registry().mutex);
  std::erase_if(registry().all, [](const OpenRuntime& open) { return open.runtime.expired(); });
  registry().all.push_back({context->backend().handle(), runtime->queue().handle(), runtime});
  return Device(runtime);
}

std::shared_ptr<Runtime> find_open(Handle OpenRuntime::*part, const Handle& handle) {
  for (const OpenRuntime& open : registry().all) {
    if (auto runtime = open.*part == handle ? open.runtime.lock() : nullptr) return runtime;
  }
  return nullptr;
}

}  // namespace

Device Runtime::sibling(std::unique_ptr<Queue> queue) const {
  check_not_forked();
  return start(context_, std::move(queue));
}

Device open_device(const DeviceEntry& entry, Settings settings) {
  check_not_forked();
  return start(std::make_shared<Context>(entry, std::move(settings)), nullptr);
}

Device adopt_queue(const Handle& context, const Handle& queue, const std::function<DeviceEntry()>& describe,
                   const std::function<std::unique_ptr<Queue>(Backend&)>& retain) {
  const std::lock_guard lock(registry().mutex);
  if (auto same = find_open(&OpenRuntime::queue, queue)) return Device(std::move(same));
  if (const auto other = find_open(&OpenRuntime::context, context))
    return other->sibling(retain(other->context().backend()));
  const auto opened = std::make_shared<Context>(describe(), Settings::from_environment());
  return start(opened, retain(opened->backend()));
}

}  // namespace portakern::detail
