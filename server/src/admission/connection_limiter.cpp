#include "admission/connection_limiter.hpp"

#include <algorithm>
#include <boost/asio/ip/address.hpp>
#include <utility>

namespace tickwire::detail {
namespace {

constexpr double seconds_of_connects_saved = 10;

}  // namespace

std::string counted_address(const boost::asio::ip::address& address) {
  namespace ip = boost::asio::ip;
  if (address.is_loopback()) return {};
  if (address.is_v4()) return address.to_string();
  if (address.to_v6().is_v4_mapped()) {
    const ip::address_v4 inner = ip::make_address_v4(ip::v4_mapped, address.to_v6());
    return inner.is_loopback() ? std::string() : inner.to_string();
  }
  ip::address_v6::bytes_type bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return ip::address_v6(bytes).to_string() + "/64";
}

ConnectionLimiter::Ticket ConnectionLimiter::take(const std::string& address, TimePoint now,
                                                  bool is_spare) {
  const std::scoped_lock lock{mutex_};
  if (address.empty()) return {occupy({address, is_spare}, nullptr), std::nullopt};
  forget_quiet_addresses(now);
  const auto rate = static_cast<double>(limits_.connect_rate);
  const double burst = rate * seconds_of_connects_saved;
  AddressUse& use = addresses_.try_emplace(address, AddressUse{{rate, burst}}).first->second;

  Ticket ticket;
  const double saved = use.connects.saved(now);
  if (use.open >= limits_.address_connections) {
    ticket.refusal.emplace(Refusal::address_connections,
                           "this address already has the " +
                               std::to_string(limits_.address_connections) +
                               " connections that one may have");
  } else if (saved < 1) {
    ticket.refusal.emplace(Refusal::connect_rate, "this address makes more than " +
                                                      std::to_string(limits_.connect_rate) +
                                                      " connections a second");
  }
  // Telling it why costs a permit and a handshake, so that has a limit too.
  if (use.open / 2 >= limits_.address_connections || saved < 1 - rate) return ticket;
  use.connects.spend(1, now);
  ticket.permit = occupy({address, is_spare}, &use);
  return ticket;
}

// Without a connection an address is kept for seconds, so their number follows the rate of accepts.
void ConnectionLimiter::forget_quiet_addresses(TimePoint now) {
  if (now < next_sweep_) return;
  next_sweep_ = now + std::chrono::seconds{1};
  std::erase_if(addresses_, [now](const auto& entry) {
    return entry.second.open == 0 && entry.second.connects.full(now);
  });
}

ConnectionLimiter::Permit ConnectionLimiter::occupy(Place place, AddressUse* use) {
  if (!place.is_spare) ++taken_;
  if (use != nullptr) ++use->open;
  return {new Place(std::move(place)), [this, use](const Place* given_up) {
            const std::unique_ptr<const Place> owned{given_up};
            const std::scoped_lock lock{mutex_};
            if (!owned->is_spare) --taken_;
            if (use != nullptr) --use->open;
            if (wake_) std::exchange(wake_, nullptr)();
          }};
}

std::size_t ConnectionLimiter::taken() const {
  const std::scoped_lock lock{mutex_};
  return taken_;
}

void ConnectionLimiter::on_next_vacancy(std::function<void()> wake) {
  const std::scoped_lock lock{mutex_};
  wake_ = std::move(wake);
}

}  // namespace tickwire::detail
