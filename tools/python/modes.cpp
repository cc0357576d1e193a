// AES's modes that authenticate nothing, for other tools' formats.

#include <portakern/aes.hpp>

#include "tools/python/key.hpp"

namespace portakern::python {
namespace {

// `apply` takes the cipher, the data and an output of its size.
template <class Cipher, class Apply>
nb::object transform(Key<Cipher>& key, nb::handle data, nb::handle device, const Apply& apply) {
  refuse_text(data, "the data");
  Call call = key.start(device);
  const Input in = read_input(call, data, "the data");
  const Result out = make_bytes(call, in.size());
  const Cipher cipher = key.on(call.device());
  call.run([&](auto side) { apply(cipher, side(in), side(out.bytes)); });
  return out.object;
}

template <bool encrypts>
nb::object ecb(Key<Aes>& key, nb::handle data, nb::handle device) {
  return transform(key, data, device, [](const Aes& aes, const auto& in, const auto& out) {
    encrypts ? aes.encrypt_ecb(in, out) : aes.decrypt_ecb(in, out);
  });
}

template <bool encrypts>
nb::object cbc(Key<Aes>& key, nb::handle iv, nb::handle data, nb::handle device) {
  const auto block = copy_bytes(iv, "the IV");
  return transform(key, data, device, [&](const Aes& aes, const auto& in, const auto& out) {
    encrypts ? aes.encrypt_cbc(block, in, out) : aes.decrypt_cbc(block, in, out);
  });
}

nb::object ctr(Key<Aes>& key, nb::handle iv, nb::handle data, nb::handle position, nb::handle device) {
  const auto block = copy_bytes(iv, "the IV");
  const std::uint64_t first = count_of(position, "the position");
  return transform(key, data, device,
                   [&](const Aes& aes, const auto& in, const auto& out) { aes.ctr(block, in, out, first); });
}

template <bool encrypts>
nb::object xts(Key<AesXts>& key, nb::handle data, nb::handle size, nb::handle first, nb::handle step,
               nb::handle device) {
  const Sectors sectors{count_of(size, "sector_size"), count_of(first, "first_sector"), count_of(step, "sector_step")};
  return transform(key, data, device, [&](const AesXts& aes, const auto& in, const auto& out) {
    encrypts ? aes.encrypt(sectors, in, out) : aes.decrypt(sectors, in, out);
  });
}

}  // namespace

void bind_modes(nb::module_& module) {
  const auto device = "device"_a = nb::none();
  bind_key<Key<Aes>>(module, "Aes", "ECB, CBC and CTR, which add no padding and authenticate nothing.")
      .def("encrypt_ecb", ecb<true>, "data"_a.none(), nb::kw_only(), device)
      .def("decrypt_ecb", ecb<false>, "data"_a.none(), nb::kw_only(), device)
      .def("encrypt_cbc", cbc<true>, "iv"_a.none(), "data"_a.none(), nb::kw_only(), device)
      .def("decrypt_cbc", cbc<false>, "iv"_a.none(), "data"_a.none(), nb::kw_only(), device)
      .def("ctr", ctr, "iv"_a.none(), "data"_a.none(), "position"_a.none() = 0, nb::kw_only(), device);

  auto disk = bind_key<Key<AesXts>>(module, "AesXts", "XTS over a run of sectors, under a double key.");
  for (const auto& [name, function] : {std::pair("encrypt", &xts<true>), std::pair("decrypt", &xts<false>)})
    disk.def(name, function, "data"_a.none(), nb::kw_only(), "sector_size"_a.none() = 512, "first_sector"_a.none() = 0,
             "sector_step"_a.none() = 1, device);
}

}  // namespace portakern::python
