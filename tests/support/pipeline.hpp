// A replicator that feeds a mirror directly.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "replication/codec/framing.hpp"
#include "replication/receive/wire_mirror.hpp"
#include "replication/send/replicator.hpp"
#include "replication/send/subscription.hpp"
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
        snapshots_(replicator_.channels(), [](const auto& job) { job(); }) {
    all_.update(replicator_.channels(), {.sees_all = true});
    writer_.write_to(out_);
  }

  const detail::LocalSchema& local() const { return local_; }

  v1::Tick snapshot() {
    writer_.begin_snapshot({tick_, true});
    all_.write_snapshot(snapshots_, writer_);
    return finish();
  }

  v1::Tick delta(Encoding encoding = Encoding::packed) {
    snapshots_.clear();
    replicator_.update({encoding == Encoding::packed, encoding == Encoding::plain});
    all_.update(replicator_.channels(), {.sees_all = true});
    writer_.begin_delta(++tick_);
    all_.write_delta(encoding, snapshots_, writer_);
    return finish();
  }

 private:
  v1::Tick finish() {
    writer_.finish();
    v1::Tick whole;
    for (const auto& message : messages_in(out_.take())) whole.MergeFrom(message.tick());
    whole.set_more(false);
    return whole;
  }

  detail::LocalSchema local_;
  detail::Replicator replicator_;
  detail::SnapshotCache snapshots_;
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
