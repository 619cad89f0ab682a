// A replicator that feeds a mirror directly.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "replication/codec/framing.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "replication/send/replicator.hpp"
#include "replication/send/subscription.hpp"
#include "stream_reader.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::test {

inline std::vector<v1::ServerMessage> messages_in(std::string_view bytes) {
  detail::FrameReader frames(bytes.size());
  frames.append(bytes);
  std::vector<v1::ServerMessage> messages;
  while (const auto frame = frames.next()) detail::parse_frame(*frame, messages.emplace_back());
  return messages;
}

class Source {
 public:
  Source(Registry& registry, const Schema& schema)
      : local_(schema, detail::SchemaForm::client),
        replicator_(registry, local_, {.checksum_interval = 1}),
        sections_(replicator_.departures(), [](const auto& job) { job(); }, {}) {
    all_.update(replicator_.channels(), {.sees_all = true});
  }

  const detail::LocalSchema& local() const { return local_; }

  v1::Tick snapshot(detail::Format format = detail::Format::packed) {
    writer_.write_to(out_, format);
    all_.held().write_snapshot({tick_, true}, sections_, writer_);
    return finish();
  }

  v1::Tick delta(detail::Format format = detail::Format::packed) {
    sections_.clear();
    detail::Demand demand;
    demand.whole[format] = true;
    replicator_.update(demand);
    all_.update(replicator_.channels(), {.sees_all = true});
    writer_.write_to(out_, format);
    all_.held().write_delta({++tick_}, sections_, writer_);
    return finish();
  }

 private:
  v1::Tick finish() {
    writer_.finish();
    v1::Tick whole;
    for (const auto& message : messages_in(out_.take())) {
      const v1::Tick piece = tick_in(message).value();
      if (!whole.compact().empty() && !piece.compact().empty()) {
        throw Error("compact pieces cannot be joined");
      }
      whole.MergeFrom(piece);
    }
    whole.set_more(false);
    return whole;
  }

  detail::LocalSchema local_;
  detail::Replicator replicator_;
  detail::SectionCache sections_;
  detail::Subscription all_;
  detail::TickWriter writer_;
  detail::SendQueue out_;
  std::uint64_t tick_ = 0;
};

struct Spot {
  float x = 0;
  float y = 0;
};
BOOST_DESCRIBE_STRUCT(Spot, (), (x, y))

inline Schema spot_schema() {
  Schema schema{"spots"};
  schema.component<Spot>("Spot").precision(0.01);
  schema.component<int>("int");
  schema.component<std::string>("text");
  return schema;
}

}  // namespace tickwire::test
