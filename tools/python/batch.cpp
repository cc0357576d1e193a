#include "tools/python/batch.hpp"

#include <fmt/format.h>

#include "tools/python/arrow.hpp"

namespace portakern::python {
namespace {

[[noreturn]] void refuse_mixed_sides() {
  throw BadArgument("one batch of the call lies on a device, and another in host memory; give both in one place");
}

Batch read_list(Call& call, nb::handle object, std::string_view what) {
  const nb::tuple items = items_of(object);
  call.hold(items);
  std::vector<Bytes> list(items.size());
  Validity validity(list.size());
  const std::string each = fmt::format("an item of {}", what);
  for (std::size_t i = 0; i < list.size(); ++i) {
    check_signals();
    const nb::handle item = items[i];
    if (item.is_none()) {
      validity.set_null(i);
    } else if (is_one_message(item) || (is_array(item) && !has_dimensions(item, 0))) {
      list[i] = read_host_bytes(call, item, each);
    } else {
      refuse_type(fmt::format("item {} of {}", i, what), item, "bytes, a str or None");
    }
  }
  return {Batch::Form::list, list.size(), HostMessages(list).with_validity(validity.bits()), std::move(validity)};
}

Batch read_rows(Call& call, nb::handle object, std::string_view what) {
  const Input input = read_input(call, object, what);
  if (input.shape.size() < 2) {
    throw BadArgument(fmt::format(
        "an array of {} needs two dimensions, with a message in each row; reshape it, or give its tolist()", what));
  }
  const std::size_t count = input.shape.front();
  const std::size_t size = count == 0 ? 0 : input.size() / count;
  if (input.view) return {Batch::Form::rows, count, Messages::records(*input.view, count, size), Validity(), size};
  return {Batch::Form::rows, count, HostMessages::records(input.host, count, size), Validity(), size};
}

nb::list list_of(const Batch& batch, const Values& values) {
  const auto offsets = OnHost::as<const std::int64_t>(values.offsets.host);
  const auto start = [&](std::size_t i) {
    return offsets.empty() ? i * values.value_size : static_cast<std::size_t>(offsets[i]);
  };
  nb::list list;
  for (std::size_t i = 0; i < batch.count; ++i) {
    check_signals();
    const Bytes value = values.result.bytes.host.subspan(start(i), start(i + 1) - start(i));
    list.append(batch.validity.is_null(i) ? nb::none() : nb::object(bytes_object(value)));
  }
  return list;
}

}  // namespace

const HostMessages& Batch::on(OnHost /*side*/) const { return std::get<HostMessages>(messages); }

const Messages& Batch::on(OnDevice /*side*/) const {
  if (!std::holds_alternative<Messages>(messages)) refuse_mixed_sides();
  return std::get<Messages>(messages);
}

Batch read_batch(Call& call, nb::handle object, std::string_view what) {
  if (is_one_message(object)) refuse_type(what, object, "a list of messages, or call digest() for one");
  if (is_column(object)) return read_column(call, object, what);
  if (is_array(object)) return read_rows(call, object, what);
  if (!is_sequence(object))
    refuse_type(what, object, "a list, an Arrow column, or an array with a message in each row");
  return read_list(call, object, what);
}

Values make_fixed_values(Call& call, const Batch& batch, std::size_t value_size) {
  if (batch.form == Batch::Form::rows) return {make_rows(call, batch.count, value_size), value_size};
  return {{call.allocate(total_size(batch.count, value_size)), {}}, value_size};
}

Values make_varied_values(Call& call, const Batch& batch, std::size_t size) {
  const std::size_t offset_size = batch.has_long_offsets || size > std::numeric_limits<std::int32_t>::max() ? 8 : 4;
  return {{call.allocate(size), {}}, 0, offset_size, call.allocate(total_size(batch.count + 1, offset_size))};
}

nb::object object_of(const Batch& batch, const Values& values) {
  if (batch.form == Batch::Form::rows) return values.result.object;
  return batch.form == Batch::Form::list ? list_of(batch, values) : make_column(batch, values);
}

}  // namespace portakern::python
