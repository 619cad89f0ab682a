// Opening, moving and closing a mirror, and sending commands.
#include "c/api/entry.hpp"
#include "c/mirror/live_mirror.hpp"
#include "mirror/recorded_mirror.hpp"
#include "platform/utf8_path.hpp"

using namespace tickwire::detail;

namespace {

LiveMirror& as_live(UntypedMirror& mirror) {
  auto* live = dynamic_cast<LiveMirror*>(&mirror);
  if (live == nullptr) throw_invalid("this is a recording, which has no connection");
  return *live;
}

}  // namespace

tw_status tw_connect(const char* address, const tw_options* options, tw_mirror** mirror) {
  return guarded([&] {
    *required(mirror, "mirror") = nullptr;
    const Address parsed = Address::parse(required(address, "address"));
    ClientSessionOptions session = session_options(options);
    session.room = parsed.room;
    auto transport = open_transport(parsed, session.client.ca);
    *mirror = handle_of(new LiveMirror(std::move(transport), std::move(session)));
  });
}

tw_status tw_open_replay(const char* file, const tw_options* options, tw_mirror** mirror) {
  return guarded(
      [&] {
        *required(mirror, "mirror") = nullptr;
        const std::filesystem::path path = path_from_utf8(required(file, "file"));
        const tickwire::ClientOptions given = session_options(options).client;
        *mirror = handle_of(new RecordedMirror(path, {given.name, given.memory_limit}));
      },
      TW_FAILED);
}

tw_status tw_close(tw_mirror* mirror) {
  return guarded([&] {
    if (mirror != nullptr) claim(*mirror_of(mirror));
    delete mirror_of(mirror);
  });
}

tw_status tw_disconnect(tw_mirror* mirror) {
  return with_mirror(mirror, [](UntypedMirror& self) {
    as_live(self).session().fail(tickwire::CloseCode::left, "the client disconnected");
  });
}

tw_status tw_set_token(tw_mirror* mirror, const char* token) {
  return with_mirror(mirror, [&](UntypedMirror& self) {
    as_live(self).session().set_token(required(token, "token"));
  });
}

tw_status tw_poll(tw_mirror* mirror, double seconds) {
  return with_mirror(
      mirror,
      [&](UntypedMirror& self) { return self.poll(UntypedMirror::Reach::all_due, seconds); },
      TW_FAILED);
}

tw_status tw_step(tw_mirror* mirror, double seconds) {
  return with_mirror(
      mirror, [&](UntypedMirror& self) { return self.poll(UntypedMirror::Reach::next, seconds); },
      TW_FAILED);
}

tw_status tw_advance(tw_mirror* mirror, double seconds) {
  return with_mirror(mirror, [&](UntypedMirror& self) { return self.advance(seconds); }, TW_FAILED);
}

tw_status tw_seek(tw_mirror* mirror, uint64_t tick) {
  return with_mirror(mirror, [&](UntypedMirror& self) { self.seek(tick); }, TW_FAILED);
}

tw_status tw_pause(tw_mirror* mirror, int32_t paused) {
  return with_mirror(mirror, [&](UntypedMirror& self) { self.pause(paused != 0); });
}

tw_status tw_set_speed(tw_mirror* mirror, double speed) {
  return with_mirror(mirror, [&](UntypedMirror& self) { self.set_speed(speed); });
}

tw_status tw_get_info(tw_mirror* mirror, tw_info* info) {
  return reading_mirror(mirror, [&](UntypedMirror& self) { self.get_info(cleared(info, "info")); });
}

tw_status tw_send(tw_mirror* mirror, const char* command, const tw_value* value, uint64_t* number) {
  return with_mirror(mirror, [&](UntypedMirror& self) -> tw_status {
    LiveMirror& client = as_live(self);
    const std::uint64_t sent = client.send(required(command, "command"), *required(value, "value"));
    if (number != nullptr) *number = sent;
    return client.is_closed() ? TW_ENDED : TW_OK;
  });
}

tw_status tw_predict(tw_mirror* mirror, const tw_prediction* prediction) {
  return with_mirror(mirror, [&](UntypedMirror& self) { as_live(self).predict(prediction); });
}
