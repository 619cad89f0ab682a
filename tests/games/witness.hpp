#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "quarry.hpp"
#include "support/scratch_folder.hpp"

namespace tickwire::test {

/// Each entity of a quarry, and each thing that it holds, as text.
using Facts = std::map<std::string, std::string>;

Facts facts_of(const Registry& registry);

/// Follows a mirror of a quarry through its hooks alone. It fails the test if a hook reports what
/// is no change, or if the hooks of a tick do not add up to the registry.
class Witness {
 public:
  struct Seen {
    std::uint64_t tick;
    Facts facts;
    std::vector<int> events;

    friend bool operator==(const Seen&, const Seen&) = default;
    friend void PrintTo(const Seen& seen, std::ostream* out) {
      *out << "tick " << seen.tick << testing::PrintToString(seen.facts)
           << testing::PrintToString(seen.events);
    }
  };

  explicit Witness(Mirror& mirror);
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness();

  std::vector<Seen> ticks;
  /// How many hooks have run for entities and their parts, and how many facts have differed from
  /// one tick to the next.
  std::size_t hooks = 0;
  std::size_t changes = 0;

 private:
  void note(const std::string& name, const std::optional<std::string>& value);

  Facts facts_;
  std::vector<int> events_;
  std::vector<Hook> tokens_;
};

/// What `step` shows, from the first tick of a recording to its last.
std::vector<Witness::Seen> play_through(const std::string& path, const std::string& player = {});

/// A copy of a recording in which one byte of the frame that holds `tick` is wrong.
std::string damage_tick(const ScratchFolder& folder, const std::string& name, std::uint64_t tick);

/// The message of the Error that `call` throws.
template <class Call>
std::string error_of(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace tickwire::test
