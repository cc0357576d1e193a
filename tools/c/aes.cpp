#include <portakern/aes_column.hpp>

#include "tools/c/messages.hpp"

using namespace portakern;
using namespace portakern::c;

static_assert(PK_SEALED_VALUE_OVERHEAD == sealed_value_overhead);
static_assert(GcmStatus{PK_GCM_WRONG_TAG} == GcmStatus::wrong_tag &&
              GcmStatus{PK_GCM_BAD_MESSAGE} == GcmStatus::bad_message);

namespace {

template <class Side>
auto output_for(Side side, const pk_messages* input, const pk_output& bytes, const pk_output& offsets) {
  const std::size_t offset_size = required(input).offset_size == 4 ? 4 : offsets.size == 0 ? 0 : 8;
  return column_output_on(side, bytes, offsets, offset_size);
}

}  // namespace

pk_status pk_aes_create(const pk_device* device, const void* key, size_t key_size, int constant_time, pk_aes** aes) {
  return make_handle(aes, [&] { return Aes(device_of(device), bytes_at(key, key_size), timing_of(constant_time)); });
}

void pk_aes_release(pk_aes* aes) { delete aes; }

pk_status pk_aes_ctr(const pk_aes* aes, const void* iv, pk_input in, pk_output out, uint64_t position,
                     pk_event** done) {
  return run(aes, {in.buffer, out.buffer}, done,
             [&](auto side) { aes->value.ctr(bytes_at(iv, Aes::block_size), side(in), side(out), position); });
}

pk_status pk_encrypt_gcm(const pk_aes* aes, const void* iv, size_t iv_size, const void* aad, size_t aad_size,
                         pk_input in, pk_output out, pk_output tag, pk_event** done) {
  return run(aes, {in.buffer, tag.buffer}, done, [&](auto side) {
    encrypt_gcm(aes->value, bytes_at(iv, iv_size), bytes_at(aad, aad_size), side(in), side(out), side(tag));
  });
}

pk_status pk_decrypt_gcm(const pk_aes* aes, const void* iv, size_t iv_size, const void* aad, size_t aad_size,
                         pk_input in, pk_input tag, pk_output out, pk_event** done) {
  return run(aes, {in.buffer, tag.buffer}, done, [&](auto side) {
    return decrypt_gcm(aes->value, bytes_at(iv, iv_size), bytes_at(aad, aad_size), side(in), side(tag), side(out));
  });
}

pk_status pk_seal_column(const pk_aes* aes, const void* aad, size_t aad_size, const pk_messages* values,
                         pk_output sealed, pk_output offsets, pk_output statuses, pk_event** done) {
  return run(aes, {buffer_of(values), sealed.buffer}, done, [&]<class Side>(Side side) {
    return seal_column(aes->value, bytes_at(aad, aad_size), messages_on(side, values),
                       output_for(side, values, sealed, offsets), Side::template as<GcmStatus>(side(statuses)));
  });
}

pk_status pk_open_column(const pk_aes* aes, const void* aad, size_t aad_size, const pk_messages* sealed,
                         pk_output values, pk_output offsets, pk_output statuses, pk_event** done) {
  return run(aes, {buffer_of(sealed), values.buffer}, done, [&]<class Side>(Side side) {
    const auto judged = Side::template as<GcmStatus>(side(statuses));
    const auto open = [&] {
      return open_column(aes->value, bytes_at(aad, aad_size), messages_on(side, sealed),
                         output_for(side, sealed, values, offsets), judged);
    };
    if constexpr (std::is_same_v<Side, OnDevice>) {
      return open();
    } else {
      open();  // With statuses it throws nothing, and a C caller may look at the status alone.
      if (std::ranges::count(judged, GcmStatus::wrong_tag) > 0)
        throw AuthenticationFailed("a value has a wrong tag; the statuses tell which");
    }
  });
}
