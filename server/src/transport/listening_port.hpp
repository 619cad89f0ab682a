#pragma once

#include <optional>
#include <string>

#include "net/address.hpp"
#include "transport/connection.hpp"

namespace tickwire::detail {

/// A port that a server listens on, or one that is switched off.
struct ListeningPort {
  /// `where` is `host:port` or `off`. Throws if it cannot listen there.
  ListeningPort(boost::asio::io_context& io, const std::string& where);

  void close();

  boost::asio::ip::tcp::acceptor acceptor;
  /// With the real port.
  std::optional<Address> address;
  bool loopback = true;

  bool accepting = false;
  /// An accepted socket waits here if the other port has meanwhile taken the last permit.
  std::optional<ClientSocket> arrived;
  boost::asio::ip::tcp::endpoint peer;
};

template <class Endpoint>
Address address_of(const Endpoint& endpoint) {
  return {.host = endpoint.address().to_string(), .port = endpoint.port()};
}

/// Why a server cannot listen there, and what to do about it.
std::string cannot_listen(const std::string& where, boost::system::error_code error);

/// A program that the game starts would otherwise hold the socket open, after the server's end too.
void keep_from_child_processes(int socket);

/// Sets the options that an accepted socket needs, and returns false if it cannot.
bool prepare_socket(ClientSocket& socket);

}  // namespace tickwire::detail
