# Tenon on Postgres. docs/installing.md says how to make the two secrets in .env.
name: tenon

x-tenon: &tenon
  build: .
  restart: unless-stopped
  init: true
  # Writes in flight get this long to be recorded.
  stop_grace_period: 60s
  depends_on:
    postgres: {condition: service_healthy}
  environment:
    TENON_DATABASE: postgres://tenon@postgres:5432/tenon?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    TENON_SECRET_KEY: ${TENON_SECRET_KEY:?set it in .env}
    TENON_LOG_FORMAT: json
    # It is not published, so only this project's containers reach it.
    TENON_METRICS_ADDR: 0.0.0.0:7301

services:
  server:
    <<: *tenon
    ports: ["127.0.0.1:7300:7300"]

  worker:
    <<: *tenon
    command: [worker]
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:7301/readyz"]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tenon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first makes the database answers on the socket only.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, tenon]
      interval: 2s
      retries: 30

volumes:
  postgres:
