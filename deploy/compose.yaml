# umlbot with Redis and several workers. docs/operating/running.md explains it.
name: umlbot

x-umlbot: &umlbot
  build: ..
  env_file: .env
  environment:
    UMLBOT_REDIS_URL: redis://:${REDIS_PASSWORD:?put one in deploy/.env, from openssl rand -hex 32}@redis:6379/0
    # As in the image, whatever a .env from a run without it says.
    UMLBOT_HOST: 0.0.0.0
    UMLBOT_PORT: "3000"
    UMLBOT_DATA_DIR: /data
  # Only caches, such as the embedded model's weights. The state is in Redis.
  volumes: [cache:/data]
  networks: [default, store, drawing]
  depends_on:
    redis: {condition: service_healthy}
  restart: unless-stopped
  stop_grace_period: 30s
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-kroki: &kroki
  profiles: [kroki]
  # It runs what people wrote, so it reaches neither Redis nor the internet.
  networks: [drawing]
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  gateway:
    <<: *umlbot
    command: [serve, --role, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-3000}:3000"]

  worker:
    <<: *umlbot
    command: [serve, --role, worker]
    deploy:
      replicas: ${WORKERS:-2}

  redis:
    image: redis:7.2-alpine
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - ${REDIS_PASSWORD}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [redis:/data]
    networks: [store]
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 2m

  kroki:
    <<: *kroki
    image: yuzutech/kroki:0.32.1
    environment:
      KROKI_SAFE_MODE: SECURE
      KROKI_MERMAID_HOST: mermaid
      KROKI_BPMN_HOST: bpmn
      KROKI_EXCALIDRAW_HOST: excalidraw

  mermaid:
    <<: *kroki
    image: yuzutech/kroki-mermaid:0.32.1

  bpmn:
    <<: *kroki
    image: yuzutech/kroki-bpmn:0.32.1

  excalidraw:
    <<: *kroki
    image: yuzutech/kroki-excalidraw:0.32.1

networks:
  store: {internal: true}
  drawing: {internal: true}

volumes:
  cache:
  redis:
