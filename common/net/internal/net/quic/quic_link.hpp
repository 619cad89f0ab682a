// A stream of bytes each way over one QUIC connection, with repair. It has no socket: packets in,
// packets out, time passed in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "net/quic/lane_pool.hpp"
#include "net/quic/quic.hpp"
#include "net/repair/repair_receiver.hpp"
#include "net/repair/repair_sender.hpp"

namespace tickwire::detail {

/// What lies between QUIC and the pieces. Between programs that is nothing, as here.
class QuicEnvelope {
 public:
  enum class Phase { opening, open, closed };

  virtual ~QuicEnvelope() = default;

  virtual Phase phase() const { return Phase::open; }
  /// These two return the part that is a lane's or a parity. They throw `Error` on bad input.
  virtual std::string_view unwrap_stream(std::int64_t, std::string_view bytes, bool) {
    return bytes;
  }
  virtual std::optional<std::string_view> unwrap_datagram(std::string_view bytes) { return bytes; }

  /// What goes before each lane and each parity that this end sends.
  virtual std::string_view lane_head() const { return {}; }
  virtual std::string_view datagram_head() const { return {}; }
  /// Bytes of its own to send, if it has any. With no stream, they go on a new one.
  virtual QuicOffer take_output() { return {}; }
};

class QuicLink final : private QuicEvents {
 public:
  enum class Side { client, server };
  using EnvelopeMaker = std::function<std::unique_ptr<QuicEnvelope>()>;

  /// `for_browser` is called if the handshake agrees on HTTP/3.
  QuicLink(std::unique_ptr<QuicConnection> connection, Side side, EnvelopeMaker for_browser = {});

  void receive(const QuicPath& path, std::string_view packet, TimePoint now);
  /// Appends the packets to send. Call it once `due_at` has come, which any other call can change.
  void flush(std::vector<QuicPacket>& packets, TimePoint now);
  TimePoint due_at() const;

  SocketAddress peer() const { return connection_->peer(); }
  /// Whether the handshake is done, and bytes can flow.
  bool is_open() const { return envelope_ && envelope_->phase() == QuicEnvelope::Phase::open; }
  /// Set once it is over. What is ready can still be read.
  std::optional<QuicEnding> ending() const;
  /// Returns the packet that tells the peer, if there is one to send.
  std::optional<QuicPacket> close(TimePoint now) { return connection_->close(now); }

  /// How many more bytes are worth writing now.
  std::size_t room() const { return is_open() ? sender_.room() : 0; }
  void write(std::string_view bytes, TimePoint now);
  /// Nothing more will be written.
  void end();
  bool all_acknowledged() const { return sender_.all_acknowledged(); }
  /// The stream itself is short of bytes, so parity is to pause.
  void note_congestion(TimePoint now) { sender_.note_congestion(now); }
  std::uint64_t losses() const { return sender_.losses(); }
  std::size_t take_parity_bytes() { return sender_.take_parity_bytes(); }

  /// The peer's next bytes. It may send more only when these have all been consumed.
  std::string_view ready() const { return receiver_.ready(); }
  void consume(std::size_t count);
  const RepairReceiver& receiver() const { return receiver_; }

 private:
  void on_handshake(std::string_view alpn) override;
  void on_stream(std::int64_t stream, std::string_view bytes, bool ended) override;
  void on_datagram(std::string_view bytes) override;
  void on_acknowledged(std::int64_t stream, std::size_t bytes, std::size_t losses) override;

  void refill();
  bool is_held_up() const {
    return cut_short_ || !offer_.empty() || (is_open() && sender_.has_unsent());
  }

  Side side_;
  EnvelopeMaker for_browser_;
  std::unique_ptr<QuicEnvelope> envelope_;
  RepairSender sender_;
  RepairReceiver receiver_;
  LanePool lanes_;
  QuicOffer offer_;
  std::optional<QuicEnding> failure_;

  TimePoint now_;
  TimePoint flushed_at_;
  // The packets that have come since then.
  std::size_t heard_ = 0;
  bool urgent_ = true;
  bool cut_short_ = false;
  // Last, since it points into the pieces.
  std::unique_ptr<QuicConnection> connection_;
};

}  // namespace tickwire::detail
