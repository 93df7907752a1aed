# Needs SECRET_KEY and POSTGRES_PASSWORD in .env: see docs/deployment.md.
x-tipsmith: &tipsmith
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://tipsmith:${POSTGRES_PASSWORD:?set it in .env}@postgres/tipsmith
    BROKER_URL: redis://redis
    SECRET_KEY: ${SECRET_KEY:?set it in .env}
    TIPSMITH_URL: ${TIPSMITH_URL:-http://127.0.0.1:8000}
    HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *tipsmith
    command: serve --host 0.0.0.0 --no-workers
    ports: ["127.0.0.1:8000:8000"]
  prompt:
    <<: *tipsmith
    command: worker --lane prompt
  background:
    <<: *tipsmith
    command: worker --lane background
  training:
    <<: *tipsmith
    command: worker --lane training
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tipsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tipsmith
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  database:
