#pragma once

#include <filesystem>
#include <string>

#include "harbour.hpp"
#include "schema/wire/read_file.hpp"
#include "support/programs.hpp"

namespace tickwire::test {

/// The files that one release wrote.
class ReleasedFiles : public testing::Test {
 protected:
  explicit ReleasedFiles(const std::string& version)
      : data_(TICKWIRE_SOURCE_DIR "/tests/data/" + version + "/") {}

  std::string path(const std::string& name) const { return data_ + name; }
  std::string bytes(const std::string& name) const { return detail::read_file(path(name)); }
  /// A room writes to its save, so it gets a copy.
  std::string copy_of_save() const { return folder.write("room.save", bytes("room.save")); }

  ScratchFolder folder;

 private:
  std::string data_;
};

class Version1 : public ReleasedFiles {
 protected:
  Version1() : ReleasedFiles("v1") {}
};

class Version1Point1 : public ReleasedFiles {
 protected:
  Version1Point1() : ReleasedFiles("v1.1") {}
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
