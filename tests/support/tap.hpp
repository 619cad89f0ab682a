#pragma once

#include <utility>

#include "metered_room.hpp"
#include "stream_reader.hpp"

namespace tickwire::test {

/// A client of a MeteredRoom in any format, which keeps its bytes and a mirror without types.
class Tap final : public StreamReader {
 public:
  Tap(MeteredRoom& room, bool player, MeteredRoom::Speaks speaks)
      : inbox_(room.add_tap(player, speaks)) {}

  /// Applies all that has come. Throws if a checksum differs.
  void catch_up() {
    while (read_message()) {
      if (ticks() > 0 && mirror().changes().desync) throw Error(*mirror().changes().desync);
    }
  }

 private:
  bool fetch(detail::FrameReader& frames) override {
    frames.append(inbox_);
    return !std::exchange(inbox_, {}).empty();
  }

  std::string& inbox_;
};

}  // namespace tickwire::test
