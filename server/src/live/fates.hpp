#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>

#include "server/session/fate.hpp"

namespace tickwire::v1 {
class Hello;
class SavedRoom;
}  // namespace tickwire::v1

namespace tickwire::detail {

/// The fates of a room's former players, by the hashes of their secrets, for when they come back.
class Fates {
 public:
  std::shared_ptr<Fate> add(const std::string& secret_hash, CloseCode code, std::string reason,
                            std::uint64_t until);
  /// Forgets those whose time is over, and the oldest if there are very many.
  void forget(std::uint64_t tick);

  /// What to tell the sender of this hello, or null. A client that has only the secret is told
  /// once, and is a new player after that.
  std::shared_ptr<Fate> find(const v1::Hello& hello) const;
  /// Null if there is none.
  std::shared_ptr<Fate> of(const std::string& secret_hash) const;
  /// The last tick until which a player may come who has not heard its fate, or else 0.
  std::uint64_t awaited_until() const;

  void save(v1::SavedRoom& saved) const;
  void restore(const v1::SavedRoom& saved);

 private:
  std::map<std::string, std::shared_ptr<Fate>> by_secret_hash_;
  // The same keys, oldest first.
  std::deque<std::string> order_;
};

}  // namespace tickwire::detail
