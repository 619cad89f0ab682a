// Runs a program as a container would: as process 1, with mounts of its own.
#pragma once

#include <string>
#include <vector>

#include "process.hpp"

namespace tickwire::test {

/// The command that runs a shell's `script` there, with `words` as its "$@".
inline std::vector<std::string> contained(const std::string& script,
                                          std::vector<std::string> words = {}) {
  words.insert(words.begin(), {"unshare", "--map-root-user", "--pid", "--kill-child",
                               "--mount-proc", "sh", "-c", script, "sh"});
  return words;
}

/// Some systems allow it only to root, and some containers not at all.
inline bool can_contain() { return run(contained("true")).status == 0; }

}  // namespace tickwire::test
