#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "packets/packet_stream.hpp"

namespace tickwire::detail {

/// One connection as packets, for a Network that is QUIC or that mistreats them.
class PacketLink {
 public:
  /// One direction.
  class Way {
   public:
    /// Takes the next bytes, and when they arrive. No bytes are the end.
    using Sink = std::function<void(std::string_view, TimePoint)>;

    /// No bytes are the end.
    void write(std::string bytes, TimePoint at);
    /// Whether anything that was written has yet to arrive.
    bool busy() const { return pending_ > 0; }
    std::uint64_t losses() const { return flow_.repeats(); }

   private:
    friend class PacketLink;
    Way(Agenda& agenda, PacketPath& there, PacketPath& back, const Network& network, Sink sink);
    PacketStream::Sink sink();

    Agenda& agenda_;
    ReliableFlow flow_;
    Sink sink_;
    std::unique_ptr<PacketStream> stream_;
    // The end counts as one byte.
    std::size_t pending_ = 0;
  };

  struct Ends {
    Way::Sink client;
    Way::Sink server;
    /// Hears of the bytes of parity that the server sends.
    std::function<void(std::size_t)> on_parity;
    std::function<bool()> is_short_of_bytes;
  };

  /// `network` and `bytes_to_client`, which it adds to, must outlast it.
  PacketLink(const Network& network, Network::Transport transport, std::uint64_t seed,
             TimePoint now, std::uint64_t& bytes_to_client, Ends ends);
  PacketLink(const PacketLink&) = delete;
  PacketLink& operator=(const PacketLink&) = delete;

  Agenda& agenda() { return agenda_; }
  Way& to_client() { return to_client_; }
  Way& to_server() { return to_server_; }
  /// How many bytes the server may write now.
  std::size_t room(TimePoint now) const;

 private:
  const Network& network_;
  Agenda agenda_;
  std::uint64_t bytes_to_server_ = 0;
  PacketPath down_;
  PacketPath up_;
  Way to_client_;
  Way to_server_;
  bool client_saw_gap_ = false;
};

}  // namespace tickwire::detail
