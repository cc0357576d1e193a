#include <portakern/hash_function.hpp>

#include <fmt/format.h>

#include "host/text.hpp"
#include "lib/hash/plan.hpp"

namespace portakern {

HashFunction::HashFunction(const detail::HashPlan& plan) : plan_(std::make_shared<detail::HashPlan>(plan)) {}

const std::string& HashFunction::name() const { return plan_->name; }

std::size_t HashFunction::digest_size() const { return plan_->digest_bytes; }

HashFunction HashFunction::with_key(std::span<const std::uint8_t> key) const {
  if (plan_->has_key) throw BadArgument(fmt::format("{} has a key already", name()));
  if (const auto keyed = plan_->kind->with_key != nullptr ? plan_->kind->with_key(*plan_, key) : std::nullopt)
    return *keyed;
  throw BadArgument(fmt::format("{} has no HMAC, and so takes no key; SHA-2 and SHA-3 have one", name()));
}

HashFunction HashFunction::parse(std::string_view name) {
  const std::string lower = detail::lower_case(name);
  std::string known;
  for (const detail::HashKind* kind : detail::hash_kinds()) {
    if (const auto function = kind->parse(lower)) return *function;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", kind->spellings);
  }
  throw BadArgument(fmt::format("'{}' is no hash function; give one of {}", name, known));
}

}  // namespace portakern
