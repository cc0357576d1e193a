// Columns on the device. Kernels write the offsets, the IVs and a batch's records.

#include <algorithm>

#include "host/runtime.hpp"
#include "kernels/aes.hpp"
#include "lib/aes/column.hpp"
#include "lib/aes/gcm_batch.hpp"
#include "lib/aes/gcm_short.hpp"
#include "lib/scan/scan.hpp"
#include "lib/source.hpp"

namespace portakern {

using namespace detail;

namespace {

constexpr double operations_per_value = 100;

// A slice of values is one batch. It fills any card many times over, and its records and state stay within the budget.
constexpr std::size_t most_slice_values = std::size_t{1} << 21;
constexpr std::size_t slice_bytes_per_value = 200;

bool is_plain_records(const Messages::Parts& values) {
  return values.shape.offset_size == 0 && values.validity.empty();
}

bool has_longest(const Messages::Parts& values) {
  return values.shape.offset_size == 0 || values.bytes.empty() || values.shape.longest < values.bytes.size();
}

// A bound on the bytes of all the values.
std::size_t most_bytes_of(const Messages::Parts& values) {
  const MessageShape& shape = values.shape;
  if (shape.offset_size == 0) return bytes_of(shape.count, shape.longest);
  const bool longest_bounds = shape.count == 0 || shape.longest <= values.bytes.size() / shape.count;
  return longest_bounds ? shape.count * shape.longest : values.bytes.size();
}

class ColumnRun {
 public:
  ColumnRun(const Program& program, const core::ColumnPlan& plan, const Messages::Parts& values,
            const Messages::Parts& aad)
      : program_(program),
        plan_(plan),
        values_(values),
        aad_(aad),
        starts_(program.device().allocate<std::uint64_t>(values.shape.count + 1)) {
    program.launch(program.grid_for(values.shape.count, operations_per_value),
                   kernels::column_sizes{.plan = plan,
                                         .layout = layout_of(values, false),
                                         .offsets = values.offsets,
                                         .validity = values.validity,
                                         .sizes = starts_});
    running_sums(program.device(), starts_);
  }

  // Returns a word that tells whether some value has `long_size` bytes or more, with its associated data.
  [[nodiscard]] View<std::uint32_t> describe(std::size_t first, const View<GcmMessage>& records,
                                             const ColumnOutput& out, const View<std::uint8_t>& statuses,
                                             std::size_t long_size) const {
    View<std::uint32_t> some_long = program_.device().allocate<std::uint32_t>(1);
    program_.device().zero(some_long);
    program_.launch(program_.grid_for(records.size(), operations_per_value),
                    kernels::column_describe{.plan = plan_,
                                             .first = first,
                                             .count = records.size(),
                                             .layout = layout_of(values_, false),
                                             .offsets = values_.offsets,
                                             .validity = values_.validity,
                                             .aad_layout = layout_of(aad_, false),
                                             .aad_offsets = aad_.offsets,
                                             .aad_validity = aad_.validity,
                                             .starts = starts_,
                                             .records = records.as<std::uint64_t>(),
                                             .out = out.parts().bytes,
                                             .new_offsets = out.parts().offsets.as<std::uint32_t>(),
                                             .statuses = statuses,
                                             .long_size = long_size,
                                             .some_long = some_long});
    return some_long;
  }

  void judge(std::size_t first, const View<const std::uint8_t>& outcomes, const View<std::uint8_t>& statuses,
             const Verdict& verdict) const {
    program_.launch(program_.grid_for(outcomes.size(), operations_per_value),
                    kernels::column_judge{.first = first,
                                          .count = outcomes.size(),
                                          .outcomes = outcomes,
                                          .statuses = statuses,
                                          .verdict = verdict.word()});
  }

