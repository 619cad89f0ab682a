#include "quic/quic_session_connection.hpp"

#include <spdlog/logger.h>

#include <atomic>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "net/quic/quic_link.hpp"
#include "quic/web_transport_envelope.hpp"
#include "transport/session_connection.hpp"

namespace tickwire::detail {
namespace {

class QuicSessionConnection final : public SessionConnection {
 public:
  QuicSessionConnection(ConnectionOwner& owner, ConnectionLimiter::Permit permit,
                        AdmissionControl& admission, Peer peer, QuicArrival arrival,
                        const WebSite* site, ClientSocket::executor_type executor)
      : SessionConnection(owner, std::move(permit), admission, std::move(peer)),
        socket_(arrival.socket),
        inbox_(std::move(arrival.inbox)),
        link_(std::move(arrival.connection), QuicLink::Side::server,
              [this, site] { return envelope_for(*site); }),
        executor_(std::move(executor)) {
    ++admission.counters().quic_connections;
    session().set_transport("quic");
  }

  void start() override { read(); }
  void move_to(const ClientSocket::executor_type& executor) override { executor_ = executor; }

  void flush() override {
    if (closed()) return;
    attach();
    const TimePoint now = Clock::now();
    take_output(now);
    if (link_.due_at() <= now) {
      send(now);
      take_output(now);
      if (link_.ending()) wake();
    }
    set_timer();
  }

 private:
  using Clock = std::chrono::steady_clock;

  // What a packet, and a step of repair, cost in bytes of the rate.
  static constexpr std::size_t packet_cost_bytes = 64;
  static constexpr std::size_t step_cost_bytes = 16;
  static constexpr std::size_t most_cost_per_turn = std::size_t{128} << 10U;
  static constexpr std::size_t most_excused_packets = 4096;
  static constexpr int most_reads_per_turn = 4;

  ClientSocket::executor_type executor() override { return executor_; }
  std::size_t take_received() override { return std::exchange(received_bytes_, 0); }
  void write_in(SendBatch* batch) override { batch_ = batch; }
  std::uint64_t count_losses() override { return link_.losses(); }
  bool is_all_delivered() override { return link_.all_acknowledged(); }

  std::unique_ptr<QuicEnvelope> envelope_for(const WebSite& site) {
    if (session_) session_->set_transport("webtransport");
    return std::make_unique<WebTransportEnvelope>([this, &site](const auto& request) {
      const WebResponse response = site.answer_web_transport(request.authority, request.origin);
      if (response.status == 403) note({Refusal::origin, std::string(response.reason())});
      return response.status;
    });
  }

  void note(const Refused& refused) {
    admission().note_refusal(*admission().log(), peer_name(), refused);
  }

  // A handler for the present executor. It does nothing once the connection has left that.
  std::function<void()> while_attached() {
    return [weak = std::weak_ptr(shared(this)), stay = stay_.load()] {
      const auto self = weak.lock();
      if (self && self->stay_ == stay) self->turn();
    };
  }

  void attach() {
    if (timer_) return;
    timer_.emplace(executor_);
    timer_due_at_ = TimePoint::max();
    inbox_->on_packet([executor = executor_, handler = while_attached()] {
      boost::asio::post(executor, handler);
    });
    wake();
  }

  // From here on it does nothing, so that another thread can take it.
  void detach() {
    ++stay_;
    inbox_->on_packet(nullptr);
    timer_.reset();
  }

  void wake() { boost::asio::post(executor_, while_attached()); }

  // A timer that is too early does no harm, so one is never put off.
  void set_timer() {
    const TimePoint due = link_.due_at();
    if (due >= timer_due_at_) return;
    timer_.value().expires_at(timer_due_at_ = due);
    timer_.value().async_wait([handler = while_attached()](ErrorCode error) {
      if (!error) handler();
    });
  }

  void read() override {
    attach();
    wants_input_ = true;
    if (!delivering_) wake();
  }

  void turn() {
    const TimePoint now = Clock::now();
    if (timer_due_at_ <= now) timer_due_at_ = TimePoint::max();
    const bool heard = take_packets(now);
    deliver();
    if (closed()) return;
    if (session_ && session_->application() != nullptr) return detach();
    const bool had_backlog = session_ && !session_->queue().empty();
    flush();
    if (had_backlog && !closed()) owner().on_traffic(heard && link_.room() == 0);
  }

