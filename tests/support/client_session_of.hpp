#pragma once

#include <tickwire/client.hpp>

#include "client/session/client_session.hpp"

namespace tickwire::test {

/// For a test that makes a client say what no honest one does.
inline detail::ClientSession& session_of(Client& client) {
  struct Opened : Client {
    using Client::session;
  };
  return (client.*&Opened::session)();
}

}  // namespace tickwire::test
