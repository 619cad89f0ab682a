ARG BASE=debian:12-slim

# From the top of the repository: docker build -f docker/Dockerfile -t tickwire .

FROM ${BASE} AS build
WORKDIR /src
# The packages first, so that a change to the source does not install them again.
COPY scripts/setup.sh scripts/packages.txt scripts/
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates \
 && bash -c 'source scripts/setup.sh && install_packages build'
COPY . .
RUN scripts/build \
 && install -D -s -t /out build/release/bin/tickwire-server build/release/bin/tickwire-client
# The packages of the libraries that the programs load, whose names differ between releases.
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
RUN objdump -p /out/* | awk '$1 == "NEEDED" { print "*/" $2 }' | sort -u \
  | xargs dpkg-query --search | cut -d : -f 1 | sort -u >/packages.txt

FROM ${BASE}
COPY --from=build /packages.txt /tmp/
RUN apt-get update \
 && xargs apt-get install -y --no-install-recommends ca-certificates </tmp/packages.txt \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* /tmp/packages.txt \
 && useradd --uid 10001 --user-group --no-log-init --home-dir /data tickwire \
 && install -d -o tickwire -g tickwire /data
COPY --from=build /out/ /usr/local/bin/
COPY docker/healthcheck /usr/local/bin/tickwire-healthcheck

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
ENV TICKWIRE_LISTEN=0.0.0.0:7777 TICKWIRE_HTTP=0.0.0.0:7778
# UDP is for --quic.
EXPOSE 7777 7777/udp 7778
HEALTHCHECK --interval=5s --timeout=4s --start-period=10s CMD ["tickwire-healthcheck"]
ENTRYPOINT ["tickwire-server"]
CMD ["run", "arena", "--quic"]
