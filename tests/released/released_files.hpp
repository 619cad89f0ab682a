#pragma once

#include <filesystem>
#include <string>

#include "harbour.hpp"
#include "schema/wire/read_file.hpp"
#include "support/programs.hpp"

namespace tickwire::test {

class Version1 : public testing::Test {
 protected:
  static std::string path(const std::string& name) {
    return TICKWIRE_SOURCE_DIR "/tests/data/v1/" + name;
  }
  static std::string bytes(const std::string& name) { return detail::read_file(path(name)); }
  /// A room writes to its save, so it gets a copy.
  std::string copy_of_save() const { return folder.write("room.save", bytes("room.save")); }

  ScratchFolder folder;
};

/// `now` has all that `released` has, and its objects may have gained members.
inline testing::AssertionResult covers(const Json& now, const Json& released) {
  for (const Json& change : Json::diff(released, now)) {
    const Json::json_pointer at{change.at("path").get<std::string>()};
    if (change.at("op") == "add" && released.at(at.parent_pointer()).is_object()) continue;
    return testing::AssertionFailure() << change;
  }
  return testing::AssertionSuccess();
}

}  // namespace tickwire::test
