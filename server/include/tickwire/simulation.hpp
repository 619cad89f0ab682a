#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "tickwire/admission.hpp"
#include "tickwire/page.hpp"
#include "tickwire/room.hpp"
#include "tickwire/schema.hpp"

namespace tickwire {

/// A game that a server can host.
struct Simulation {
  Schema schema;
  /// Adds systems and handlers. It runs for every room, fresh or restored.
  std::function<void(Room&)> set_up;
  /// One line for `--help`.
  std::string summary;
  /// The game's own web page, which a server offers under `/play/`.
  Page page;
  /// Returns a reason to refuse a client, or nothing. It runs for each connection, outside any room
  /// and for one client at a time, and new clients wait meanwhile.
  std::function<std::optional<std::string>(Applicant&)> admit;
  /// For a `server_main` with several games: the default of `--max-lag` for this one.
  std::optional<std::chrono::duration<double>> lag;
};

}  // namespace tickwire
