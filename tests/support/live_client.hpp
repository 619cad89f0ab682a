// Waits for a Client that is on a real socket.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <tickwire/client.hpp>

#include "client/session/client_session.hpp"

namespace tickwire::test {

/// A client that can lose its connection. It stays away until it is polled again.
class DroppingClient : public Client {
 public:
  DroppingClient(const Schema& schema, std::string_view address, const ClientOptions& options)
      : Client(schema, address, options) {}

  void drop() { session().cut(); }
};

/// Polls until `done` holds. Throws if the client closes first, or after a minute.
inline void poll_until(Client& client, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!done()) {
    if (const auto& closed = client.close_reason()) {
      throw std::runtime_error("the client is closed: " + closed->text);
    }
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("it took too long");
    client.wait(std::chrono::milliseconds{20});
  }
}

inline void await_connection(Client& client) {
  poll_until(client, [&] { return client.state() == ClientState::connected; });
}

inline void await_ticks(Client& client, std::uint64_t count) {
  await_connection(client);
  poll_until(client, [&, until = client.tick() + count] { return client.tick() >= until; });
}

/// A client that is connected by the scheme of its address. On a busy machine one that asks for
/// QUIC can tire of waiting and fall back, so this tries a few times.
inline std::unique_ptr<Client> connect_by(const Schema& schema, const std::string& address,
                                          const ClientOptions& options = {}) {
  for (int tries = 0; tries < 5; ++tries) {
    auto client = std::make_unique<Client>(schema, address, options);
    poll_until(*client, [&] { return client->state() != ClientState::connecting; });
    if (!address.starts_with(std::string(client->transport()) + ':')) continue;
    await_connection(*client);
    return client;
  }
  throw std::runtime_error("no connection was by the scheme of " + address);
}

inline CloseReason await_close(Client& client) {
  poll_until(client, [&] { return client.close_reason().has_value(); });
  return client.close_reason().value();
}

/// How a client that should not get in is turned away.
inline CloseReason refusal_of(const Schema& schema, const std::string& address,
                              const ClientOptions& options = {}) {
  Client client{schema, address, options};
  poll_until(client, [&] { return client.state() != ClientState::connecting; });
  if (client.state() == ClientState::connected) throw std::runtime_error("the client was let in");
  return await_close(client);
}

}  // namespace tickwire::test
