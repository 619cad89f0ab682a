#include "seat.hpp"

#include "game.hpp"
#include "proto_output.hpp"
#include "replicator.hpp"
#include "tickwire/v1/tick.pb.h"

namespace tickwire::detail {

void Seat::look(const Game& game, const PlayerState& state, Replicator& replicator) {
  me = game.room().registry().find(state.entity) ? state.entity : EntityId();
  viewer.members.assign({everyone, member_of(*player)});
  for (const Team team : state.teams) viewer.members.push_back(member_of(team));
  if (const auto& grid = game.grid()) {
    const auto viewpoints = state.viewpoints ? std::span<const EntityId>(*state.viewpoints)
                                             : std::span<const EntityId>(&state.entity, 1);
    viewer.ranges.resize(viewpoints.size());
    for (std::size_t i = 0; i < viewpoints.size(); ++i) {
      const auto at = replicator.placement().position(viewpoints[i]);
      viewer.ranges[i] =
          at ? grid->cells_around(*at, game.view_radius(state), viewer.ranges[i]) : CellRange();
    }
  }
  subscription.update(replicator.channels(), viewer);
}

void Seat::answer(std::uint64_t sequence, const std::string* rejection) {
  acked = sequence;
  if (rejection != nullptr) rejections.add(sequence, *rejection);
}

void Seat::put_news(std::string& out, bool snapshot) {
  if (snapshot) told_acked = 0;
  if (acked != told_acked || (snapshot && player)) {
    put_number(out, v1::Tick::kAckedFieldNumber, acked);
    rejections.each_after(told_acked, [&](std::uint64_t sequence, const std::string& reason) {
      put_nested(out, v1::Tick::kRejectedFieldNumber, [&] {
        put_number(out, v1::Rejection::kSequenceFieldNumber, sequence);
        put_bytes(out, v1::Rejection::kReasonFieldNumber, reason);
      });
    });
  }
  if (me != told_me || (snapshot && player)) put_number(out, v1::Tick::kMeFieldNumber, me.value());
  told_acked = acked;
  told_me = me;
}

}  // namespace tickwire::detail
