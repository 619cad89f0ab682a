# docker compose -f docker/compose.yaml up --build                    a server and bots
# docker compose -f docker/compose.yaml --profile relays up --build   also NATS and two relays
#
# Spectators see everything and need no token here, so ports are published on 127.0.0.1 only.
# Read docs/guides/security.md before you change that.
name: tickwire

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-tickwire: &tickwire
  <<: *confined
  image: tickwire
  pull_policy: never
  # A stopping server gives its clients 5 s, and then finishes its files and its publishing.
  stop_grace_period: 20s

x-relay: &relay
  <<: *tickwire
  profiles: [relays]
  depends_on: [server, nats]

services:
  server:
    <<: *tickwire
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # An existing recording is refused, so each start takes a new name.
    entrypoint:
      - sh
      - -c
      - exec tickwire-server "$$@" --record "$$(date -u +%Y%m%d-%H%M%S-%3N).tickwire"
      - sh
    # Without the profile there is no NATS, which costs the server one warning.
    command: [run, arena, --quic, --allow-spectators, --allow-host, server,
              --publish, "nats://nats.tickwire.internal:4222"]
    ports: ["127.0.0.1:7777:7777", "127.0.0.1:7777:7777/udp", "127.0.0.1:7778:7778"]
    volumes: ["recordings:/data"]

  bots:
    <<: *tickwire
    entrypoint: [tickwire-client]
    command: [bots, "udp://server:7777", --count, "8", --duration, "86400"]
    healthcheck: {disable: true}
    depends_on:
      server: {condition: service_healthy}

  nats:
    <<: *confined
    profiles: [relays]
    image: nats:2
    command: [--jetstream, --store_dir, /data]
    volumes: ["nats:/data"]
    networks:
      # A bare name that is absent here would be looked up on the host's network.
      default: {aliases: [nats.tickwire.internal]}

  relay:
    <<: *relay
    command: [relay, "nats://nats.tickwire.internal:4222", --allow-spectators, --allow-host, relay]
    ports: ["127.0.0.1:7787:7777", "127.0.0.1:7788:7778"]

  delayed-relay:
    <<: *relay
    command: [relay, "nats://nats.tickwire.internal:4222", --allow-spectators,
              --allow-host, delayed-relay, --delay, "10"]
    ports: ["127.0.0.1:7797:7777", "127.0.0.1:7798:7778"]

volumes:
  recordings:
  nats:
