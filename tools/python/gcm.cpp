#include <portakern/aes_column.hpp>

#include "tools/python/batch.hpp"
#include "tools/python/key.hpp"

namespace portakern::python {
namespace {

struct GcmKey : Key<Aes> {
  using Key::Key;
};

Values make_values(Call& call, const Batch& batch, bool seals) {
  if (batch.form == Batch::Form::rows) {
    const std::size_t opened = batch.row_size - std::min(batch.row_size, sealed_value_overhead);
    return make_fixed_values(call, batch, seals ? batch.row_size + sealed_value_overhead : opened);
  }
  const auto size = [&](const auto& messages) { return seals ? sealed_size(messages) : opened_size(messages); };
  return make_varied_values(call, batch, without_gil([&] { return std::visit(size, batch.messages); }));
}

// Unless it is `strict`, a refused value becomes a null.
nb::object run_batch(GcmKey& key, bool seals, nb::handle messages, nb::handle aad, bool strict, nb::handle device) {
  Call call = key.start(device);
  Batch batch = read_batch(call, messages, "the messages");
  if (!strict && batch.form == Batch::Form::rows) throw BadArgument("rows have no nulls, and so are always strict");
  const auto own_aad = is_one_message(aad) ? std::nullopt : std::optional(read_batch(call, aad, "the associated data"));
  const Bytes shared_aad = own_aad ? Bytes() : read_host_bytes(call, aad, "the associated data");
  const Values values = make_values(call, batch, seals);
  const Output statuses = call.allocate(strict ? 0 : batch.count);
  const Aes aes = key.on(call.device());
  try {
    call.run([&]<class Side>(Side side) {
      using Aad = typename Side::ColumnAad;
      const Aad data = own_aad ? Aad(own_aad->on(side)) : Aad(shared_aad);
      const auto out = column_output_on(side, values.result.bytes, values.offsets, values.offset_size);
      return seals ? seal_column(aes, data, batch.on(side), out)
                   : open_column(aes, data, batch.on(side), out, Side::template as<GcmStatus>(side(statuses)));
    });
  } catch (const AuthenticationFailed&) {
    if (strict) throw;
  }
  const Output judged = on_host(statuses);
  for (std::size_t i = 0; i < judged.size(); ++i) {
    if (GcmStatus{judged.host[i]} != GcmStatus::done) batch.validity.set_null(i);
  }
  return object_of(batch, values);
}

nb::object run(GcmKey& key, bool seals, nb::handle messages, nb::handle aad, bool strict, nb::handle device) {
  if (!is_one_message(messages)) return run_batch(key, seals, messages, aad, strict, device);
  return run_batch(key, seals, nb::make_tuple(messages), aad, strict, device)[0];
}

}  // namespace

void bind_gcm(nb::module_& module) {
  const auto aad = "aad"_a.none() = nb::bytes("");
  const auto device = "device"_a = nb::none();
  bind_key<GcmKey>(module, "AesGcm", "Authenticated encryption of many values under a key of 16, 24 or 32 bytes.")
      .def(
          "encrypt",
          [](GcmKey& key, nb::handle messages, nb::handle data, nb::handle where) {
            return run(key, true, messages, data, true, where);
          },
          "messages"_a.none(), aad, nb::kw_only(), device,
          "Turns each message into a drawn IV, its ciphertext and a tag.")
      .def(
          "decrypt",
          [](GcmKey& key, nb::handle sealed, nb::handle data, bool strict, nb::handle where) {
            return run(key, false, sealed, data, strict, where);
          },
          "sealed"_a.none(), aad, nb::kw_only(), "strict"_a = true, device,
          "A wrong tag raises AuthenticationFailed or, unless `strict`, makes that value None.");
}

}  // namespace portakern::python
