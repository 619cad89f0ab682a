#include "host/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <algorithm>

#include "cli/printable.hpp"

namespace tickwire::detail {
namespace {

using Counters = prometheus::Family<prometheus::Counter>;

void raise_to(prometheus::Counter& counter, std::uint64_t total, double unit = 1) {
  counter.Increment(static_cast<double>(total) * unit - counter.Value());
}

void add_growth(Counters& family, const char* label, const std::map<std::string, double>& before,
                const std::map<std::string, double>& after) {
  for (const auto& [name, total] : after) {
    const auto earlier = before.find(name);
    family.Add({{label, printable(name)}})
        .Increment(total - (earlier == before.end() ? 0 : earlier->second));
  }
}

}  // namespace

struct Metrics::State {
  Counters& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Counter& counter(const char* name, const char* help) {
    return counters(name, help).Add({});
  }
  prometheus::Gauge& gauge(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
  }

  prometheus::Registry registry;
  prometheus::Histogram& ticks = prometheus::BuildHistogram()
                                     .Name("tickwire_tick_seconds")
                                     .Help("The time of a tick, with its encoding and sending")
                                     .Register(registry)
                                     .Add({}, prometheus::Histogram::BucketBoundaries{
                                                  0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005,
                                                  0.01, 0.0167, 0.0334, 0.05, 0.1, 0.25, 1, 5});
  prometheus::Histogram& lags =
      prometheus::BuildHistogram()
          .Name("tickwire_client_lag_seconds")
          .Help("How far each client is behind its room, taken once a second")
          .Register(registry)
          .Add({}, prometheus::Histogram::BucketBoundaries{0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5,
                                                           10, 30});
  prometheus::Counter& lost =
      counter("tickwire_overload_seconds_total", "Time by which overloaded rooms slowed down");
  Counters& systems = counters("tickwire_system_seconds_total", "Time spent in each system");
  Counters& components = counters("tickwire_component_bytes_total",
                                  "Bytes of each component in deltas, as encoded once for all");
  prometheus::Counter& sent = counter("tickwire_sent_bytes_total", "Bytes sent to clients");
  prometheus::Counter& parity =
      counter("tickwire_parity_bytes_total", "Bytes sent besides, to repair losses on QUIC");
  prometheus::Counter& dropped =
      counter("tickwire_dropped_packets_total", "UDP packets that were garbage or too many");
  prometheus::Counter& resyncs =
      counter("tickwire_resyncs_total", "Clients that were too slow or out of sync");
  prometheus::Counter& starved =
      counter("tickwire_starved_inputs_total", "Ticks for which a player's input came too late");
  prometheus::Counter& corrections =
      counter("tickwire_corrections_total", "Rollbacks that changed what a client had predicted");
  prometheus::Counter& rollbacks =
      counter("tickwire_rollbacks_total", "Times that a client has predicted afresh");
  prometheus::Counter& replayed =
      counter("tickwire_replayed_ticks_total", "Ticks that clients ran again in rollbacks");
  prometheus::Counter& render_delay =
      counter("tickwire_render_delay_seconds_total", "The sum of clients' reported render delays");
  prometheus::Counter& render_reports =
      counter("tickwire_render_delay_reports_total", "How many delays are in that sum");
  Counters& refusals =
      counters("tickwire_refusals_total", "Clients that failed each check or limit");
  prometheus::Counter& failures =
      counter("tickwire_room_failures_total", "Rooms that could not start, or that failed");
  prometheus::Counter& save_failures =
      counter("tickwire_save_failures_total", "Saves that could not be written");
  prometheus::Counter& recording_failures =
      counter("tickwire_recording_failures_total", "Recordings that stopped before their room");
  prometheus::Gauge& rooms = gauge("tickwire_rooms", "Open rooms");
  prometheus::Gauge& stalled = gauge("tickwire_stalled_rooms", "Rooms that have stopped ticking");
  prometheus::Gauge& entities = gauge("tickwire_entities", "Entities in the open rooms");
  prometheus::Gauge& clients = gauge("tickwire_clients", "Clients that have been let in");
  prometheus::Gauge& thinned =
      gauge("tickwire_thinned_clients", "Clients that get only some ticks");
  prometheus::Gauge& connections =
      gauge("tickwire_connections", "Open connections, with handshakes and HTTP requests");
  prometheus::Gauge& quic = gauge("tickwire_quic_connections", "Those of them that are QUIC");
};

Metrics::Metrics() : state_(std::make_unique<State>()) {}

Metrics::~Metrics() = default;

void Metrics::count_tick(std::chrono::duration<double> took, std::chrono::duration<double> lost) {
  state_->ticks.Observe(took.count());
  if (lost.count() > 0) state_->lost.Increment(lost.count());
}

void Metrics::count_growth(const FeedFigures& before, const FeedFigures& after) {
  add_growth(state_->systems, "system", before.system_seconds, after.system_seconds);
  add_growth(state_->components, "component", before.component_bytes, after.component_bytes);
  state_->save_failures.Increment(static_cast<double>(after.save_failures - before.save_failures));
  state_->starved.Increment(static_cast<double>(after.starved_inputs - before.starved_inputs));
  if (after.recording == FileHealth::failing && before.recording != FileHealth::failing) {
    state_->recording_failures.Increment();
  }
}

void Metrics::count_lag(std::chrono::duration<double> lag) { state_->lags.Observe(lag.count()); }

void Metrics::count_room_failure() { state_->failures.Increment(); }

std::string Metrics::text(std::span<const RoomStatus> rooms, const SessionCounters& sessions,
                          std::size_t connections) {
  State& state = *state_;
  std::size_t entities = 0;
  std::size_t thinned = 0;
  for (const RoomStatus& room : rooms) {
    entities += room.entities;
    thinned += room.thinned_clients;
  }
  state.thinned.Set(static_cast<double>(thinned));
  state.rooms.Set(static_cast<double>(rooms.size()));
  state.stalled.Set(static_cast<double>(std::ranges::count(rooms, true, &RoomStatus::stalled)));
  state.entities.Set(static_cast<double>(entities));
  state.clients.Set(static_cast<double>(sessions.clients));
  state.connections.Set(static_cast<double>(connections));
  state.quic.Set(static_cast<double>(sessions.quic_connections));
  raise_to(state.parity, sessions.parity_bytes);
  raise_to(state.dropped, sessions.dropped_packets);
  raise_to(state.sent, sessions.sent_bytes);
  raise_to(state.resyncs, sessions.resyncs);
  raise_to(state.corrections, sessions.corrections);
  raise_to(state.rollbacks, sessions.rollbacks);
  raise_to(state.replayed, sessions.replayed_ticks);
  raise_to(state.render_reports, sessions.render_delays);
  raise_to(state.render_delay, sessions.render_delay_ms, 1e-3);
  for (std::size_t i = 0; i < refusal_names.size(); ++i) {
    raise_to(state.refusals.Add({{"reason", std::string(refusal_names.at(i))}}),
             sessions.refusals.at(i));
  }
  return prometheus::TextSerializer().Serialize(state.registry.Collect());
}

}  // namespace tickwire::detail
