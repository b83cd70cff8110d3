# Not run by the project: neither this file nor the Dockerfile has been built or started. See docs/running.md.
services:
  crofter:
    build: .
    user: "${BOT_USER:-1000:1000}"
    volumes:
      - "${BOT_HOME:?Set BOT_HOME to the folder of a home}:/bot"
    environment:
      TZ: "${TZ:-UTC}"
    # The API and the page listen on loopback only, which a published port cannot reach.
    network_mode: host
    init: true
    restart: unless-stopped
    stop_grace_period: 15s
    logging:
      driver: json-file
      options: {max-size: 5m, max-file: "3"}
