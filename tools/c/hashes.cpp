// Hashing and search.

#include <portakern/hash.hpp>
#include <portakern/search.hpp>

#include "tools/c/messages.hpp"

using namespace portakern;
using namespace portakern::c;

namespace {

std::vector<std::uint8_t> copy_of(const pk_input& input) {
  const auto bytes = OnHost()(input);
  return {bytes.begin(), bytes.end()};
}

Puzzle puzzle_of(const pk_puzzle& given) {
  Puzzle puzzle{required(given.function).value, copy_of(given.prefix), NonceEncoding::parse(&required(given.nonce)),
                copy_of(given.suffix), ZeroBits{given.zero_bits}};
  const auto target = copy_of(given.target);
  if (given.zero_bits != 0 && !target.empty()) throw BadArgument("a puzzle has zero_bits or a target, and not both");
  if (given.target_kind < PK_TARGET_AT_MOST || given.target_kind > PK_TARGET_BITCOIN)
    throw BadArgument("target_kind is PK_TARGET_AT_MOST, PK_TARGET_EXACT or PK_TARGET_BITCOIN");
  if (given.target_kind == PK_TARGET_BITCOIN) {
    puzzle.test = BitcoinTarget::from_bytes(target);
  } else if (given.target_kind == PK_TARGET_EXACT || !target.empty()) {
    puzzle.test = Target{target, given.target_kind == PK_TARGET_EXACT};
  }
  return puzzle;
}

}  // namespace

pk_status pk_hash_function_parse(const char* name, const void* key, size_t key_size, pk_hash_function** function) {
  return make_handle(function, [&] {
    const HashFunction plain = HashFunction::parse(&required(name));
    return key != nullptr || key_size != 0 ? plain.with_key(bytes_at(key, key_size)) : plain;
  });
}

pk_status pk_hash_function_digest_size(const pk_hash_function* function, size_t* size) {
  return guarded([&] { required(size) = required(function).value.digest_size(); });
}

void pk_hash_function_release(pk_hash_function* function) { delete function; }

pk_status pk_hash(const pk_device* device, const pk_hash_function* function, const pk_messages* messages,
                  pk_output digests, pk_event** done) {
  return run(device, {buffer_of(messages), digests.buffer}, done, [&](auto side) {
    return hash(device->value, required(function).value, messages_on(side, messages), side(digests));
  });
}

pk_status pk_search(const pk_device* device, const pk_puzzle* puzzle, uint64_t from, uint64_t count,
                    pk_progress progress, void* context, int* is_found, uint64_t* nonce) {
  return guarded([&] {
    required(is_found) = 0;
    required(nonce) = 0;
    std::stop_source stop;
    const auto report = [&](double tried, double total) {
      if (progress != nullptr && progress(context, tried, total) != 0) stop.request_stop();
    };
    const NonceRange range{from, count == UINT64_MAX ? std::nullopt : std::optional(count)};
    const auto hit = search(device_of(device), puzzle_of(required(puzzle)), range, {stop.get_token(), report});
    *is_found = hit ? 1 : 0;
    *nonce = hit ? hit->nonce : 0;
  });
}
