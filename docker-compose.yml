# Neo4j with Browser, and the API, on this machine's loopback only. See docs/docker.md.
#   docker compose up --detach --build
#   docker compose run --rm demo

x-image: &image
  image: venuerec:local
  pull_policy: never

x-venuerec: &venuerec
  <<: *image
  environment:
    NEO4J_URI: bolt://neo4j:7687
    VENUEREC_BROWSER_URL: http://127.0.0.1:${BROWSER_PORT:-7474}/browser/?dbms=bolt://neo4j@127.0.0.1:${BOLT_PORT:-7687}
  volumes:
    - secrets:/secrets:ro
    - models:/models
  depends_on:
    neo4j:
      condition: service_healthy

services:
  # Every other service waits for this one, so it builds the image that they share.
  secrets:
    <<: *image
    build: .
    command: [sh, /opt/docker/create-secrets.sh]
    volumes:
      - secrets:/secrets

  neo4j:
    image: neo4j:5.26.30-community
    # The image turns every other NEO4J_ variable into a setting: `_` stands for `.` and `__` for `_`.
    environment:
      NEO4J_AUTH_FILE: /secrets/neo4j_auth
      NEO4J_server_memory_heap_max__size: ${HEAP:-} # left empty, a quarter of the machine's memory
      NEO4J_server_memory_pagecache_size: ${PAGE_CACHE:-512m}
      NEO4J_server_bolt_advertised__address: 127.0.0.1:${BOLT_PORT:-7687}
      NEO4J_server_http_advertised__address: 127.0.0.1:${BROWSER_PORT:-7474}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # Browser would caption venues by `name`, and leave the unnamed ones blank.
      NEO4J_browser_post__connect__cmd: "style node.Venue {caption: '{title}'}"
      # Keeps Browser from asking outside hosts for analytics and fonts.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline';
        img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:${BOLT_PORT:-7687} http://127.0.0.1:${BOLT_PORT:-7687}
        ws://localhost:${BOLT_PORT:-7687} http://localhost:${BOLT_PORT:-7687}
    ports:
      - 127.0.0.1:${BROWSER_PORT:-7474}:7474
      - 127.0.0.1:${BOLT_PORT:-7687}:7687
    volumes:
      - secrets:/secrets:ro
      - graph:/data
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_USERNAME=neo4j NEO4J_PASSWORD=$$(cut -d/ -f2 /secrets/neo4j_auth) cypher-shell 'RETURN 1'
      interval: 10s
      timeout: 20s
      start_period: 2m
    stop_grace_period: 1m
    restart: unless-stopped

  api:
    <<: *venuerec
    ports:
      - 127.0.0.1:${API_PORT:-8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 1m
    restart: unless-stopped

  demo:
    <<: *venuerec
    profiles: [demo]
    command:
      - sh
      - -c
      - >-
        venuerec demo --write checkins.csv --write-feedback feedback.csv --write-venues venues.csv &&
        venuerec load checkins.csv feedback.csv --venues venues.csv

volumes:
  graph:
  models:
  secrets:
