// nats.c 3.4 waits for a TLS handshake without a limit, and nothing can interrupt
// it. So each attempt has a thread of its own, which is left behind if it takes too long.
#include <atomic>
#include <future>
#include <map>
#include <random>
#include <thread>
#include <tuple>

#include "relay/nats_library.hpp"
#include "schema/wire/read_file.hpp"
#include "tickwire/error.hpp"

namespace tickwire::detail {
namespace {

constexpr std::chrono::milliseconds nats_connect_time{2000};
// In the whole process. One ends when its peer answers or hangs up.
constexpr int most_open_nats_attempts = 64;
std::atomic<int> open_nats_attempts = 0;

using NatsOptions = COwned<natsOptions, natsOptions_Destroy>;

void require_nats(natsStatus status, const std::string& doing = "cannot prepare a connection") {
  if (status != NATS_OK) throw Error(doing + ": " + last_nats_error(status));
}

NatsOptions nats_options_of(const NatsUrl& url, const std::string& server) {
  natsOptions* options = nullptr;
  require_nats(natsOptions_Create(&options));
  NatsOptions owned{options};
  require_nats(natsOptions_SetURL(options, server.c_str()));
  if (url.password) {
    require_nats(natsOptions_SetUserInfo(options, url.user.c_str(), url.password->c_str()));
  } else if (!url.user.empty()) {
    require_nats(natsOptions_SetToken(options, url.user.c_str()));
  }
  if (!url.credentials.empty()) {
    // nats.c reads it only if the server asks, and then does not say what is wrong.
    std::ignore = read_file(url.credentials);
    require_nats(
        natsOptions_SetUserCredentialsFromFiles(options, url.credentials.c_str(), nullptr));
  }
  if (url.tls) require_nats(natsOptions_SetSecure(options, true));
  if (!url.authorities.empty()) {
    require_nats(natsOptions_LoadCATrustedCertificates(options, url.authorities.c_str()),
                 url.authorities + ": cannot read it as PEM certificates");
  }
  require_nats(natsOptions_SetName(options, "tickwire"));
  require_nats(natsOptions_SetAllowReconnect(options, false));
  require_nats(natsOptions_SetTimeout(options, nats_connect_time.count()));
  require_nats(natsOptions_SetWriteDeadline(options, nats_answer_ms));
  // The default handler writes to stderr. The same errors make a later call fail.
  const auto ignore = [](natsConnection*, natsSubscription*, natsStatus, void*) {};
  require_nats(natsOptions_SetErrorHandler(options, ignore, nullptr));
  return owned;
}

OwnedNatsConnection connect_at_once(const NatsUrl& url, const std::string& server) {
  natsConnection* connection = nullptr;
  const natsStatus status = natsConnection_Connect(&connection, nats_options_of(url, server).get());
  if (status == NATS_TIMEOUT && url.tls) {
    throw Error("cannot connect: it does not answer; if it has handshake_first, set that to auto");
  }
  require_nats(status, "cannot connect");
  return OwnedNatsConnection{connection};
}

OwnedNatsConnection connect_in_time(const NatsUrl& url, const std::string& server) {
  if (open_nats_attempts >= most_open_nats_attempts) {
    throw Error("cannot connect: too many earlier TLS handshakes are still stalled");
  }
  std::packaged_task attempt{[url, server] { return connect_at_once(url, server); }};
  auto connection = attempt.get_future();
  std::thread thread{[task = std::move(attempt)]() mutable {
    ++open_nats_attempts;
    task();
    --open_nats_attempts;
  }};
  if (connection.wait_for(nats_connect_time * 3 / 2) == std::future_status::timeout) {
    thread.detach();
    throw Error("cannot connect: the TLS handshake, or the lookup of the name, has stalled");
  }
  thread.join();
  return connection.get();
}

}  // namespace

OwnedNatsConnection dial_nats(const NatsUrl& url) {
  // Processes begin with different servers, so that they spread over a cluster.
  const auto first = static_cast<std::size_t>(std::random_device()());
  std::map<std::string, std::string> failures;
  for (std::size_t i = 0; i < url.servers.size(); ++i) {
    const std::string& server = url.servers[(first + i) % url.servers.size()];
    try {
      return connect_in_time(url, server);
    } catch (const Error& error) {
      failures[server] = error.what();
    }
  }
  // The same one each time, so that it is logged once.
  throw Error(failures.at(url.servers.front()));
}

}  // namespace tickwire::detail
