#include "client/transport/client_transport.hpp"

#include "replication/codec/framing.hpp"
#include "tickwire/v1/session.pb.h"

namespace tickwire::detail {

std::string heartbeat_frame(TimePoint now) {
  v1::ClientMessage message;
  message.mutable_ping()->set_stamp(static_cast<std::uint64_t>(
      std::chrono::duration_cast<std::chrono::microseconds>(now.time_since_epoch()).count()));
  return frame_of(message);
}

}  // namespace tickwire::detail