 private:
  Program program_;
  core::ColumnPlan plan_;
  const Messages::Parts& values_;
  const Messages::Parts& aad_;
  View<std::uint64_t> starts_;
};

// A null, a value of three bytes, and one that has no room. The IV's count carries into its highest word.
bool column_gives_known_answer(const Program& program) {
  const Device& device = program.device();
  const Messages values =
      Messages::records(device.upload(counting_bytes(9)), 3, 3).with_validity(device.upload(counting_bytes(1, 6)));
  const auto bytes = device.upload(std::vector<std::uint32_t>(8));
  const auto offsets = device.allocate<std::uint32_t>(4);
  const auto records = device.allocate<GcmMessage>(3);
  const auto statuses = device.allocate<std::uint8_t>(3);
  const Verdict verdict(device, nullptr);
  const ColumnRun run(program, {{7, ~std::uint64_t{0}}, 32, 5, 0, 1, 1, 0}, values.parts(), values.parts());
  const auto some_long = run.describe(0, records, {bytes.as<std::uint8_t>(), offsets}, statuses, 8);
  run.judge(0, device.upload(counting_bytes(3)), statuses, verdict);
  return device.download(offsets) == std::vector<std::uint32_t>{0, 0, 31, 32} &&
         device.download(some_long).at(0) == 1 &&
         device.download(records.subview(1, 1).as<std::uint64_t>()) ==
             std::vector<std::uint64_t>{3, 12, 3, 0, 12, 0, 5, 15} &&
         device.download(bytes.first(3)) == std::vector<std::uint32_t>{8 << 24, 0, 0} &&
         device.download(statuses) == counting_bytes(3) && device.download(verdict.word()).at(0) == ~1U;
}

GcmSizes sizes_of(const Messages::Parts& values, const Messages::Parts& aad, bool seals, std::size_t out_size) {
  const std::size_t count = values.shape.count;
  const std::size_t in_mean = most_bytes_of(values) / count;
  const std::size_t mean = seals ? std::min<std::size_t>(in_mean, core::column_output_size(false, out_size / count))
                                 : std::min<std::size_t>(core::column_output_size(false, in_mean), out_size / count);
  const std::size_t longest = layout_of(values, false).longest;
  return {mean + most_bytes_of(aad) / count,
          (seals ? longest : core::column_output_size(false, longest)) + layout_of(aad, false).longest, true};
}

void check_call(const Device& device, bool seals, const ColumnAad& aad, const Messages& values, const ColumnOutput& out,
                const View<GcmStatus>& statuses) {
  const auto& to = out.parts();
  check_column(aad, values, is_plain_records(values.parts()), to, statuses);
  if (is_plain_records(values.parts()))
    check_column_room(seals ? sealed_size(values) : opened_size(values), to.bytes.size(), to.greatest_offset);
  device.runtime().check_owners(to.bytes, to.offsets, statuses);
  for (const Messages* const input : {&values, std::get_if<Messages>(&aad)}) {
    if (input != nullptr)
      device.runtime().check_owners(input->parts().bytes, input->parts().offsets, input->parts().validity);
  }
}

Verdict run_column(const Aes& aes, Direction direction, const ColumnAad& aad, const Messages& values,
                   const ColumnOutput& out, const View<GcmStatus>& statuses) {
  const Device& device = aes.device();
  const bool seals = direction == Direction::encrypt;
  check_call(device, seals, aad, values, out, statuses);
  const auto& to = out.parts();
  const std::size_t count = values.count();
  const auto own_statuses = device.allocate<std::uint8_t>(count);
  Verdict verdict(device, [device, all = View<std::uint8_t>(own_statuses)](std::size_t index) {
    refuse_column_value(GcmStatus{device.download(all.subview(index, 1)).at(0)}, index);
  });
  if (count == 0) {
    device.zero(to.offsets);
    return verdict;
  }

  const auto* const shared = std::get_if<std::span<const std::uint8_t>>(&aad);
  const Messages all_aad = shared != nullptr ? Messages::records(device.runtime().send(*shared), 1, shared->size())
                                             : std::get<Messages>(aad);
  const core::ColumnPlan plan{.first_iv = seals ? draw_first_iv() : core::AesCounter{},
                              .room = room_of(to),
                              .shared_size = all_aad.parts().bytes.size(),
                              .each_has_aad = shared == nullptr ? 1U : 0U,
                              .seals = seals ? 1U : 0U,
                              .offset_words = static_cast<std::uint32_t>(to.offset_size / 4),
                              .unused = 0};
  const ColumnRun run(Program(device, aes_column_recipe()), plan, values.parts(), all_aad.parts());

  const View<const std::uint8_t>& in = values.parts().bytes;
  const GcmBytes bytes = seals ? GcmBytes{to.bytes, all_aad.parts().bytes, in, to.bytes, to.bytes}
                               : GcmBytes{in, all_aad.parts().bytes, in, to.bytes, {}, in};
  const GcmSizes sizes = sizes_of(values.parts(), all_aad.parts(), seals, to.bytes.size());
  const bool is_bounded = has_longest(values.parts()) && has_longest(all_aad.parts());
  const std::size_t affordable = std::min(device.runtime().memory_available() / 4, device.info().largest_buffer);
  const std::size_t slice =
      std::clamp<std::size_t>(affordable / slice_bytes_per_value, 1, std::min(count, most_slice_values));
  const auto records = device.allocate<GcmMessage>(slice);
  const auto outcomes = device.allocate<std::uint8_t>(slice);
  for (std::size_t first = 0; first < count; first += slice) {
    const std::size_t size = std::min(slice, count - first);
    const std::size_t long_size = ShortGcm(aes.key(), direction, size, sizes).limit();
    const auto some_long = run.describe(first, records.first(size), out, own_statuses, long_size);
    // The passes for long values take longer than this wait, even if they find none.
    const bool asks = !is_bounded && long_size > 0 && sizes.longest >= long_size;
    const std::size_t longest = asks && device.download(some_long).at(0) == 0 ? long_size - 1 : sizes.longest;
    queue_gcm_batch(aes.key(), direction, records.first(size), bytes, core::gcm_whole_tag_size,
                    {sizes.mean, longest, sizes.are_packed}, {outcomes.first(size)});
    run.judge(first, outcomes.first(size), own_statuses, verdict);
  }
  if (!statuses.empty()) device.copy(own_statuses.as<GcmStatus>(), statuses);
  return verdict;
}

}  // namespace

Recipe detail::aes_column_recipe() { return {"aes-column", source_of("cl/aes/column.cl"), column_gives_known_answer}; }

std::size_t sealed_size(const Messages& values) {
  return most_bytes_of(values.parts()) + bytes_of(values.count(), sealed_value_overhead);
}

std::size_t opened_size(const Messages& sealed) {
  const MessageShape& shape = sealed.parts().shape;
  if (shape.offset_size != 0) return most_bytes_of(sealed.parts());
  return bytes_of(shape.count, core::column_output_size(false, shape.longest));
}

Verdict seal_column(const Aes& aes, const ColumnAad& aad, const Messages& values, const ColumnOutput& sealed,
                    const View<GcmStatus>& statuses) {
  return run_column(aes, Direction::encrypt, aad, values, sealed, statuses);
}

Verdict open_column(const Aes& aes, const ColumnAad& aad, const Messages& sealed, const ColumnOutput& values,
                    const View<GcmStatus>& statuses) {
  return run_column(aes, Direction::decrypt, aad, sealed, values, statuses);
}

}  // namespace portakern
