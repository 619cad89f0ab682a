#include "input/room_visit.hpp"

#include <spdlog/fmt/fmt.h>
#include <spdlog/logger.h>

namespace tickwire::detail {
namespace {

ClientSessionOptions for_one_visit(ClientSessionOptions options, const Address& address) {
  options.room = address.room;
  options.client.reconnect_for = {};
  options.client.outlast_restarts = false;
  return options;
}

const char* summary_of(CloseCode code) {
  switch (code) {
    case CloseCode::finished:
      return "the game is over";
    case CloseCode::failed:
      return "the room failed";
    case CloseCode::refused:
      return "refused";
    case CloseCode::kicked:
      return "removed from the game";
    default:
      return nullptr;
  }
}

}  // namespace

bool is_clean_stop(CloseCode code) {
  return code == CloseCode::finished || code == CloseCode::stopped ||
         code == CloseCode::restarting || code == CloseCode::left;
}

std::string describe(const CloseReason& reason) {
  const char* summary = summary_of(reason.code);
  if (summary == nullptr) {
    return reason.text.empty() ? "the server closed the connection" : reason.text;
  }
  return reason.text.empty() ? summary : fmt::format("{}: {}", summary, reason.text);
}

void require_sound(ClientSession& session) {
  if (const std::vector<std::string> desyncs = session.take_desyncs(); !desyncs.empty()) {
    throw Error("out of sync with the server: " + desyncs.front());
  }
  if (const auto failure = session.recording_error()) throw Error(*failure);
}

void note_fallback(const ClientSession& session, const Address& address, spdlog::logger& log) {
  const Scheme used = session.transport().scheme();
  if (used == address.scheme) return;
  log.warn("{} cannot be reached over QUIC, so this is {}://", address.authority(), name_of(used));
}

RoomVisit::RoomVisit(const Address& address, const ClientSessionOptions& options)
    : session_(open_transport(address, options.client.ca), for_one_visit(options, address)) {}

void RoomVisit::advance(const std::string& awaited) {
  for (;;) {
    const Arrival* arrival = session_.next();
    require_sound(session_);
    if (arrival != nullptr) break;
    if (const auto& reason = session_.close_reason()) {
      if (!started_) throw Error(describe(*reason));
      throw Error(fmt::format("the stream ended at tick {}, before {}: {}", session_.tick(),
                              awaited, describe(*reason)));
    }
    session_.wait(session_.now() + std::chrono::seconds{1});
  }
  started_ = true;
}

}  // namespace tickwire::detail
