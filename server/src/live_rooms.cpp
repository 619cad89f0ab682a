#include <utility>

#include "host.hpp"
#include "publisher.hpp"
#include "room_feed.hpp"

namespace tickwire::detail {

RoomMaker live_rooms(std::shared_ptr<const Simulation> simulation, const Logger& log) {
  return [game = std::move(simulation), publishers = std::make_shared<Publishers>(log)](
             const RoomOptions& options, const Logger& room_log, Executor executor) {
    auto feed =
        std::make_unique<RoomFeed>(*game, options, room_log, std::move(executor), publishers.get());
    // Its systems may refer to what the set-up function holds.
    return std::shared_ptr<Feed>(feed.release(), [game](const Feed* done) { delete done; });
  };
}

}  // namespace tickwire::detail
