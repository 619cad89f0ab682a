#include "nats_server.hpp"

#include <filesystem>
#include <stdexcept>
#include <thread>

#include "relay/nats_client.hpp"
#include "relay/relay_format.hpp"
#include "support/blocking_socket.hpp"
#include "tickwire/error.hpp"
#include "tickwire/v1/relay.pb.h"

namespace tickwire::test {
namespace {

// For what gives no sign when it is ready.
template <class Done>
void await_nats(const char* what, const Done& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(std::string("NATS never gave ") + what);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
}

std::vector<std::string> listening_words(std::vector<std::string> words,
                                         const std::string& listen) {
  words.insert(words.begin(), TICKWIRE_SERVER);
  words.insert(words.end(), {"--listen", listen});
  return words;
}

}  // namespace

NatsServer::NatsServer(const std::string& settings, const std::string& jetstream) {
  folder_.write("nats.conf",
                "jetstream { store_dir: store, " + jetstream + " }\n" + settings + "\n");
  start();
}

void NatsServer::start() {
  process_.emplace(std::vector<std::string>{NATS_SERVER, "-c", "nats.conf", "-a", "127.0.0.1", "-p",
                                            port_, "--ports_file_dir", "."},
                   ProcessOptions{.folder = folder_.path()});
  process_->wait_for_log("Server is ready");
  const std::string file = "nats-server_" + std::to_string(process_->id()) + ".ports";
  await_nats("its ports", [&] {
    return std::filesystem::exists(folder_ / file) && folder_.read(file).ends_with('}');
  });
  const std::string ports = folder_.read(file);
  port_ = std::to_string(std::stoi(ports.substr(ports.rfind(':') + 1)));
}

void NatsServer::lose_store() { std::filesystem::remove_all(folder_ / "store"); }

std::string NatsServer::url(const std::string& credentials) const {
  return "nats://" + credentials + "127.0.0.1:" + port_;
}

std::string NatsServer::stream_settings() const {
  return folder_.read("store/jetstream/$G/streams/TICKWIRE/meta.inf");
}

int NatsServer::consumers() const { return std::stoi(ask("STREAM.INFO", "consumer_count")); }

std::string NatsServer::ask(const std::string& verb, const std::string& member) const {
  const BlockingSocket socket{static_cast<std::uint16_t>(std::stoi(port_))};
  socket.write("CONNECT {}\r\nSUB answer 1\r\nPUB $JS.API." + verb + ".TICKWIRE answer 0\r\n\r\n");
  const std::string key = '"' + member + "\":";
  std::string heard;
  while (heard.find(key) == std::string::npos || !heard.ends_with('\n')) {
    const std::string more = socket.read_some(4096);
    if (more.empty()) throw std::runtime_error("NATS hung up after " + heard);
    heard += more;
  }
  return heard.substr(heard.find(key) + key.size());
}

std::vector<std::string> NatsServer::whole_run(const std::string& room) const {
  const auto connection = detail::connect_nats(detail::NatsUrl::parse(url()));
  connection->prepare_stream(0);
  connection->begin_reading({.subject = detail::RoomSubjects(room).both});
  std::vector<std::string> payloads;
  await_nats("a room's end", [&] {
    v1::RelayMessage message;
    while (auto stored = connection->next()) {
      if (!message.ParseFromString(payloads.emplace_back(std::move(stored->payload)))) {
        throw std::runtime_error("a payload is not a RelayMessage");
      }
      if (message.begins() == v1::RelayMessage::BEGINS_END) return true;
    }
    return false;
  });
  return payloads;
}

Listening::Listening(std::vector<std::string> words, const std::string& listen)
    : process(listening_words(std::move(words), listen)), address(process.read_address()) {}

std::string printed_state(const std::string& source) {
  const Finished printed = run({TICKWIRE_CLIENT, "state", source});
  if (printed.status != 0) throw std::runtime_error(source + ": " + printed.err);
  return printed.out;
}

}  // namespace tickwire::test
