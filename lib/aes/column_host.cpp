// Columns in host memory.

#include <cstring>
#include <optional>

#include "lib/aes/column.hpp"
#include "lib/aes/gcm_host_job.hpp"

namespace portakern {

using namespace detail;

namespace {

// Checks each value too.
std::size_t output_size(const HostMessages& values, bool seals) {
  const HostMessageReader reader(values.parts(), false);
  std::size_t size = 0;
  for (std::size_t i = 0; i < values.count(); ++i) {
    reader.check(i);
    if (reader.is_null(i)) continue;
    const std::size_t in_size = reader.bytes_of(i).size();
    check_gcm_size(seals ? in_size : core::column_output_size(false, in_size));
    size += core::column_output_size(seals, in_size);
  }
  return size;
}

void check_call(bool seals, const HostColumnAad& aad, const HostMessages& values, const HostColumnOutput& out,
                std::span<GcmStatus> statuses) {
  const auto& to = out.parts();
  const HostMessages::Parts& parts = values.parts();
  check_column(aad, values, parts.list.empty() && parts.shape.offset_size == 0 && parts.validity.empty(), to, statuses);
  check_column_room(output_size(values, seals), to.bytes.size(), to.greatest_offset);
  const auto check_read = [&](std::span<const std::uint8_t> bytes) {
    check_apart("an input", bytes, {to.bytes, to.offsets, statuses});
  };
  std::ranges::for_each(parts.list, check_read);
  if (const auto* const own = std::get_if<HostMessages>(&aad)) {
    static_cast<void>(output_size(*own, false));
    std::ranges::for_each(own->parts().list, check_read);
  } else {
    check_read(std::get<0>(aad));
  }
}

void run_column(const Aes& aes, Direction direction, const HostColumnAad& aad, const HostMessages& values,
                const HostColumnOutput& out, std::span<GcmStatus> statuses) {
  const bool seals = direction == Direction::encrypt;
  check_call(seals, aad, values, out, statuses);
  const auto& to = out.parts();
  const HostMessageReader reader(values.parts(), false);
  std::optional<HostMessageReader> own_aad;
  if (const auto* const own = std::get_if<HostMessages>(&aad)) own_aad.emplace(own->parts(), false);
  const auto aad_of = [&](std::size_t i) -> std::span<const std::uint8_t> {
    if (!own_aad) return std::get<0>(aad);
    return own_aad->is_null(i) ? std::span<const std::uint8_t>() : own_aad->bytes_of(i);
  };
  const auto write_offset = [&](std::size_t i, std::uint64_t offset) {
    if (to.offset_size != 0) std::memcpy(&to.offsets[i * to.offset_size], &offset, to.offset_size);
  };

  const core::AesCounter first_iv = seals ? draw_first_iv() : core::AesCounter{};
  HostGcmJob job(aes, direction, core::gcm_whole_tag_size, statuses);
  std::size_t start = 0;
  for (std::size_t i = 0; i < values.count(); ++i) {
    write_offset(i, start);
    const auto in = reader.bytes_of(i);
    if (reader.is_null(i) || (!seals && in.size() < sealed_value_overhead)) {
      job.note(i, reader.is_null(i) ? GcmStatus::done : GcmStatus::wrong_tag);
      continue;
    }
    const auto value = to.bytes.subspan(start, core::column_output_size(seals, in.size()));
    const core::GcmRecord r = core::column_record(seals, 0, in.size(), 0);
    HostGcmBytes bytes{.aad = aad_of(i), .in = in.subspan(r.in, r.size), .out = value.subspan(r.out, r.size)};
    if (seals) {
      const core::Quad iv = core::gcm_counted_iv(first_iv, i);
      std::memcpy(value.data(), &iv, r.iv_size);
      bytes.ivs = value.first(r.iv_size);
      bytes.tags = value.subspan(r.tag);
    } else {
      bytes.ivs = in.first(r.iv_size);
      bytes.given_tags = in.subspan(r.tag);
    }
    job.add(i, bytes);
    start += value.size();
  }
  write_offset(values.count(), start);
  if (const auto fault = job.finish()) refuse_column_value(fault->status, fault->index);
}

}  // namespace

std::size_t sealed_size(const HostMessages& values) { return output_size(values, true); }

std::size_t opened_size(const HostMessages& sealed) { return output_size(sealed, false); }

void seal_column(const Aes& aes, const HostColumnAad& aad, const HostMessages& values, const HostColumnOutput& sealed,
                 std::span<GcmStatus> statuses) {
  run_column(aes, Direction::encrypt, aad, values, sealed, statuses);
}

void open_column(const Aes& aes, const HostColumnAad& aad, const HostMessages& sealed, const HostColumnOutput& values,
                 std::span<GcmStatus> statuses) {
  run_column(aes, Direction::decrypt, aad, sealed, values, statuses);
}

}  // namespace portakern
