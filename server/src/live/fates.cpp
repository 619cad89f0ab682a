#include "live/fates.hpp"

#include <algorithm>

#include "admission/secrets.hpp"
#include "tickwire/v1/room.pb.h"

namespace tickwire::detail {
namespace {

// Whoever is forgotten early learns only that the room no longer has it.
constexpr std::size_t most_fates = 4096;

}  // namespace

std::shared_ptr<Fate> Fates::add(const std::string& secret_hash, CloseCode code, std::string reason,
                                 std::uint64_t until) {
  const auto [at, is_new] = by_secret_hash_.try_emplace(secret_hash);
  if (is_new) order_.push_back(secret_hash);
  at->second.reset(new Fate{code, std::move(reason), until});
  return at->second;
}

void Fates::forget(std::uint64_t tick) {
  while (order_.size() > most_fates ||
         (!order_.empty() && by_secret_hash_.at(order_.front())->until < tick)) {
    by_secret_hash_.erase(order_.front());
    order_.pop_front();
  }
}

std::shared_ptr<Fate> Fates::find(const v1::Hello& hello) const {
  if (hello.role() != v1::ROLE_PLAYER || hello.secret().empty()) return nullptr;
  const std::shared_ptr<Fate> fate = of(hash_secret(hello.secret()));
  return fate && (hello.run() != 0 || !fate->sent) ? fate : nullptr;
}

std::shared_ptr<Fate> Fates::of(const std::string& secret_hash) const {
  const auto found = by_secret_hash_.find(secret_hash);
  return found != by_secret_hash_.end() ? found->second : nullptr;
}

std::uint64_t Fates::awaited_until() const {
  std::uint64_t until = 0;
  for (const auto& [secret_hash, fate] : by_secret_hash_) {
    if (!fate->heard) until = std::max(until, fate->until);
  }
  return until;
}

void Fates::save(v1::SavedRoom& saved) const {
  for (const std::string& secret_hash : order_) {
    const Fate& from = *by_secret_hash_.at(secret_hash);
    v1::SavedFate& to = *saved.add_fates();
    to.set_secret_hash(secret_hash);
    to.mutable_close()->set_code(static_cast<v1::Close::Code>(from.code));
    to.mutable_close()->set_reason(from.reason);
    to.set_until(from.until);
    to.set_sent(from.sent);
  }
}

void Fates::restore(const v1::SavedRoom& saved) {
  for (const v1::SavedFate& from : saved.fates()) {
    Fate& to = *add(from.secret_hash(), static_cast<CloseCode>(from.close().code()),
                    from.close().reason(), from.until());
    to.heard = to.sent = from.sent();
  }
}

}  // namespace tickwire::detail
