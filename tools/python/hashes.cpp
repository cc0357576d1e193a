#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>

#include <portakern/hash.hpp>

#include "tools/python/batch.hpp"
#include "tools/python/devices.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

using Context = std::optional<std::string_view>;

HashFunction function_of(std::string_view name, nb::handle key, const Context& context) {
  const HashFunction plain = HashFunction::parse(name);
  if (context && (!key.is_none() || !plain.name().starts_with("blake3")))
    throw BadArgument("a context is for BLAKE3's derivation of keys, and goes with no key");
  if (context) return HashFunction::blake3_derive_key(*context, plain.digest_size());
  if (key.is_none()) return plain;
  Call call;
  return plain.with_key(read_binary(call, key, "the key"));
}

// Host memory goes to a device only if the caller named one.
void update(Hasher& hasher, Call& call, const Input& data) {
  if (!call.has_device()) return without_gil([&] { hasher.update(data.host); });
  call.run([&, &device = call.device()](auto side) { hasher.update(device, side(data)); });
}

nb::bytes digest(nb::handle data, std::string_view name, nb::handle key, const Context& context, nb::handle device) {
  const HashFunction function = function_of(name, key, context);
  Call call(device);
  const Input input = read_input(call, data, "the data");
  if (!input.view) {
    Hasher hasher(function);
    update(hasher, call, input);
    return bytes_object(without_gil([&] { return hasher.finish(); }));
  }
  const Output on_device = call.allocate(function.digest_size());
  const Output result = Call::allocate_on_host(on_device.size());
  call.run([&, &chosen = call.device()](auto /*side*/) {
    // One record has no offset that could be bad.
    static_cast<void>(hash(chosen, function, Messages::records(*input.view, 1, input.size()), on_device.view));
    chosen.copy(on_device.view, result.host);
  });
  return bytes_object(result.host);
}

nb::object hash_each(nb::handle messages, std::string_view name, nb::handle key, const Context& context,
                     nb::handle device) {
  const HashFunction function = function_of(name, key, context);
  Call call(device);
  const Batch batch = read_batch(call, messages, "the messages");
  const Values digests = make_fixed_values(call, batch, function.digest_size());
  call.run([&, &chosen = call.device()](auto side) {
    return hash(chosen, function, batch.on(side), side(digests.result.bytes));
  });
  return object_of(batch, digests);
}

struct PieceHasher {
  Hasher hasher;
  nb::object device;
  Turns turns{};
};

}  // namespace

void bind_hashes(nb::module_& module) {
  const auto function = "function"_a = "sha256";
  const auto key = "key"_a = nb::none();
  const auto context = "context"_a = nb::none();
  const auto device = "device"_a = nb::none();
  module.def("digest", digest, "data"_a.none(), function, key, nb::kw_only(), context, device,
             "The digest of one message: any contiguous buffer or tensor. With a key it is HMAC, or keyed BLAKE3.");
  module.def("hash", hash_each, "messages"_a.none(), function, key, nb::kw_only(), context, device,
             "A digest for each message of a list, an Arrow column or the rows of an array, in the same form.");

  nb::class_<PieceHasher>(module, "Hasher", "Hashes one message that comes in pieces.")
      .def(
          "__init__",
          [](PieceHasher* self, std::string_view name, nb::handle secret, const Context& purpose, nb::handle where) {
            const auto given = device_given(where);
            new (self) PieceHasher{Hasher(function_of(name, secret, purpose)), given ? nb::cast(*given) : nb::none()};
          },
          function, key, nb::kw_only(), context, device)
      .def(
          "update",
          [](PieceHasher& self, nb::handle data) -> PieceHasher& {
            Call call(self.device);
            const Input input = read_input(call, data, "the data");
            const auto turn = self.turns.take();
            update(self.hasher, call, input);
            return self;
          },
          "data"_a.none(), nb::rv_policy::none)
      .def(
          "finish",
          [](PieceHasher& self) {
            const auto turn = self.turns.take();
            return bytes_object(without_gil([&] { return self.hasher.finish(); }));
          },
          "The digest of all so far. More may follow.");
}

}  // namespace portakern::python
