#include <portakern/sealed_stream.hpp>

#include "tools/python/arrays.hpp"
#include "tools/python/devices.hpp"
#include "tools/python/module.hpp"

namespace portakern::python {
namespace {

// What it writes goes to a file, and so comes as bytes wherever the data lies.
template <class Stream>
class Pieces {
 public:
  Pieces(nb::handle key, nb::handle aad, bool constant_time, nb::handle device)
      : device_(device_or_best(device)), stream_(open(key, aad, timing_of(constant_time))) {}

  nb::bytes update(nb::handle data) {
    refuse_text(data, "the data");
    Call call(nb::cast(device_));
    const Input in = read_input(call, data, "the data");
    return write(call, in.size(), [&](auto side, const Output& out) { return stream_.update(side(in), side(out)); });
  }

  nb::bytes finish() {
    Call call(nb::cast(device_));
    return write(call, 0, [&](auto side, const Output& out) { return stream_.finish(side(out)); });
  }

 private:
  [[nodiscard]] Stream open(nb::handle key, nb::handle aad, Timing timing) const {
    Call call;
    const Bytes secret = read_binary(call, key, "the key");
    const Bytes data = read_host_bytes(call, aad, "the associated data");
    return without_gil([&] { return Stream(device_, secret, data, timing); });
  }

  template <class Step>
  nb::bytes write(Call& call, std::size_t size, const Step& step) {
    const Output out = call.allocate(Stream::room_for(size));
    const auto turn = turns_.take();
    std::size_t written = 0;
    call.run([&](auto side) { written = step(side, out); });
    return bytes_object(on_host(out).host.first(written));
  }

  Device device_;
  Stream stream_;
  Turns turns_;
};

template <class Stream>
void bind_stream(nb::module_& module, const char* name, const char* text) {
  nb::class_<Pieces<Stream>>(module, name, text)
      .def(nb::init<nb::handle, nb::handle, bool, nb::handle>(), "key"_a.none(), "aad"_a.none() = nb::bytes(""),
           nb::kw_only(), "constant_time"_a = false, "device"_a = nb::none())
      .def("update", &Pieces<Stream>::update, "data"_a.none())
      .def("finish", &Pieces<Stream>::finish);
}

}  // namespace

void bind_streams(nb::module_& module) {
  bind_stream<StreamSealer>(module, "StreamSealer",
                            "Seals a stream of any length under a 32-byte key, in Tink's format.");
  bind_stream<StreamOpener>(module, "StreamOpener", "Opens one. Only finish() tells that it was whole.");
}

}  // namespace portakern::python
