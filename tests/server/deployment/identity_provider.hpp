#pragma once

#include <ctime>
#include <string>

#include "support/programs.hpp"

namespace tickwire::test {

/// identity_provider.py, with its keys in a folder.
class IdentityProvider {
 public:
  explicit IdentityProvider(const ScratchFolder& folder)
      : process_(
            {TICKWIRE_PYTHON, TICKWIRE_SOURCE_DIR "/tests/server/deployment/identity_provider.py"},
            {.folder = folder.path()}) {
    process_.read_line();
  }

  /// A token for the player ann, with these changes to its claims. A null removes one.
  std::string sign(const std::string& key, const std::string& algorithm,
                   const Json& changes = Json::object(), const Json& header = Json::object()) {
    Json claims{{"name", "ann"}, {"role", "player"}, {"exp", std::time(nullptr) + 3600}};
    claims.merge_patch(changes);
    process_.write(Json::array({key, algorithm, claims, header}).dump() + '\n');
    return process_.read_line();
  }

 private:
  Process process_;
};

}  // namespace tickwire::test