  bool take_packets(TimePoint now) {
    inbox_->take(incoming_, link_.peer());
    std::size_t cost = 0;
    for (const auto& [path, bytes] : incoming_) {
      if (cost < most_cost_per_turn) {
        cost += take_packet(path, bytes, now);
      } else {
        ++admission().counters().dropped_packets;
      }
    }
    const bool any = !incoming_.empty();
    incoming_.clear();
    add_cost(cost);
    if (cost > 0) charge(now);
    return any;
  }

  // Returns what it has cost, besides the bytes that it has brought the session.
  std::size_t take_packet(const QuicPath& path, std::string_view bytes, TimePoint now) {
    const std::uint64_t steps = link_.receiver().steps();
    const std::size_t ready = link_.ready().size();
    link_.receive(path, bytes, now);
    const std::size_t work = step_cost_bytes * (link_.receiver().steps() - steps);
    // A client does not pay for a stranger's garbage.
    if (path.remote != link_.peer() && work == 0) return 0;
    // Each packet that was sent to it may draw an acknowledgement.
    if (excused_packets_ > 0) {
      --excused_packets_;
      return work;
    }
    return work + packet_cost_bytes + bytes.size() -
           std::min(link_.ready().size() - ready, bytes.size());
  }

  void deliver() {
    for (int reads = 0; wants_input_ && !closed() && !link_.ready().empty(); ++reads) {
      if (reads == most_reads_per_turn) return wake();
      const std::size_t count = link_.ready().copy(input_.data(), input_.size());
      link_.consume(count);
      received_bytes_ += count;
      wants_input_ = false;
      delivering_ = true;
      received({}, count);
      delivering_ = false;
    }
    if (!wants_input_ || closed()) return;
    const std::optional<QuicEnding> ending = link_.ending();
    const bool hung_up = ending && ending->cause == QuicEnding::Cause::closed_by_peer;
    if (link_.receiver().ended() || (hung_up && link_.all_acknowledged())) return close_in_order();
    if (ending) close();
  }

  void take_output(TimePoint now) {
    if (!session_) return;
    SendQueue& queue = session_->queue();
    for (std::string_view view; link_.room() > 0 && queue.peek({&view, 1}) != 0;) {
      view = view.substr(0, link_.room());
      link_.write(view, now);
      queue.consume(view.size());
    }
    if (!session_->done()) return;
    // To close would make a browser drop what its page has not read yet. So the peer closes.
    end_session();
    link_.end();
  }

  void send(TimePoint now) {
    std::vector<QuicPacket> packets;
    packets.reserve(2);
    if (session_ && session_->sender().is_short_of_bytes()) link_.note_congestion(now);
    link_.flush(packets, now);
    socket_.send(packets, batch_);
    excused_packets_ = std::min(excused_packets_ + packets.size(), most_excused_packets);
    const std::size_t parity = link_.take_parity_bytes();
    if (session_ && parity > 0) session_->note_parity(parity);
  }

  void close_transport() override {
    if (const std::optional<QuicEnding> ending = link_.ending()) {
      if (ending->cause == QuicEnding::Cause::handshake) note({Refusal::tls, ending->text});
      if (ending->cause == QuicEnding::Cause::failure) note({Refusal::protocol, ending->text});
    }
    detach();
    const TimePoint now = Clock::now();
    const std::optional<QuicPacket> farewell = link_.close(now);
    if (farewell) socket_.send({&*farewell, 1});
    inbox_->close(farewell, now);
    --admission().counters().quic_connections;
  }

  UdpSocket& socket_;
  SendBatch* batch_ = nullptr;
  std::shared_ptr<PacketInbox> inbox_;
  std::vector<PacketInbox::Packet> incoming_;
  QuicLink link_;

  ClientSocket::executor_type executor_;
  // Counts the executors that it has left. A handler that is still on one of them reads it there.
  std::atomic<unsigned> stay_ = 0;
  // Set while it is attached to its executor.
  std::optional<boost::asio::steady_timer> timer_;
  TimePoint timer_due_at_;

  bool wants_input_ = false;
  bool delivering_ = false;
  // Only those for the session. The rest is charged as a cost.
  std::size_t received_bytes_ = 0;
  std::size_t excused_packets_ = 0;
};

}  // namespace

std::shared_ptr<Connection> make_quic_connection(ConnectionOwner& owner,
                                                 ConnectionLimiter::Permit permit,
                                                 AdmissionControl& admission, Peer peer,
                                                 QuicArrival arrival, const WebSite* site,
                                                 ClientSocket::executor_type executor) {
  return std::make_shared<QuicSessionConnection>(owner, std::move(permit), admission,
                                                 std::move(peer), std::move(arrival), site,
                                                 std::move(executor));
}

}  // namespace tickwire::detail
