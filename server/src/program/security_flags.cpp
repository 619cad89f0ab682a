#include "program/security_flags.hpp"

#include "net/tls.hpp"
#include "schema/wire/wire_schema.hpp"

namespace tickwire::detail {
namespace {

constexpr const char* limits_group = "Limits";
constexpr std::uint64_t largest_limit = std::uint64_t{1} << 30U;

void add_limit(Command& command, const char* flag, std::size_t& value, const char* help,
               std::uint64_t least = 1, std::uint64_t most = largest_limit) {
  command.whole(flag, value, help, least, most).show_default().group(limits_group);
}

void add_time_limit(Command& command, const char* flag, std::chrono::milliseconds& value,
                    const char* help) {
  command.seconds(flag, value, help, 0.1, 1e9).group(limits_group);
}

// To ignore it, as any other is ignored, would turn a protection off.
void refuse_empty_variable(const std::string& name, const std::string& value, const char* risk) {
  if (!value.empty() || !variable_is_empty(name)) return;
  throw UsageError(name + " is set but empty; give it a value, or unset it to " + risk);
}

void add_provider_flags(Command& command, ServerOptions& options) {
  command.file("--auth-public-key", options.auth_public_key,
               "Admit only clients with a token of RS256 or ES256 that fits this PEM or JWKS file");
  command.text("--auth-audience", options.auth_audience, "What a token's aud must name")
      .not_empty();
  command.text("--auth-issuer", options.auth_issuer, "What a token's iss must be").not_empty();
  command.text("--auth-name-claim", options.auth_name_claim, "The claim that holds a client's name")
      .type("CLAIM")
      .not_empty()
      .show_default();
  const auto store_role = [&options](const std::string& role) {
    options.auth_default_role = role == "player" ? Role::player : Role::spectator;
  };
  command.choice("--auth-default-role", store_role, {"player", "spectator"},
                 "The role of a token that has neither of these");
}

}  // namespace

void add_security_flags(Command& command, ServerOptions& options) {
  const auto needs_tls = [](const std::string&) {
    if (!tls_is_built()) throw Error(tls_is_missing);
  };
  Flag certificate = command.file("--tls-cert", options.tls_cert,
                                  "Speak only TLS, with this PEM certificate chain");
  Flag key = command.file("--tls-key", options.tls_key, "The certificate's PEM private key");
  certificate.check(needs_tls).needs(key);
  key.check(needs_tls).needs(certificate);
  const auto key_file = std::make_shared<std::string>();
  command.file("--auth-key", *key_file, "Admit only clients with a token signed by this key");
  add_provider_flags(command, options);
  // Last, so that --help and mistakes in other flags need no file.
  command.after_flags([&options, key_file] {
    refuse_empty_variable("TICKWIRE_AUTH_KEY", *key_file, "admit clients without tokens");
    refuse_empty_variable("TICKWIRE_AUTH_PUBLIC_KEY", options.auth_public_key,
                          "do without a public key");
    refuse_empty_variable("TICKWIRE_AUTH_AUDIENCE", options.auth_audience, "take any audience");
    refuse_empty_variable("TICKWIRE_AUTH_ISSUER", options.auth_issuer, "take any issuer");
    refuse_empty_variable("TICKWIRE_TLS_CERT", options.tls_cert, "serve without TLS");
    refuse_empty_variable("TICKWIRE_TLS_KEY", options.tls_key, "serve without TLS");
    if (!key_file->empty()) options.auth_key = AuthKey::from_file(*key_file);
  });
  command.toggle("--allow-spectators", options.allow_spectators,
                 "Without a key, let anyone see everything on ports that are not loopback too");

  ServerLimits& limits = options.limits;
  add_limit(command, "--max-clients", limits.clients, "Clients in all; further ones are refused");
  add_limit(command, "--max-connections", limits.connections,
            "Connections in all, with handshakes and HTTP; further ones wait, or on HTTP get only "
            "/healthz and /metrics");
  add_limit(command, "--max-address-connections", limits.address_connections,
            "Connections from one address, unless that is loopback");
  add_limit(command, "--max-hello-bytes", limits.hello_bytes,
            "The size of a client's first message", 64);
  add_limit(command, "--max-message-bytes", limits.message_bytes, "The size of a later one", 64);
  add_limit(command, "--max-byte-rate", limits.byte_rate, "Bytes a second that a client may send");
  add_limit(command, "--max-connect-rate", limits.connect_rate,
            "New connections a second from one address, unless that is loopback");
  add_limit(command, "--max-queued-bytes", options.room.limits.queued_bytes,
            "Bytes that may wait for a client, before it is skipped ahead");
  add_limit(command, "--max-snapshot-bytes", limits.snapshot_bytes,
            "Bytes of snapshots that may wait for all clients, before further ones are put off", 1,
            largest_limit << 10U);
  add_time_limit(command, "--handshake-time", limits.handshake_time,
                 "A client's time to say hello");
  add_time_limit(command, "--idle-time", limits.idle_time,
                 "How long a client may show no sign of life");
}

void add_player_limit_flags(Command& command, RoomOptions& room) {
  add_limit(command, "--max-command-rate", room.limits.command_rate,
            "A player's commands that are applied in a second; further ones wait");
  add_limit(command, "--max-command-nesting", room.limits.command_nesting,
            "How deep the structs in a command may lie", 1, max_nesting);
  add_limit(command, "--max-absent-players", room.limits.absent_players,
            "Players in their grace period in a room, before new ones push them out");
}

}  // namespace tickwire::detail
